"""The CPU time of one ask and tell from Python, in a study that already holds many trials."""

import math
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import optuna
import rustuna

import leanwatt as lw
from benchmarks.common import verdict
from benchmarks.tune.problem import FULL_TRAININGS, Params, declarations, sample
from benchmarks.tune.real.models import Mlp
from benchmarks.tune.real.optuna_peers import suggest

SPACE = tuple(p for p in Mlp.space if p.when is None)
EPOCHS = 27


def score(params: Params, epoch: int = EPOCHS) -> float:
    wrong = math.log10(params["lr"] / 0.01) ** 2 + params["dropout"] + 16 / params["width"]
    return 1 - 0.05 * (wrong + (params["optimizer"] != "adam")) - 0.3 / epoch


def microseconds(step: Callable[[], Any], count: int) -> float:
    start = time.process_time()
    for _ in range(count):
        step()
    return 1e6 * (time.process_time() - start) / count


def ours(algorithm: str, sizes: list[int]) -> list[float]:
    """Each job gets one tell, at its last epoch."""
    options = {"algorithm": algorithm, "max_epochs": EPOCHS, "trials": 2 * max(sizes)}
    study, times = lw.Study(declarations(SPACE), **options), []

    def step() -> int:
        job = study.ask()
        joules = job.params["width"] * (job.until - job.start)
        study.tell(job.trial, job.until, score(job.params, job.until), joules)
        return job.trial

    for size in sizes:
        while step() < size:
            pass
        times.append(microseconds(step, 1000))
    return times


def peer(study: Any, count: int) -> float:
    def step() -> None:
        trial = study.ask()
        study.tell(trial.number, score(suggest(trial, SPACE)))

    return microseconds(step, count)


def filled(module: Any, sampler: Any, size: int) -> Any:
    """A study of random trials, which are quicker to make than the sampler's own."""
    study = module.create_study(direction="maximize", sampler=sampler)
    rng = np.random.default_rng(0)
    for _ in range(size):
        study.enqueue_trial(sample(SPACE, rng))
    peer(study, size)
    return study


def hurried(algorithm: str, epoch: float, seed: int) -> tuple[float, float]:
    """The top score and the share spent on thinking, where a made-up epoch takes `epoch` seconds
    and the real time of each ask comes off the same budget."""
    budget = FULL_TRAININGS * EPOCHS * epoch
    options = {"algorithm": algorithm, "max_epochs": EPOCHS, "budget": budget, "seed": seed}
    study, thinking = lw.Study(declarations(SPACE), **options), 0.0
    while True:
        start = time.process_time()
        if not (job := study.ask()):
            return study.top.value, thinking / budget
        study.thought(seconds := time.process_time() - start)
        thinking += seconds
        for done in range(job.start + 1, job.until + 1):
            study.tell(job.trial, done, score(job.params, done), epoch)


def short_epochs(epoch: float) -> bool:
    scores = {}
    for algorithm in ("auto", "bohb", "asha", "random"):
        runs = [hurried(algorithm, epoch, seed) for seed in range(15)]
        scores[algorithm], share = np.median(runs, axis=0)
        print(f"{algorithm} at {1e3 * epoch:g} ms: {scores[algorithm]:.4f}, {share:.1%} thinking")
    lead = scores.pop("auto") - max(scores.values())
    return verdict("  auto's lead in score on the same budget", lead, 0)


def main() -> bool:
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    sampler = optuna.samplers.TPESampler(seed=0, n_startup_trials=1000, multivariate=True)
    tpe = peer(filled(optuna, sampler, 1000), 20)
    rust_tpe = peer(filled(rustuna, rustuna.samplers.TPESampler(seed=0), 1000), 100)
    rust_random = peer(filled(rustuna, rustuna.samplers.RandomSampler(seed=0), 1000), 1000)
    print(f"Optuna's TPE at 1,000 trials: {tpe:.0f} us")
    print(f"Rustuna at 1,000 trials: TPE {rust_tpe:.0f} us, random {rust_random:.1f} us")
    met = [short_epochs(epoch) for epoch in (1e-4, 1e-3, 1e-2)]
    for algorithm, rival in {"auto": None, "bohb": rust_tpe, "asha": rust_random}.items():
        small, large = ours(algorithm, [1000, 100_000])
        print(f"{algorithm}: {small:.1f} us at 1,000 trials, {large:.1f} us at 100,000")
        met.append(verdict("  times faster than Optuna's TPE", tpe / small, 10))
        # Timings this short differ by a quarter from run to run.
        met.append(verdict("  at 100,000 over at 1,000", large / small, 1.25, at_most=True))
        if rival:
            met.append(verdict("  times faster than Rustuna", rival / small, 1))
    return all(met)
