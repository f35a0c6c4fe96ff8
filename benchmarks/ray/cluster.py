"""A real Ray cluster, for tests and benchmarks, in namespaces of its own.

Its network has only loopback, and its processes end with this one. Its nodes see an empty folder
where the driver keeps its files, so they share no disk with it.
"""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.common import offline

ADDRESS = "127.0.0.1:6379"
OWN_PROCESSES = ["unshare", "--pid", "--kill-child", "--mount-proc"]
HIDE_AND_RUN = 'mount -t tmpfs none "$0" && exec "$@"'
SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # takes 127.0.0.1 without looking for a route out
    "RAY_enable_worker_prestart": "0",
    "RAY_prestart_worker_first_driver": "0",
    "RAY_health_check_initial_delay_ms": "0",
    "RAY_health_check_period_ms": "300",
    "RAY_worker_niceness": "0",
    "OMP_NUM_THREADS": "1",
    "HF_HUB_OFFLINE": "1",
}
# That setting also limits `ray start` to one node, so its two effects are parted here.
RAY_ON_LOOPBACK = """
from ray._private import ray_constants, services
from ray.scripts.scripts import main

ray_constants.ENABLE_RAY_CLUSTER = True
services.get_node_ip_address = lambda *_: "127.0.0.1"
main()
"""


class Cluster:
    def __init__(self, home: Path, hidden: Path, holder: int) -> None:
        self.home, self.hidden = home, hidden
        self.nodes: dict[str, subprocess.Popen[str]] = {}
        self.enter = ["nsenter", f"--target={holder}", "--user", "--preserve-credentials", "--net"]
        self.enter += ["--mount", f"--pid=/proc/{holder}/ns/pid_for_children"]

    def popen(self, *command: Any, folder: Path | None = None, **options: Any) -> subprocess.Popen:
        """Starts a command inside, as a process group of its own."""
        variables = {name: value for name, value in os.environ.items() if name[:4] != "RAY_"}
        variables |= SETTINGS | {"HOME": str(self.home), "RAY_TMPDIR": str(self.home)}
        # A shell has its background jobs ignore Ctrl-C, and their children inherit that.
        place = ["--default-signal=INT", f"--chdir={folder or Path.cwd()}"]
        return subprocess.Popen(
            [*self.enter, "env", *place, *map(str, command)],
            **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options,
            env=variables,
            text=True,
            process_group=0,
        )

    @contextmanager
    def running(self, *command: Any) -> Iterator[subprocess.Popen]:
        with self.popen(*command) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)

    def run(self, *command: Any, status: int = 0) -> str:
        """The command's stdout and stderr."""
        with self.running(*command) as process:
            output = process.communicate(timeout=600)[0]
        if process.returncode != status:
            raise RuntimeError(f"it exited with status {process.returncode}:\n{output}")
        return output

    def start(self, node: str, cpus: int, gpus: int = 0, **variables: Any) -> None:
        """The first node is the head, which drivers join. Each has its own TMPDIR."""
        folder, log = self.home / node, self.home / f"{node}.log"
        shutil.rmtree(folder, ignore_errors=True)  # what a killed node of this name left
        folder.mkdir()
        ray = [sys.executable, "-u", "-c", RAY_ON_LOOPBACK, "start", "--block"]
        ray += ["--min-worker-port=0", "--max-worker-port=0", "--dashboard-agent-listen-port=0"]
        ray += [f"--num-cpus={cpus}", f"--num-gpus={gpus}", "--object-store-memory=100000000"]
        if self.nodes:
            apart, role = OWN_PROCESSES, [f"--address={ADDRESS}"]
        else:
            apart, role = ["unshare", "--mount"], ["--head", "--include-dashboard=false"]
        settings = [f"{name}={value}" for name, value in (variables | {"TMPDIR": folder}).items()]
        command = [*settings, *apart, "sh", "-c", HIDE_AND_RUN, self.hidden, *ray, *role]
        with log.open("w") as output:
            self.nodes[node] = process = self.popen(*command, folder=folder, stdout=output)
        deadline = time.monotonic() + 300
        while "--block" not in log.read_text():
            if process.poll() is not None or time.monotonic() > deadline:
                self.kill(node)
                raise RuntimeError(f"the node did not start:\n{log.read_text()}")
            time.sleep(0.1)

    def kill(self, node: str) -> None:
        """As by a power cut, for any node but the head."""
        process = self.nodes.pop(node)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def cluster(hidden: Path) -> Iterator[Cluster]:
    """One with no nodes yet. They will not see what is in `hidden`."""
    hold = offline([*OWN_PROCESSES, "sh", "-c", "echo && exec cat"])
    with (
        TemporaryDirectory(
            dir="/tmp", ignore_cleanup_errors=True
        ) as home,  # sockets' paths are short
        subprocess.Popen(hold, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder,
    ):
        if not holder.stdout.readline():
            raise PermissionError("this machine does not let us make namespaces.")
        # Without this file, Ray's head asks for cloud metadata, even with its statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        Path(home, ".ray").mkdir()
        Path(home, ".ray", "auth_token").write_text(secrets.token_hex())
        made = Cluster(Path(home), hidden, holder.pid)
        try:
            yield made
        finally:
            holder.stdin.close()
            for process in made.nodes.values():
                process.wait()
