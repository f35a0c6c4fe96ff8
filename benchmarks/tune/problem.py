"""What a tuner is given, in the simulated and the real benchmark alike."""

from dataclasses import dataclass
from typing import Any

import numpy as np

Params = dict[str, Any]

FULL_TRAININGS = 20  # the budget, in mean full trainings of a random configuration


@dataclass(frozen=True)
class Param:
    """A range, with both ends included, or a list of choices."""

    name: str
    low: float = 0
    high: float = 0
    log: bool = False
    integer: bool = False
    choices: tuple[str, ...] = ()
    when: tuple[str, str] | None = None  # counts only while that parameter has that value
    cheapest: float | None = None  # the hint that FLAML's manual asks for

    def at(self, position: float) -> Any:
        """Maps [0, 1) onto the values, so that a uniform position is a fair draw."""
        if self.choices:
            return self.choices[int(position * len(self.choices))]
        pad = 0.5 if self.integer else 0.0
        low, high = self.low - pad, self.high + pad
        value = low * (high / low) ** position if self.log else low + (high - low) * position
        value = min(max(value, self.low), self.high)
        return round(value) if self.integer else float(value)

    def active(self, params: Params) -> bool:
        return self.when is None or params[self.when[0]] == self.when[1]

    def declaration(self) -> str:
        """What follows `--param NAME=`."""
        kind = ("log" if self.log else "") + ("int" if self.integer else "") or "float"
        values = ",".join(self.choices) or f"{kind}:{self.low}:{self.high}"
        return values + (" if {}={}".format(*self.when) if self.when else "")


Space = tuple[Param, ...]


def active(space: Space, params: Params) -> Params:
    return {p.name: params[p.name] for p in space if p.active(params)}


def sample(space: Space, rng: np.random.Generator) -> Params:
    return active(space, {p.name: p.at(rng.random()) for p in space})


def declarations(space: Space) -> dict[str, str]:
    return {p.name: p.declaration() for p in space}


def domains(module: Any, space: Space) -> dict[str, Any]:
    """The space in the words that Ray Tune and FLAML share. Their integers exclude the top."""
    return {
        p.name: module.choice(list(p.choices))
        if p.choices
        else getattr(module, "log" * p.log + ("randint" if p.integer else "uniform"))(
            p.low, p.high + p.integer
        )
        for p in space
    }
