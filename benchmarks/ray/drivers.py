"""Runs inside the cluster: both drivers on four workers whose trials do nothing but report.

Each rate comes from the difference between a short and a long study, which leaves start-up out.
leanwatt's study has a name, so every report is in its ledger before the next is taken. Ray Tune has
no loggers, and for instant epochs it buffers results as leanwatt does.
"""

import itertools
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import ray
from ray import tune

import leanwatt as lw

WORKERS = 4
numbers = itertools.count()


def ours(epochs: int, seconds: float) -> None:
    def train(trial: lw.Trial) -> Iterator[float]:
        while True:
            if seconds:
                time.sleep(seconds)
            yield trial.params["x"]

    options = {"algorithm": "random", "name": f"study-{next(numbers)}", "verbose": False}
    lw.tune(train, {"x": lw.Float(0, 1)}, max_epochs=epochs, trials=WORKERS, ray="auto", **options)


def theirs(epochs: int, seconds: float) -> None:
    class Training(tune.Trainable):
        def step(self) -> dict[str, float]:
            if seconds:
                time.sleep(seconds)
            return {"score": self.config["x"], "done": self.iteration + 1 >= epochs}

    os.environ["TUNE_RESULT_BUFFER_LENGTH"] = "1" if seconds else "1000"
    tune.Tuner(
        Training,
        param_space={"x": tune.uniform(0, 1)},
        tune_config=tune.TuneConfig(num_samples=WORKERS),
        run_config=tune.RunConfig(
            storage_path=os.environ["HOME"],
            verbose=0,
            checkpoint_config=tune.CheckpointConfig(checkpoint_at_end=False),
        ),
    ).fit()


def rate(study: Callable[[int, float], None], epochs: int, seconds: float) -> float:
    times = []
    for count in 1, 1 + epochs:
        before = time.process_time()
        study(count, seconds)
        times.append(time.process_time() - before)
    return WORKERS * epochs / (times[1] - times[0])


os.environ["TUNE_DISABLE_AUTO_CALLBACK_LOGGERS"] = "1"
ray.init("auto", log_to_driver=False)
for driver in ours, theirs:
    driver(1, 0)  # loads what is imported late
rates = {
    "a message for each report": (rate(ours, 1000, 0.011), rate(theirs, 1000, 0.011)),
    "instant epochs": (rate(ours, 20_000, 0), rate(theirs, 5000, 0)),
}
Path(sys.argv[1]).write_text(json.dumps(rates))
