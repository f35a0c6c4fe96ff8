"""What each study cost and how its pick did on the test part, by arm and seed for seed."""

import csv
import io
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from math import sqrt
from statistics import fmean, stdev
from typing import Self

from workspace import Json, Workspace

CONTRASTS = [("green", "red"), ("lean", "red"), ("single", "red")]


@dataclass(frozen=True)
class Pick:
    study: str
    arm: str
    # The algorithm whose seed this is. `single` and `lean` do not run it.
    algorithm: str
    seed: int
    trials: int
    cpu_seconds: float
    energy_wh: float
    co2e_g: float
    source: str
    validation_accuracy: float
    test_accuracy: float

    @classmethod
    def of(cls, arm: str, algorithm: str, seed: int, study: Json, test: Json) -> Self:
        cost = {key: study[key] for key in ("cpu_seconds", "energy_wh", "co2e_g", "source")}
        return cls(
            study["name"],
            arm,
            algorithm,
            seed,
            trials=len(study["trials"]),
            validation_accuracy=study["best"]["value"],
            test_accuracy=test["accuracy"],
            **cost,
        )


def with_error(values: Sequence[float]) -> str:
    """The mean and its standard error."""
    error = f" ± {stdev(values) / sqrt(len(values)):.1f}" if len(values) > 1 else ""
    return f"{fmean(values):+.1f}{error}"


def arm_row(name: str, picks: Sequence[Pick]) -> list[str]:
    return [
        name,
        str(len(picks)),
        f"{fmean(p.trials for p in picks):.3g}",
        f"{fmean(p.cpu_seconds for p in picks):.0f}",
        f"{1000 * fmean(p.co2e_g for p in picks):.2f}",
        f"{100 * fmean(p.validation_accuracy for p in picks):.1f}",
        f"{100 * fmean(p.test_accuracy for p in picks):.1f}",
    ]


def contrast_row(name: str, new: Sequence[Pick], base: Sequence[Pick]) -> list[str]:
    pairs = list(zip(new, base, strict=True))
    shares = [a.co2e_g / b.co2e_g for a, b in pairs]
    share = sum(p.co2e_g for p in new) / sum(p.co2e_g for p in base)
    return [
        name,
        f"{share:.2f} ({min(shares):.2f} to {max(shares):.2f})",
        with_error([100 * (a.validation_accuracy - b.validation_accuracy) for a, b in pairs]),
        with_error([100 * (a.test_accuracy - b.test_accuracy) for a, b in pairs]),
    ]


def summarise(picks: Sequence[Pick], workspace: Workspace) -> None:
    """`picks` are in the order of their seeds, and every seed has every arm."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(asdict(picks[0])))
    writer.writeheader()
    writer.writerows(map(asdict, picks))
    workspace.write("picks.csv", text.getvalue())

    arms = {arm: [p for p in picks if p.arm == arm] for arm in ("red", "green", "lean", "single")}
    means = [["study", "seeds", "trials", "CPU s", "mg CO2e", "validation %", "test %"]]
    for algorithm in dict.fromkeys(p.algorithm for p in picks):
        for arm in ("red", "green"):
            own = [p for p in arms[arm] if p.algorithm == algorithm]
            means.append(arm_row(f"{arm}, {algorithm}", own))
    means += [arm_row(arm, own) for arm, own in arms.items()]
    changes = [["seed for seed", "CO2e, times (range)", "validation points", "test points"]]
    changes += [contrast_row(f"{a} against {b}", arms[a], arms[b]) for a, b in CONTRASTS]
    sources = " and ".join(sorted({p.source for p in picks}))
    workspace.summarise([means, changes], f"Energy is {sources}. ± is one standard error.")
