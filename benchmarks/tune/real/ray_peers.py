"""Ray Tune's ASHA and BOHB on real training: one worker, kept between trials, and no loggers."""

import contextlib
import logging
import os
import pickle
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import ray
from ray import tune
from ray.tune.schedulers import ASHAScheduler, HyperBandForBOHB
from ray.tune.search.bohb import TuneBOHB

from benchmarks.tune.problem import Params, active, domains, sample
from benchmarks.tune.real.models import Model
from benchmarks.tune.real.referee import Referee, Script, launch


@contextlib.contextmanager
def cluster() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = folder  # Ray leaves files there
        # Without this one, Ray asks for cloud metadata, even with its statistics off.
        Path(folder, "ray_bootstrap_config.yaml").write_text("{}")
        ray.init(
            address="local",
            num_cpus=1,
            num_gpus=0,
            include_dashboard=False,
            log_to_driver=False,
            object_store_memory=100_000_000,
            _temp_dir=folder,
        )
        logging.disable(logging.WARNING)  # of the files that its loggers would have written
        try:
            yield
        finally:
            ray.shutdown()


class Training(tune.Trainable):
    kind: type[Model]
    seed: int
    model: Model | Script | None = None

    def setup(self, config: Params) -> None:
        if not self.kind.is_script:  # loads the libraries and the data
            self.kind(sample(self.kind.space, np.random.default_rng(0)), 0).epoch()
        self.reset_config(config)

    def reset_config(self, config: Params) -> bool:
        self.cleanup()
        self.params, self.model, self.best = active(self.kind.space, config), None, 0.0
        return True

    def cleanup(self) -> None:
        if self.model:
            self.model.close()

    def step(self) -> dict[str, Any]:
        before, started = time.process_time(), self.model is None
        self.model = self.model or launch(self.kind, self.params, self.seed)
        before += self.model.seconds
        while self.model.trained <= self.iteration:
            self.best = max(self.best, self.model.epoch())
        cpu = time.process_time() + self.model.seconds - before
        return {"accuracy": self.best, "started": started, "cpu": cpu}

    def save_checkpoint(self, folder: str) -> None:
        Path(folder, "state").write_bytes(pickle.dumps(None if self.kind.is_script else self.model))

    def load_checkpoint(self, folder: str) -> None:
        self.model = pickle.loads(Path(folder, "state").read_bytes())


class Clock(tune.Stopper):
    """Adds Ray's other processes to the referee's clock, which starts with the first epoch."""

    def __init__(self, referee: Referee) -> None:
        self.referee, self.running = referee, False

    def __call__(self, trial: str, result: dict[str, Any]) -> bool:
        referee = self.referee
        referee.count_descendants()
        if not self.running:
            referee.offset += result["cpu"] - referee.seconds()
            self.running = True
        referee.trials += result["started"]
        referee.training += result["cpu"]
        epoch = result["training_iteration"]
        referee.note(active(referee.model.space, result["config"]), epoch, result["accuracy"])
        return epoch >= referee.model.epochs

    def stop_all(self) -> bool:
        return self.running and self.referee.over()


def run_ray(referee: Referee, **search: Any) -> None:
    class Workload(Training):
        kind, seed = referee.model, referee.seed

    np.random.seed(referee.seed)
    with tempfile.TemporaryDirectory() as folder:
        tune.Tuner(
            Workload,
            param_space=domains(tune, referee.model.space),
            tune_config=tune.TuneConfig(
                metric="accuracy", mode="max", num_samples=-1, reuse_actors=True, **search
            ),
            run_config=tune.RunConfig(
                storage_path=folder,
                verbose=0,
                stop=Clock(referee),
                checkpoint_config=tune.CheckpointConfig(checkpoint_at_end=False),
            ),
        ).fit()


def ray_asha(referee: Referee) -> None:
    run_ray(referee, scheduler=ASHAScheduler(max_t=referee.model.epochs), max_concurrent_trials=1)


def ray_bohb(referee: Referee) -> None:
    run_ray(
        referee,
        scheduler=HyperBandForBOHB(max_t=referee.model.epochs, reduction_factor=3),
        search_alg=TuneBOHB(seed=referee.seed, max_concurrent=1),
    )
