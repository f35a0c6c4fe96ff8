"""Tuning a Python function under a budget."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsFloat, Unpack

from leanwatt import _core, _epochs
from leanwatt._core import Trial
from leanwatt.metering import MeterOptions
from leanwatt.options import SearchOptions

if TYPE_CHECKING:
    import pandas


class TuneOptions(SearchOptions, MeterOptions, total=False):
    """The keywords of `tune`."""

    cpus_per_trial: float | None
    """On Ray: what each trial asks for. The default is 1."""
    gpus_per_trial: float | None
    """Likewise. The default is 0."""


class Outcome(NamedTuple):
    """Training `params` for `epochs` scored `value` and took `energy_wh`."""

    params: dict[str, Any]
    value: float
    epochs: int
    energy_wh: float
    trial: int
    seed: int
    checkpoint: str | None = None
    """The trial's folder, if it saved anything there."""
    schedule: list[dict[str, Any]] | None = None
    """For PBT: `after_epoch` and `params` of each stage that the weights went through."""


class TrialResult(NamedTuple):
    """One trial, as the study left it. `state` is done, stopped, paused or failed."""

    number: int
    params: dict[str, Any]
    state: str
    epochs: int
    value: float | None
    energy_wh: float


class Result:
    """What a study found, and what it cost."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.name: str = fields["name"]
        self.ended: str = fields["ended"]
        """Why: budget, trials, target, exhausted, converged or interrupted."""
        self.energy_wh: float = fields["energy_wh"]
        self.co2e_g: float = fields["co2e_g"]
        self.seconds: float = fields["seconds"]
        self.cpu_seconds: float = fields["cpu_seconds"]
        self.source: str = fields["source"]
        """Whether the energy was measured, estimated or mixed."""
        self.trials = [TrialResult(**trial) for trial in fields["trials"]]
        self.pareto = [Outcome(**outcome) for outcome in fields["pareto"]]
        """The outcomes that no other beats in both score and energy, cheapest first."""
        self.repeats = [Result(repeat) for repeat in fields.get("repeats", [])]
        """With `repeats=`, each whole study. This result is the winner's, at the total cost."""
        self._picks = {pick: Outcome(**fields[pick]) for pick in ("best", "top") if fields[pick]}

    @property
    def best(self) -> Outcome:
        """The goal's pick."""
        return self._pick("best")

    @property
    def top(self) -> Outcome:
        """The highest score."""
        return self._pick("top")

    def _pick(self, which: str) -> Outcome:
        if not self._picks:
            raise ValueError(f"the study ended ({self.ended}) before any trial had a score.")
        return self._picks[which]

    def to_dataframe(self) -> pandas.DataFrame:
        """One row a trial, with a column `params_NAME` for each parameter."""
        import pandas

        trials = pandas.DataFrame(self.trials, columns=TrialResult._fields)
        params = pandas.DataFrame(list(trials.pop("params"))).add_prefix("params_")
        return trials.join(params).set_index("number")

    def __repr__(self) -> str:
        return (
            f"Result(best={self._picks.get('best')}, trials={len(self.trials)}, "
            f"energy_wh={self.energy_wh:.3g}, co2e_g={self.co2e_g:.3g}, source={self.source!r})"
        )


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a study. `result` holds what it had found; in a notebook, see
    `sys.last_value.result`."""

    def __init__(self, result: Result) -> None:
        super().__init__(f"the study {result.name} was interrupted with {result}")
        self.result = result


def tune(
    function: Callable[[Trial], SupportsFloat | Iterator[SupportsFloat]],
    space: dict[str, Any],
    *,
    budget: str | None = None,
    name: str | None = None,
    repeats: int = 1,
    memory_cap: float | None = None,
    verbose: bool = True,
    ray: str | None = None,
    **options: Unpack[TuneOptions],
) -> Result:
    """Searches `space` for the parameters under which `function` scores best.

    Args:
        function: Takes a `Trial`. Either a generator that yields a score after each epoch, which
            the search pauses and resumes, or a plain function that returns one score.
        space: `Float`, `Int` or `Choice` by name.
        budget: Such as "50Wh", "900J", "10gCO2e" or "30min". With neither this nor `trials=`, the
            study spends about 20 full trainings' worth.
        name: Calling again with the same name resumes the study.
        repeats: How many whole studies to run, each with its own seed and budget.
        memory_cap: The most gigabytes for all paused generators together.
        verbose: Whether to print progress on stderr.
        ray: "auto" or "HOST:PORT", to run the trials on a Ray cluster. `workers=` is then as many
            as it has room for, by default.
        **options: Above all `max_epochs=`, the last epoch; `trials=`, the most to start; and
            `direction="minimize"`, for a loss. `lw.TuneOptions` has them all.

    Raises:
        ValueError: For a mistake in the arguments.
        Interrupted: On Ctrl-C.
        Exception: The first trial's own, if none succeeds. Else a trial that raises fails alone.
            On Ray it is a RuntimeError that holds that trial's traceback.
    """
    undirected = options.get("direction") is None
    with ExitStack() as stack:
        stack.callback(_epochs.undirected.reset, _epochs.undirected.set(undirected))
        link = None
        if ray is not None:
            from leanwatt._ray import Link

            remote = partial(_epochs.call_undirected, function) if undirected else function
            link = stack.enter_context(Link(ray, remote))
        fields = _core.tune(
            function, space, name, budget, repeats, memory_cap, verbose, link, dict(options)
        )
    result = Result(fields)
    if any(study.ended == "interrupted" for study in [result, *result.repeats]):
        raise Interrupted(result)
    return result
