"""What a piece of work costs, with every process that it starts."""

import multiprocessing
import resource
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

from benchmarks.common import adopt_orphans, reap


@dataclass
class Ladder:
    """One kind of work at three sizes, of which the last is ten times the second."""

    name: str
    unit: str
    sizes: tuple[int, int, int]
    work: Callable[[int], float | None]
    """Runs in an empty folder. Only its child processes count, less the seconds that it gives."""
    prepare: Callable[[int], object] = lambda size: None
    """Runs before `work`, in the same folder, and does not count."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """Of the largest process. The kernel counts that of the benchmark too, which is the floor."""


def run(*command: object) -> str:
    """The output of a command, which must succeed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(done.args)} failed:\n{done.stderr}")
    return done.stdout


def leanwatt(*arguments: object) -> None:
    run("leanwatt", *arguments)


def call(name: str, *arguments: object) -> float:
    """Runs `MODULE.FUNCTION` of this package in a new interpreter, and gives its set-up's time."""
    printed = run(sys.executable, "-m", "benchmarks.scale.probe", name, repr(arguments))
    return float(printed.splitlines()[-1])


_task: Callable[[], Any]


def _do_task() -> Any:
    adopt_orphans()
    result = _task()
    seconds = reap()
    return result, Cost(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024e-6)


def apart(task: Callable[[], Any]) -> tuple[Any, Cost]:
    """Its result and its children's cost. It runs in a fork, whose accounts start at zero."""
    global _task
    _task = task  # a fork inherits what could not be pickled
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(_do_task).result()


def cost_of(ladder: Ladder, size: int) -> Cost:
    apart(lambda: ladder.prepare(size))
    set_up, cost = apart(lambda: ladder.work(size))
    return cost._replace(seconds=cost.seconds - (set_up or 0))
