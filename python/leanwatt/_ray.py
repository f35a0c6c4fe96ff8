"""Carries messages between the C++ driver and Ray's actors, as relay.h lists them.

`lw.tune` runs it on a thread, and the `leanwatt` command as a process with the socket as its stdin.
"""

import asyncio
import logging
import socket
import sys
import threading
from contextlib import AbstractContextManager
from typing import Any

try:
    import msgpack
    import ray
except ModuleNotFoundError as missing:
    if __name__ == "__main__":
        sys.exit(1)  # the command says what to install
    missing.add_note("ray= needs Ray. Install it with: pip install 'leanwatt[ray]'")
    raise

from leanwatt._ray_worker import Worker

_SIZE_BYTES = 8
_HOW_TO_START = "Start one with `ray start --head`, or in Python with ray.init()."


def _connect(address: str) -> bool:
    """Whether a new connection was made. No cluster is ever started: Ray's head node asks for the
    cloud's metadata, even with its usage statistics off."""
    host, _, port = str(address).removeprefix("ray://").rpartition(":")
    if address != "auto" and not (host and port.isdigit() and int(port) < 2**16):
        raise ValueError(f"{address!r} is not a Ray cluster's address. Give auto or HOST:PORT.")
    if ray.is_initialized():
        if address == "auto" or "://" in address:
            return False
        if (current := ray.get_runtime_context().gcs_address).endswith(f":{port}"):
            return False
        raise ValueError(f"Ray is already connected to {current}, not {address}. Give ray='auto'.")
    try:
        if address != "auto":  # Ray itself would try for minutes
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        ray.init(address, logging_level=logging.ERROR)
    except OSError as error:
        where = "was found" if address == "auto" else f"answers at {address}"
        raise ValueError(f"no Ray cluster {where}. {_HOW_TO_START}") from error
    return True


class _Relay:
    def __init__(self, work: Any) -> None:
        self._work = work
        self._actors: dict[int, Any] = {}

    async def serve(self, driver: socket.socket) -> None:
        reader, self._writer = await asyncio.open_connection(sock=driver)
        calls: dict[int, asyncio.Task[None]] = {}
        try:
            while True:
                size = int.from_bytes(await reader.readexactly(_SIZE_BYTES), sys.byteorder)
                match msgpack.unpackb(await reader.readexactly(size), unicode_errors="replace"):
                    case ["connect", request]:
                        self._make_room(**request)
                    case ["call", worker, call]:
                        calls[worker] = asyncio.create_task(self._call(worker, call))
                    case ["dismiss", worker]:
                        calls.pop(worker).cancel()
                        ray.kill(self._actors.pop(worker))
        except (asyncio.IncompleteReadError, ConnectionError):
            pass
        except ValueError as error:
            self._send("refused", str(error))
        except Exception as error:
            self._send("failed", f"Ray failed: {error!r}")
        finally:
            for actor in self._actors.values():
                ray.kill(actor)
            self._writer.close()

    def _send(self, *message: Any) -> None:
        packed = msgpack.packb(message)
        if not self._writer.is_closing():
            self._writer.write(len(packed).to_bytes(_SIZE_BYTES, sys.byteorder) + packed)

    def _make_room(self, address: str, workers: int, cpus: float, gpus: float) -> None:
        _connect(address)
        if self._work is None:
            self._work = ray.put((None, None))
        self._cpus = cpus
        self._actor = ray.remote(num_cpus=cpus, num_gpus=gpus)(Worker).options(
            scheduling_strategy="SPREAD"
        )
        needs = {name: amount for name, amount in (("CPU", cpus), ("GPU", gpus)) if amount}
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        room = sum(min(_fit(node.get(name, 0), needs[name]) for name in needs) for node in nodes)
        each = " and ".join(f"{amount:g} {name}" for name, amount in needs.items())
        if not room and not workers:
            raise ValueError(
                f"no node of the cluster has {each} for a worker. Ask for less, or give the number "
                "of workers, to wait for an autoscaler."
            )
        if workers > room:
            self._send(
                "note", f"The cluster has room for {room} workers of {each}, until it grows."
            )
        self._send("room", workers or room)

    async def _call(self, worker: int, call: bytes) -> None:
        try:
            if worker in self._actors:
                pending = self._actors[worker].serve.remote(call)
            else:
                self._actors[worker] = self._actor.remote()
                pending = self._actors[worker].begin.remote(call, [self._work], self._cpus)
            while True:
                reply, is_last = await pending
                self._send("reply", worker, reply)
                if is_last:
                    return
                pending = self._actors[worker].serve.remote(None)
        except ray.exceptions.RayTaskError as error:
            if isinstance(error.cause, ValueError):
                self._send("refused", str(error.cause))
            else:
                self._send("failed", f"a Ray worker failed: {error}")
        except ray.exceptions.RayError as error:
            if getattr(error, "actor_init_failed", False):
                self._send("failed", f"a Ray worker cannot start. Has its node leanwatt? {error}")
            else:
                self._send("died", worker)
        except Exception as error:
            self._send("failed", f"Ray failed: {error!r}")


def _fit(have: float, need: float) -> int:
    """Shares of different units, such as two GPUs, do not add up to one more."""
    return int(have) * int(1 / need + 1e-9) if need < 1 else int(have // need)


class Link(AbstractContextManager["Link"]):
    """The way from `lw.tune` to a cluster. It leaves Ray connected only if it found it so."""

    def __init__(self, address: str, function: Any) -> None:
        self._address = address
        self._function = function
        self._connected = False
        self._threads: list[threading.Thread] = []

    def open(self, space: dict[str, Any]) -> int:
        """A socket for one study, whose workers last until it is closed."""
        self._connected |= _connect(self._address)
        relay = _Relay(ray.put((self._function, space)))
        ours, theirs = socket.socketpair()
        thread = threading.Thread(target=asyncio.run, args=[relay.serve(ours)], daemon=True)
        thread.start()
        self._threads.append(thread)
        return theirs.detach()

    def __exit__(self, *error: object) -> None:
        for thread in self._threads:
            thread.join()
        if self._connected:
            ray.shutdown()


if __name__ == "__main__":
    asyncio.run(_Relay(None).serve(socket.socket(fileno=0)))
