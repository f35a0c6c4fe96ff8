"""What the frameworks' callbacks share: a span for each epoch, and the ways to report a score."""

import os
import threading
from collections.abc import Callable, Generator, Mapping
from contextvars import ContextVar
from queue import SimpleQueue
from typing import Unpack

from leanwatt import _core
from leanwatt.metering import Meter, MeterOptions, meter

undirected = ContextVar("undirected", default=False)
"""Whether the study that is running maximises only because nobody gave it a direction."""


def call_undirected[T](function: Callable[[_core.Trial], T], trial: _core.Trial) -> T:
    """For a trial in another process, which has not got its study's context."""
    undirected.set(True)
    return function(trial)


class _Stopped(BaseException):
    """Unwinds a training that the search is done with."""


class _Turns:
    """Lets a training on another thread and its generator run in turns."""

    def __init__(self) -> None:
        self.scores: SimpleQueue[float | BaseException | None] = SimpleQueue()
        self.go_on = threading.Semaphore(0)
        self.stopped = False


class EpochReporter:
    """Meters each epoch as a run of its own, and reports its score to the tuner.

    Args:
        metric: The logged metric to report. Without it, `leanwatt tune` is told all of them.
        name: The epochs' runs are named "NAME epoch 3".
        until: The epoch after which to stop, for `leanwatt tune`'s `{until}`.
        **options: See `MeterOptions`.
    """

    def __init__(
        self,
        metric: str | None = None,
        *,
        name: str = "training",
        until: int | None = None,
        **options: Unpack[MeterOptions],
    ) -> None:
        self.metric = metric
        self.name = name
        self.until = until
        self.epochs: list[Meter] = []
        """Each epoch's meter, which includes its validation and saving."""
        self._options = options
        self._epoch: int | None = None
        self._turns: _Turns | None = None

    @property
    def energy_wh(self) -> float:
        """Of all epochs. Each of `epochs` says whether it was measured or estimated."""
        return sum(epoch.energy_wh for epoch in self.epochs)

    @property
    def co2e_g(self) -> float:
        return sum(epoch.co2e_g for epoch in self.epochs)

    def scores(self, fit: Callable[[], object]) -> Generator[float]:
        """Calls `fit`, which trains with this callback, and yields each epoch's `metric`.

        For `yield from` in a function that `lw.tune` tunes. `fit` runs on a thread of its own, and
        stands still between two epochs while its trial is paused.
        """
        if self.metric is None:
            raise ValueError("scores() needs to know which metric: give the callback metric=.")
        if undirected.get():
            _core.check_maximised(self.metric)
        turns = self._turns = _Turns()

        def train() -> None:
            try:
                fit()
            except BaseException as error:
                turns.scores.put(error)
            else:
                turns.scores.put(None)

        thread = threading.Thread(target=train, name="leanwatt-fit", daemon=True)
        thread.start()
        try:
            while (score := turns.scores.get()) is not None:
                if isinstance(score, BaseException):
                    raise score
                yield score
                turns.go_on.release()
        finally:
            turns.stopped = True
            turns.go_on.release()
            thread.join()
            self._turns = None
            self._close_epoch()

    def _begin_epoch(self, number: int) -> None:
        self._close_epoch()
        self.epochs.append(meter(f"{self.name} epoch {number}", **self._options).start())
        self._epoch = number

    def _close_epoch(self) -> int | None:
        number, self._epoch = self._epoch, None
        if number is not None:
            self.epochs[-1].stop()
        return number

    def _end_epoch(self, metrics: Mapping[str, float]) -> None:
        """Called once the epoch has been validated and saved, as the tuner may pause it here."""
        if (number := self._close_epoch()) is None:
            return
        if self.metric is not None:
            if self.metric not in metrics:
                raise ValueError(
                    f"epoch {number} logged no {self.metric!r}. Log it in every epoch, or give one "
                    f"of these as the metric: {', '.join(metrics) or 'none was logged'}."
                )
            metrics = {self.metric: metrics[self.metric]}
        if self._turns:
            self._turns.scores.put(next(iter(metrics.values())))
            self._turns.go_on.acquire()
            self._check_stopped()
        elif "LEANWATT_TRIAL" in os.environ and metrics:
            values = " ".join(f"{name}={value}" for name, value in metrics.items())
            print(f"\nleanwatt: epoch={number} {values}", flush=True)  # after a progress bar

    def _check_stopped(self) -> None:
        if self._turns and self._turns.stopped:
            raise _Stopped
