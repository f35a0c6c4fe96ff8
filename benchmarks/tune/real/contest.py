"""Runs one tuner's real studies: python -m benchmarks.tune.real.contest TUNER SEEDS WORKLOAD...

Each result is kept in a file, and a study that has one is not run again.
"""

import contextlib
import dataclasses
import importlib
import json
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.tune.problem import FULL_TRAININGS, sample
from benchmarks.tune.real.features import CACHE
from benchmarks.tune.real.models import TEST, WORKLOADS
from benchmarks.tune.real.referee import Referee, launch

TUNERS = {
    "auto": "ours",
    "optuna_tpe": "optuna_peers",
    "optuna_gp": "optuna_peers",
    "flaml_blend": "flaml_peer",
    "ray_asha": "ray_peers",
    "ray_bohb": "ray_peers",
}


def result_file(workload: str, tuner: str, seed: int) -> Path:
    return CACHE / tuner / f"{workload}-{seed}.json"


def trained(model: Any, epochs: int) -> Any:
    for _ in range(epochs):
        model.epoch()
    model.close()
    return model


def budget_of(workload: str) -> float:
    """Twenty mean full trainings, in CPU seconds on this machine. It also warms the process up."""
    file, kind = CACHE / f"{workload}.json", WORKLOADS[workload]
    rng = np.random.default_rng(0)
    configs = [sample(kind.space, rng) for _ in range(5 if kind.is_script else FULL_TRAININGS)]
    for params in configs[:3]:
        trained(kind(params, 0), 1)
    if not file.exists():
        before = time.process_time()
        elsewhere = sum(trained(launch(kind, params, 0), kind.epochs).seconds for params in configs)
        mean = (time.process_time() - before + elsewhere) / len(configs)
        file.write_text(json.dumps(FULL_TRAININGS * mean))
    return json.loads(file.read_text())


def outcome(referee: Referee) -> dict[str, Any]:
    """Trains the study's picks again, off the clock, to score them on the test split."""
    result = {
        "records": [dataclasses.asdict(record) for record in referee.records],
        "trials": referee.trials,
        "overhead": 1 - referee.training / referee.seconds(),
    }
    scores: dict[float, float] = {}
    for name, share in (("test_at_half", 0.5), ("test", 1)):
        in_time = [record for record in referee.records if record.seconds <= share * referee.budget]
        pick = (in_time or referee.records)[-1]
        if pick.seconds not in scores:
            model = trained(referee.model(pick.params, referee.seed), pick.epoch)
            scores[pick.seconds] = model.accuracy(TEST)
        result[name] = scores[pick.seconds]
    return result


def main(tuner: str, seeds: int, workloads: list[str]) -> None:
    studies = [(w, s) for s in range(seeds) for w in workloads]
    studies = [(w, s) for w, s in studies if not result_file(w, tuner, s).exists()]
    if not studies:
        return
    module = importlib.import_module(f"benchmarks.tune.real.{TUNERS[tuner]}")
    warnings.simplefilter("ignore")
    budgets = {workload: budget_of(workload) for workload in dict(studies)}
    (CACHE / tuner).mkdir(exist_ok=True)
    with getattr(module, "cluster", contextlib.nullcontext)():
        for workload, seed in studies:
            referee = Referee(WORKLOADS[workload], budgets[workload], seed)
            getattr(module, tuner)(referee)
            result_file(workload, tuner, seed).write_text(json.dumps(outcome(referee)))
            print(f"{tuner} on {workload}, seed {seed}: {referee.records[-1].accuracy:.4f}")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3:])
