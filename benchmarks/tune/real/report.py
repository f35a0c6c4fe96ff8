"""Real training: runs the studies that have no result yet, and compares the tuners."""

import json
import os
import subprocess
import sys
from typing import Any

import numpy as np

from benchmarks.common import offline, verdict
from benchmarks.tune.real.contest import CACHE, TUNERS, result_file
from benchmarks.tune.real.models import WORKLOADS
from benchmarks.tune.saving import Runs, curve, saving

SEEDS = {"auto": 7, "optuna_tpe": 7, "flaml_blend": 7, "optuna_gp": 3, "ray_asha": 3, "ray_bohb": 3}

ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # loopback only
    "RAY_worker_niceness": "0",
    "TUNE_DISABLE_AUTO_CALLBACK_LOGGERS": "1",
    "PYTHONPATH": os.pathsep.join(sys.path),
}


def results(tuner: str, workload: str, seeds: int | None) -> list[dict[str, Any]]:
    seeds = seeds or SEEDS[tuner]
    files = [result_file(workload, tuner, seed) for seed in range(seeds)]
    if not all(file.exists() for file in files):
        command = [
            sys.executable,
            "-m",
            "benchmarks.tune.real.contest",
            tuner,
            str(seeds),
            workload,
        ]
        subprocess.run(offline(command), env=os.environ | ENVIRONMENT, check=True)
    return [json.loads(file.read_text()) for file in files]


def curves(workload: str, studies: list[dict[str, Any]]) -> np.ndarray:
    budget = json.loads((CACHE / f"{workload}.json").read_text())
    return np.array(
        [curve([(r["seconds"] / budget, r["accuracy"]) for r in s["records"]]) for s in studies]
    )


def row(studies: list[dict[str, Any]]) -> str:
    def median(key: str) -> float:
        return np.median([study[key] for study in studies])

    validation = np.median([study["records"][-1]["accuracy"] for study in studies])
    return (
        f"{len(studies):5}{median('trials'):7.0f}{median('overhead'):9.1%}{validation:11.2%}"
        f"{median('test_at_half'):13.2%}{median('test'):8.2%}"
    )


def main(seeds: int | None = None) -> bool:
    runs: dict[str, Runs] = {tuner: {} for tuner in TUNERS}
    met = []
    for workload in WORKLOADS:
        studies = {tuner: results(tuner, workload, seeds) for tuner in TUNERS}
        print(f"{workload:12}seeds trials overhead validation test at half    test  auto saves")
        savings = {}
        for tuner in TUNERS:
            runs[tuner][workload] = curves(workload, studies[tuner])
            if tuner != "auto":
                ours = {workload: runs["auto"][workload]}
                savings[tuner] = saving(ours, runs[tuner], over_seeds=True)
            print(f"{tuner:12}{row(studies[tuner])}  {savings.get(tuner, '')}")
        met.append(
            verdict("the lowest top of an interval", min(s.high for s in savings.values()), 1)
        )
    overall = {peer: saving(runs["auto"], runs[peer], over_seeds=True) for peer in savings}
    for tuner, result in overall.items():
        print(f"auto against {tuner:12}{result}")
    strongest = min(overall, key=lambda tuner: overall[tuner].mean)
    met.append(
        verdict(f"saving against the strongest peer, {strongest}", overall[strongest].mean, 2)
    )
    return all(met)
