"""How the time to a target falls from 1 to 256 workers, with simulated trials on a simulated clock.

Epochs take the seconds that LCBench's surrogate gives. The search is the real one, and the real CPU
time of each of its calls passes on the same clock, one call after another, as on one driver.
"""

import heapq
import json
import math
import time
from typing import NamedTuple

import numpy as np

import leanwatt as lw
from benchmarks.common import data_folder, verdict
from benchmarks.tune.problem import declarations
from benchmarks.tune.yardstick import Task

WORKERS = [1, 4, 16, 64, 256]
SEEDS = 3
PEER = "SyneMobster"
MOST_BUDGETS = 10  # of 20 full trainings each


class Arrival(NamedTuple):
    seconds: float
    training: float
    """Seconds of all workers together."""
    thinking: float


def race(task: Task, target: float, workers: int, seed: int) -> Arrival:
    budget = MOST_BUDGETS * task.budget
    study = lw.Study(
        declarations(task.space), max_epochs=task.epochs, workers=workers, budget=budget, seed=seed
    )
    curves: dict[int, tuple[np.ndarray, np.ndarray]] = {}
    reports: list[tuple[float, int, int]] = []  # when, trial and epoch
    now = thinking = training = 0.0
    while True:
        before = time.process_time()
        job = study.ask()
        thought = time.process_time() - before
        now, thinking = now + thought, thinking + thought
        if job:
            study.thought(thought)
            if job.trial not in curves:
                curves[job.trial] = task.train(job.params)
            ends = now + curves[job.trial][1][job.start : job.until].cumsum()
            for epoch, end in enumerate(ends, job.start + 1):
                heapq.heappush(reports, (end, job.trial, epoch))
            continue
        if not reports:
            return Arrival(math.inf, math.inf, thinking)
        end, trial, epoch = heapq.heappop(reports)
        accuracy, cost = (curve[epoch - 1] for curve in curves[trial])
        now, training = max(now, end), training + cost
        study.tell(trial, epoch, accuracy, joules=cost)
        if accuracy >= target:
            under_way = sum(max(now - (e - curves[t][1][n - 1]), 0) for e, t, n in reports)
            return Arrival(now, training + under_way, thinking)


def main() -> bool:
    family = data_folder() / "tuning" / "lcbench"
    peer = np.load(family / "peers" / f"{PEER}.npz")
    medians = []
    for name in json.loads((family / "benchmark.json").read_text())["development_tasks"]:
        task, target = Task(name), np.median(peer[name][:, -1])
        runs = [[race(task, target, count, seed) for seed in range(SEEDS)] for count in WORKERS]
        medians.append(np.median(runs, axis=1))
        print(f"{name}: " + ", ".join(f"{row[0]:.0f} s" for row in medians[-1]), flush=True)
    reached = np.array([table for table in medians if np.isfinite(table).all()])
    print(f"{len(reached)} of {len(medians)} tasks reached the target with every number of workers")
    seconds, training, thinking = np.exp(np.log(reached).mean(axis=0)).T
    for row, count in enumerate(WORKERS):
        print(
            f"{count:4} workers: {seconds[row]:7.0f} s, {seconds[0] / seconds[row]:5.1f}x sooner, "
            f"{training[row] / training[0]:4.1f}x the training, "
            f"driver busy {thinking[row] / seconds[row]:.2%}"
        )
    return verdict("least gain from four times the workers", min(seconds[:-1] / seconds[1:]), 1)
