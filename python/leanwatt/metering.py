"""Metering a block of code or a function."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from contextvars import ContextVar
from os import PathLike
from types import TracebackType
from typing import Any, Self, TypedDict, Unpack, overload

from leanwatt import _core
from leanwatt._core import RunState

__all__ = ["Meter", "MeterOptions", "flush", "meter", "runs"]

# The latest span of this thread or task. Once it ends, it stands for the span around it.
_latest: ContextVar[_core.Span | None] = ContextVar("leanwatt_span", default=None)


class MeterOptions(TypedDict, total=False):
    """How to meter. What is left out comes from `LEANWATT_NAME`, then from the config file."""

    dir: str | PathLike[str] | None
    """The ledger's folder. The default is `.leanwatt`."""
    country: str | None
    """The grid's country, by code or name. The default is the world's average."""
    intensity: float | str | PathLike[str] | None
    """Grams of CO2e a kWh, or an hourly CSV from Electricity Maps."""
    pue: float | None
    """The data centre's power usage effectiveness. The default is 1."""
    cpu_tdp: float | None
    """The watts of one physical socket, for estimates."""
    cpu_threads: int | None
    """The threads of that socket, not those of a VM on it."""
    memory_watts: float | None
    """The watts of a resident GB, for estimates. The default is 0.375."""
    gpu_tdp: float | None
    """The watts of a GPU with no sensor. It declares one if none is found."""
    gpu_utilization: float | None
    """Its mean load from 0 to 1, where no driver says."""
    tpu: str | None
    """Declares TPUs, each as `VOLTS:AMPS:BASE_WATTS`, with commas between."""


class _Figure[T]:
    """One key of a meter's record, as an attribute."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._key = name

    def __get__(self, instance: Meter, owner: type) -> T:
        figure: T = self if instance is None else instance.to_dict()[self._key]
        return figure


class Meter:
    """What `lw.meter` gives. Its figures are those so far, and final once it has stopped."""

    energy_wh = _Figure[float]()
    """Before PUE."""
    co2e_g = _Figure[float]()
    """With PUE."""
    source = _Figure[str]()
    """Whether the energy was measured, estimated or mixed."""
    energy_range_wh = _Figure[list[float]]()
    """The lowest and the highest plausible energy."""
    components = _Figure[dict[str, dict[str, Any]]]()
    """`energy_wh` and `source` of cpu, memory, gpu and tpu."""
    machine_wh = _Figure[float]()
    """The whole machine's energy in the same time."""
    seconds = _Figure[float]()
    """Wall time."""
    cpu_seconds = _Figure[float]()
    """That of all its threads and child processes."""
    gap_seconds = _Figure[float]()
    """The time in which a sensor failed, and the model stood in."""
    grid = _Figure[str]()
    """Where the carbon intensity came from."""
    notes = _Figure[list[str]]()
    """What to know before citing the figures."""
    state = _Figure[str]()
    """running, done, failed or interrupted."""
    id = _Figure[str]()
    """The run's key in the ledger."""

    def __init__(self, name: str | None, synchronize: bool, options: MeterOptions) -> None:
        self.name = name
        self._synchronize = synchronize
        self._options = options
        self._span: _core.Span | None = None
        self._running = False
        self._copied: str | None = None
        self._decorator: Meter | None = None

    def start(self) -> Self:
        """Starts it without a `with` block, as from a callback or a notebook's cell."""
        return self._start(scoped=False)

    def stop(self) -> Self:
        """Ends it. Further calls do nothing."""
        return self._stop(RunState.done)

    def __enter__(self) -> Self:
        self._start(scoped=True)
        _latest.set(self._span)
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._stop(_state_after(error))

    def __call__[**P, R](self, function: Callable[P, R]) -> Callable[P, R]:
        """Meters each call as a run of its own. The figures here are then the latest call's."""
        from leanwatt._decorating import run_within

        name = self.name or getattr(function, "__qualname__", type(function).__name__)

        def each_call() -> Meter:
            call = Meter(name, self._synchronize, self._options)
            call._decorator = self
            return call

        return functools.wraps(function)(run_within(each_call, function))

    def _start(self, scoped: bool) -> Self:
        if self._running:
            raise RuntimeError(f"{self.name!r} is already running. Make another with lw.meter().")
        self._wait_for_gpu()
        name = ("span" if self.name is None else self.name).encode(errors="replace")
        self._span = _core.Span(name, dict(self._options), scoped, _latest.get())
        self._running = True
        if self._decorator:
            self._decorator._span = self._span
        return self

    def _stop(self, state: RunState) -> Self:
        if self._span and self._running:
            self._running = False
            try:
                if state is RunState.done:
                    self._wait_for_gpu()
            finally:
                self._span.stop(state)
        return self

    def _wait_for_gpu(self) -> None:
        """Kernels run after the call that queues them, and would be billed to the next span."""
        cuda = sys.modules.get("torch.cuda") if self._synchronize else None
        if cuda and hasattr(cuda, "synchronize") and cuda.is_initialized():
            cuda.synchronize()

    def _json(self) -> str | None:
        return self._span.json() if self._span else self._copied

    def to_dict(self) -> dict[str, Any]:
        """The run, as `leanwatt runs --json` gives it."""
        import json

        if (text := self._json()) is None:
            raise RuntimeError("the meter has not started. Use it in a `with`, or call start().")
        return dict(json.loads(text))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_span": None, "_running": False, "_copied": self._json()}

    def __repr__(self) -> str:
        return f"<Meter {self.name!r}{': ' + self._span.summary() if self._span else ''}>"


def _state_after(error: BaseException | None) -> RunState:
    if error is None or isinstance(error, GeneratorExit):
        return RunState.done
    if isinstance(error, SystemExit):
        return RunState.failed if error.code else RunState.done
    return RunState.failed if isinstance(error, Exception) else RunState.interrupted


@overload
def meter(
    name: str | None = None, *, synchronize: bool = True, **options: Unpack[MeterOptions]
) -> Meter: ...
@overload
def meter[**P, R](name: Callable[P, R]) -> Callable[P, R]: ...
def meter(name: Any = None, *, synchronize: bool = True, **options: Unpack[MeterOptions]) -> Any:
    """Meters this process and its children, as a context manager or a decorator.

        with lw.meter("fit") as m:
            model.fit(x, y)
        print(m.energy_wh, m.co2e_g, m.source)

    A span includes those within it, and splits the energy with those that run beside it in other
    threads or tasks. Each is recorded in the ledger.

    Args:
        name: The run's name. For a decorator, the default is the function's.
        synchronize: Whether to wait at both ends for PyTorch's current GPU, if it is in use.
        **options: See `MeterOptions`. A bad one raises ValueError when the meter starts.
    """
    if callable(name):
        return Meter(None, synchronize, options)(name)
    return Meter(name if name is None else str(name), synchronize, options)


def runs(**options: Unpack[MeterOptions]) -> list[dict[str, Any]]:
    """The runs in the ledger of `dir=`, oldest first, as `leanwatt runs --json` gives them."""
    import json

    return list(json.loads(_core.runs_json(dict(options))))


def flush() -> None:
    """Waits until every span that has ended is in the ledger's file.

    Only a long burst of spans that each last under 0.1 s leaves rows on their way, for about 20 ms.
    """
    _core.flush()
