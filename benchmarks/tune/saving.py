"""How much less a tuner spends than a peer to reach the same accuracy.

A tuner's curve on a task is the median over seeds of the best accuracy seen, against cost. A peer's
targets are its curve's values at 50%, 71% and 100% of the budget. The saving at a target is the
cost at which the peer first reached it, over the cost at which the tuner did. A missed target is
charged twice the budget, and one ratio counts for at most 8 and at least 1/8. Savings are averaged
geometrically.
"""

from dataclasses import dataclass

import numpy as np

GRID = 2.0 ** (np.arange(-400, 41) / 40)  # costs in budgets, from 1/1024 to 2
OVERRUN = GRID[-1]
TARGETS = np.searchsorted(GRID, (0.5, 0.7, 1.0))
RATIO_CAP = 8

Runs = dict[str, np.ndarray]  # for each task, seeds x GRID: the best accuracy seen by that cost


def curve(records: list[tuple[float, float]]) -> np.ndarray:
    """From rising pairs of a cost in budgets and an accuracy."""
    best = np.zeros(len(GRID))
    for cost, accuracy in records:
        best[np.searchsorted(GRID, cost) :] = accuracy
    return best


def log_savings(ours: np.ndarray, peer: np.ndarray) -> tuple[np.ndarray, int]:
    """At each target of one task, and how many targets were missed."""
    ours, peer = np.median(ours, axis=0), np.median(peer, axis=0)
    reached = np.searchsorted(ours, peer[TARGETS])
    ratios = GRID[np.searchsorted(peer, peer[TARGETS])] / GRID[np.minimum(reached, len(GRID) - 1)]
    return np.log(ratios.clip(1 / RATIO_CAP, RATIO_CAP)), int((reached == len(GRID)).sum())


@dataclass(frozen=True)
class Saving:
    mean: float
    low: float  # with `high`, a 90% interval
    high: float
    missed: int
    targets: int

    def __str__(self) -> str:
        interval = f"[{self.low:.2f}, {self.high:.2f}]"
        return f"{self.mean:5.2f}x {interval}  missed {self.missed}/{self.targets}"


def saving(ours: Runs, peer: Runs, *, over_seeds: bool = False, draws: int = 200) -> Saving:
    """The interval is a bootstrap over tasks, or else over each task's seeds."""
    rng = np.random.default_rng(0)
    logs, missed = zip(*(log_savings(ours[task], peer[task]) for task in ours), strict=True)

    def redrawn(task: str) -> np.ndarray:
        if not over_seeds:
            return rng.choice(logs)
        return log_savings(*(rng.choice(r[task], len(r[task])) for r in (ours, peer)))[0]

    means = [np.mean([redrawn(task) for task in ours]) for _ in range(draws)]
    low, high = np.exp(np.quantile(means, (0.05, 0.95)))
    return Saving(float(np.exp(np.mean(logs))), low, high, sum(missed), np.size(logs))
