"""The keywords of a search, for type checkers and editors. None stands for the default."""

from collections.abc import Sequence
from typing import Any, TypedDict


class SearchOptions(TypedDict, total=False):
    """What both `Study` and `tune` take."""

    algorithm: str | None
    """auto (the default), asha, hyperband, bohb, pbt, random or grid."""
    goal: str | None
    """lean (the default), red or green."""
    direction: str | None
    """maximize (the default) or minimize."""
    score: str | None
    """What a trial's reports amount to: last (the default), best or mean."""
    max_epochs: int | None
    """The last epoch. By default it is learnt from the first trial that ends by itself."""
    min_epochs: int | None
    """The first rung; for PBT, the epochs between two exchanges."""
    eta: int | None
    """One in this many trials passes a rung."""
    population: int | None
    """How many trials PBT trains side by side."""
    trials: int | None
    """The most trials to start."""
    target: float | None
    """The study ends once a trial reaches this score."""
    tolerance: float | None
    """`lean` takes the cheapest of the trials within this share of the top score."""
    starts: dict[str, Any] | Sequence[dict[str, Any]] | None
    """Parameters to try first."""
    allow_duplicates: bool | None
    """Whether the same parameters may be tried again."""
    seed: int | None
    """The same seed and reports give the same jobs."""
    workers: int | None
    """How many jobs may be out at once."""


class StudyOptions(SearchOptions, total=False):
    """What `Study` takes."""

    pausing: str | None
    """What it takes to train a trial further: free (the default), restart or never."""
