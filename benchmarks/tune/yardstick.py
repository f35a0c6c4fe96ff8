"""Simulated training on LCBench's development tasks, against twelve recorded tuners.

The curves come from YAHPO Gym's surrogate (Pfisterer et al., 2022). Resuming a trial is free.
"""

import json
from typing import Any

import numpy as np
import onnxruntime

import leanwatt as lw
from benchmarks.common import data_folder, verdict
from benchmarks.tune.problem import FULL_TRAININGS, Param, Params, declarations, sample
from benchmarks.tune.saving import OVERRUN, Runs, curve, saving

FIRST_SEED = 1000
LEAST_EPOCH_SHARE = 0.1  # no epoch costs less than this share of its trial's mean epoch
NAMESAKES = {"asha": "SyneAsha", "bohb": "SyneBohb", "hyperband": "OptunaHyperband"}


class Task:
    """One data set: maps a configuration to its learning curve."""

    def __init__(self, name: str) -> None:
        family = data_folder() / "tuning" / "lcbench"
        self.spec = spec = json.loads((family / "benchmark.json").read_text())
        code = json.loads((family / "encoding.json").read_text())[spec["task_input"]][name]
        self.space, self.epochs = tuple(Param(**p) for p in spec["space"]), spec["epochs"]
        self.codes = np.full((self.epochs, 1), code, np.int32)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.model = onnxruntime.InferenceSession(family / "model.onnx", options)
        rng = np.random.default_rng(0)
        costs = [sum(self.train(sample(self.space, rng))[1]) for _ in range(256)]
        self.budget = FULL_TRAININGS * float(np.mean(costs))

    def train(self, params: Params) -> tuple[np.ndarray, np.ndarray]:
        """Each epoch's accuracy and cost."""
        spec = self.spec
        columns = {**params, "epoch": spec["fidelity"]["first"] + np.arange(self.epochs)}
        numbers = np.empty((self.epochs, len(spec["numeric_inputs"])), np.float32)
        for i, name in enumerate(spec["numeric_inputs"]):
            numbers[:, i] = columns[name]
        out = self.model.run(None, {"x_cat": self.codes, "x_cont": numbers})[0].astype(float)
        elapsed = out[:, spec["cost_output"]]
        least = max(LEAST_EPOCH_SHARE * elapsed.max() / self.epochs, 1e-6)
        costs = np.diff(elapsed, prepend=0).clip(least)
        return out[:, spec["accuracy_output"]] * spec["accuracy_scale"], costs


def simulate(task: Task, enough: float, noise: float, **options: Any) -> np.ndarray:
    """The best true accuracy by each cost. The study is told it with `noise` added."""
    study = lw.Study(
        declarations(task.space), max_epochs=task.epochs, budget=OVERRUN * task.budget, **options
    )
    rng = np.random.default_rng(options["seed"])
    trials, records = {}, [(0.0, 0.0)]
    while records[-1][1] < enough and (job := study.ask()):
        if job.trial not in trials:
            trials[job.trial] = task.train(job.params)
        accuracies, costs = trials[job.trial]
        for i in range(job.start, job.until):
            study.tell(job.trial, i + 1, accuracies[i] + noise * rng.normal(), joules=costs[i])
            if accuracies[i] > records[-1][1]:
                records.append((study.joules / task.budget, accuracies[i]))
    return curve(records)


def main(seeds: int = 9) -> bool:
    files = sorted((data_folder() / "tuning" / "lcbench" / "peers").glob("*.npz"))
    peers: dict[str, Runs] = {file.stem: dict(np.load(file)) for file in files}
    names = json.loads((files[0].parents[1] / "benchmark.json").read_text())["development_tasks"]
    tasks = {name: Task(name) for name in names}

    def runs(algorithm: str, rivals: list[str], noise: float = 0) -> Runs:
        results = {}
        for name, task in tasks.items():
            enough = max(np.median(peers[rival][name][:, -1]) for rival in rivals)
            results[name] = np.array(
                [
                    simulate(task, enough, noise, algorithm=algorithm, seed=FIRST_SEED + seed)
                    for seed in range(seeds)
                ]
            )
        return results

    ours = runs("auto", list(peers))
    savings = {name: saving(ours, peer) for name, peer in peers.items()}
    for name in sorted(savings, key=lambda name: -savings[name].mean):
        print(f"auto against {name:18}{savings[name]}")
    strongest = min(savings, key=lambda name: savings[name].mean)
    met = [verdict(f"saving against the strongest peer, {strongest}", savings[strongest].mean, 2.7)]

    noisy = saving(runs("auto", [strongest], noise=0.005), peers[strongest])
    met.append(verdict("the same, when only auto sees half a point of noise", noisy.mean, 2))

    for algorithm, namesake in NAMESAKES.items():
        result = saving(runs(algorithm, [namesake]), peers[namesake])
        print(f"{algorithm} against {namesake}: {result}")
        met.append(verdict("  the top of that interval", result.high, 1))
    control = saving(runs("random", ["Random"]), peers["Random"])
    print(f"random against Random, which shows the noise: {control}")
    return all(met)
