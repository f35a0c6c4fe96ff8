"""Keeps the clock and the score of one real study, by the same rules for every tuner."""

import contextlib
import subprocess
import sys
import time
from dataclasses import dataclass, field

import psutil

from benchmarks.tune.problem import Params
from benchmarks.tune.real.models import Model


def script_command(params: Params, seed: int) -> list[str]:
    settings = [f"{name}={value}" for name, value in {**params, "seed": seed}.items()]
    return [sys.executable, "-u", "-m", "benchmarks.tune.real.script", *settings]


class Script:
    """A run of script.py, read an epoch at a time as a Python tuner's objective would read it."""

    def __init__(self, params: Params, seed: int) -> None:
        self.params, self.trained = params, 0
        self.process = psutil.Popen(script_command(params, seed), stdout=subprocess.PIPE, text=True)
        self.seconds = 0.0

    def epoch(self) -> float:
        accuracy = float(self.process.stdout.readline().split()[-1])
        self.trained += 1
        self.seconds = sum(self.process.cpu_times()[:2])
        return accuracy

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


def launch(kind: type[Model], params: Params, seed: int) -> Model | Script:
    return Script(params, seed) if kind.is_script else kind(params, seed)


@dataclass(frozen=True)
class Record:
    """A validation accuracy above all before it."""

    seconds: float
    accuracy: float
    params: Params
    epoch: int


@dataclass
class Referee:
    """The clock is CPU time. It starts after the tuner's imports, and its cluster if it has one."""

    model: type[Model]
    budget: float
    seed: int
    records: list[Record] = field(default_factory=list)
    trials: int = 0
    training: float = 0  # the part of the clock that is not the tuner's own work
    offset: float = 0
    seen: dict[int, float] = field(default_factory=dict)  # the CPU time of each descendant

    def __post_init__(self) -> None:
        self.offset -= time.process_time()

    def seconds(self) -> float:
        return time.process_time() + self.offset

    def over(self) -> bool:
        return self.seconds() >= self.budget

    def count_descendants(self) -> None:
        """Adds what other processes have spent to the clock, but not the cost of looking."""
        before = time.process_time()
        for child in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                seconds = sum(child.cpu_times()[:2])
                self.offset += seconds - self.seen.get(child.pid, 0)
                self.seen[child.pid] = seconds
        self.offset -= time.process_time() - before

    def note(self, params: Params, epoch: int, accuracy: float) -> None:
        if not self.over() and (not self.records or accuracy > self.records[-1].accuracy):
            self.records.append(Record(self.seconds(), accuracy, params, epoch))

    def start(self, params: Params) -> Model | Script:
        self.trials += 1
        before = time.process_time()
        model = launch(self.model, params, self.seed)
        self.training += time.process_time() - before
        return model

    def epoch(self, model: Model | Script) -> float:
        before, elsewhere = self.seconds(), model.seconds
        accuracy = model.epoch()
        self.offset += model.seconds - elsewhere
        self.training += self.seconds() - before
        self.note(model.params, model.trained, accuracy)
        return accuracy
