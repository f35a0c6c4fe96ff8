"""The lean recipe against random labels and against training on everything."""

import math
import statistics
from typing import Any

from benchmarks.active.sets import HEADLINE, ONCE, THRICE, simulate
from benchmarks.common import verdict


def row(name: str, result: Any, score: str) -> None:
    active, random, full = (result["arms"][arm] for arm in ("active", "random", "full"))
    cells = [
        f"{arm[score]:.4f}" + (f" ± {arm[f'{score}_sd']:.4f}" if arm[f"{score}_sd"] else "")
        for arm in (active, random, full)
    ]
    print(
        f"{name}: {active['labels']} of {result['pool']} labels, {score} of active {cells[0]}, "
        f"random {cells[1]}, full {cells[2]}; {active['cpu_seconds']:.0f} and "
        f"{full['cpu_seconds']:.0f} CPU s, {share(result):.3f} of the energy ({active['source']})",
        flush=True,
    )


def gap(result: Any, score: str) -> float:
    return float(result["arms"]["full"][score] - result["arms"]["active"][score])


def share(result: Any) -> float:
    return float(result["arms"]["active"]["energy_wh"] / result["arms"]["full"]["energy_wh"])


def lead(result: Any) -> tuple[float, float]:
    """Active's macro F1 less random's, and the standard error of that.

    With one repeat there is no spread to go by, so it is that of the test rows alone.
    """
    pair = [result["arms"][arm] for arm in ("active", "random")]
    if result["repeats"] > 1:
        variance = sum(arm["f1_sd"] ** 2 for arm in pair) / result["repeats"]
    else:
        variance = sum(arm["f1"] * (1 - arm["f1"]) for arm in pair) / result["test"]
    return pair[0]["f1"] - pair[1]["f1"], math.sqrt(variance)


def near_full(name: str, result: Any) -> bool:
    row(name, result, "weighted_f1")
    near = verdict("  gap in weighted F1", gap(result, "weighted_f1"), 0.02, at_most=True)
    return verdict("  share of the energy", share(result), 0.5, at_most=True) and near


def with_more_labels(only: list[str]) -> bool:
    """The target for these sets has no cap on labels, and the default leaves half its energy."""
    met = [
        near_full(name, simulate(name, rows, "--repeats", 3, "--labels", "30%"))
        for name, rows in THRICE.items()
        if not only or name in only
    ]
    return all(met)


def run(only: list[str]) -> bool:
    met = []
    leads = {}
    for name, rows in (HEADLINE | THRICE | ONCE).items():
        if only and name not in only:
            continue
        result = simulate(name, rows, "--repeats", 1 if name in ONCE else 3)
        leads[name] = lead(result)
        row(name, result, "f1")
        if name in HEADLINE:
            met.append(verdict("  gap in macro F1", gap(result, "f1"), 0.02, at_most=True))
            met.append(verdict("  share of the energy", share(result), 0.15, at_most=True))
        elif name in THRICE:
            met.append(near_full(name, result))
    mean = statistics.fmean(ahead for ahead, _ in leads.values())
    met.append(verdict("mean lead over random in macro F1", mean, 0))
    worst = min(leads, key=lambda name: leads[name][0] / leads[name][1])
    errors = leads[worst][0] / leads[worst][1]
    met.append(verdict(f"least lead, on {worst}, in standard errors", errors, -2))
    return all(met)
