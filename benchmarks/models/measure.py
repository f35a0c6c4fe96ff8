"""What a command costs: its time and its peak memory.

A child's peak counts its parent's memory too, so whoever calls this does not import PyTorch.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass


@dataclass
class Cost:
    seconds: float
    megabytes: float
    stdout: str


def threads() -> int:
    return int(os.environ["OMP_NUM_THREADS"])


def clock() -> float:
    """For a peer that times itself: CPU time on one thread, and wall time on more."""
    return time.process_time() if threads() == 1 else time.perf_counter()


def measure(*command: object) -> Cost:
    """Runs the command, which must succeed. Its seconds are of the same kind as clock()'s."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen([str(word) for word in command], stdout=out, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = status
        out.seek(0)
        errors.seek(0)
        if status != 0:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read()}")
        seconds = usage.ru_utime + usage.ru_stime if threads() == 1 else wall
        return Cost(seconds, usage.ru_maxrss * 1024 / 1e6, out.read())
