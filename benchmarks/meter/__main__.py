"""What metering costs, beside CodeCarbon's offline tracker and Zeus. Takes about two minutes.

CPU times and memory include every helper process, such as the one that writes the ledger.
"""

import contextlib
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.common import adopt_orphans, offline, reap, verdict

PROBE = [sys.executable, str(Path(__file__).with_name("probe.py"))]
METERS = ["leanwatt", "codecarbon", "zeus"]


class Timing(NamedTuple):
    wall: float
    cpu: float
    output: str
    """The last line."""


def timed(command: list[str]) -> Timing:
    cpu, began = reap(), time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return Timing(
        time.perf_counter() - began, reap() - cpu, done.stdout.strip().rpartition("\n")[2]
    )


def added(command: list[str], wrapper: list[str], rounds: int) -> tuple[float, float]:
    """The median wall and CPU milliseconds that `wrapper` adds."""
    pairs = [(timed([*wrapper, *command]), timed(command)) for _ in range(rounds)]
    return (
        1e3 * median(wrapped.wall - bare.wall for wrapped, bare in pairs),
        1e3 * median(wrapped.cpu - bare.cpu for wrapped, bare in pairs),
    )


def wrapping() -> list[bool]:
    ours = ["leanwatt", "run", "--country", "DEU", "--"]
    theirs = ["codecarbon", "monitor", "--offline", "--country-iso-code", "DEU", "--no-api", "--"]
    results = {
        "leanwatt, true": added(["true"], ours, 60),
        "leanwatt, sleep 0.1": added(["sleep", "0.1"], ours, 20),
        "codecarbon, true": added(["true"], theirs, 3),
    }
    for name, (wall, cpu) in results.items():
        print(f"wrapping adds ({name}): {wall:.1f} ms, {cpu:.1f} ms of CPU")
    worst = max(wall for name, (wall, _) in results.items() if name.startswith("leanwatt"))
    return [verdict("wrapping adds, ms", worst, 10, at_most=True)]


def in_python() -> list[bool]:
    figures = {}
    for name in METERS:
        empty = [timed([*PROBE, name, "0"]) for _ in range(15 if name == "leanwatt" else 3)]
        # Enough for each to stand out from the noise of its start-up.
        count = {"leanwatt": 5000, "codecarbon": 500, "zeus": 200_000}[name]
        burst = timed([*PROBE, name, str(count)])
        steps = timed([*PROBE, name, "600", "0.01"])
        epochs = timed([*PROBE, name, "20", "0.15"])
        figures[name] = ours = {
            "import": 1e3 * median(json.loads(one.output)["import"] for one in empty),
            "start": 1e3 * median(json.loads(one.output)["start"] for one in empty),
            "span": 1e6 * json.loads(burst.output)["spans"] / count,
            "span_cpu": 1e6 * (burst.cpu - median(one.cpu for one in empty)) / count,
            "step": 1e6 * json.loads(steps.output)["spans"] / 600,
            "epoch": 1e6 * json.loads(epochs.output)["spans"] / 20,
        }
        print(
            f"{name}: import {ours['import']:.1f} ms, import and start {ours['start']:.1f} ms, "
            f"an empty span {ours['span']:.0f} us ({ours['span_cpu']:.0f} us of CPU), "
            f"one around a sleep of 10 ms {ours['step']:.0f} us, of 150 ms {ours['epoch']:.0f} us",
            flush=True,
        )
    ours, theirs = figures["leanwatt"], figures["codecarbon"]
    return [
        verdict("import leanwatt, ms", ours["import"], 50, at_most=True),
        verdict("an empty span, us", ours["span"], 200, at_most=True),
        verdict("start-up, times below CodeCarbon's", theirs["start"] / ours["start"], 10),
        verdict("an empty span, times below CodeCarbon's", theirs["span"] / ours["span"], 10),
    ]


def footprint() -> tuple[float, float]:
    """The CPU seconds and the resident megabytes of all our descendants."""
    pids, seconds, megabytes = [str(os.getpid())], 0.0, 0.0
    for pid in pids:
        for task in Path(f"/proc/{pid}/task").iterdir():
            pids += (task / "children").read_text().split()
        if pid != pids[0]:
            seconds += time.clock_gettime(~int(pid) << 3 | 2)  # as clock_getcpuclockid makes it
            stat = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            seconds += (int(stat[13]) + int(stat[14])) / os.sysconf("SC_CLK_TCK")  # ended children
            pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
            megabytes += pages * resource.getpagesize() / 1e6
    return seconds, megabytes


def idle(command: list[str], seconds: float) -> tuple[float, float]:
    """Percent of a core and megabytes, while `command` waits for the end of its input."""
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        process.stdout.readline()
        time.sleep(min(seconds, 6))
        before, _ = footprint()
        time.sleep(seconds)
        after, megabytes = footprint()
        process.communicate()
    reap()
    return 100 * (after - before) / seconds, megabytes


def running() -> list[bool]:
    waiter = [sys.executable, "-c", "import sys; print(flush=True); sys.stdin.read()"]
    _, bare = idle(waiter, 0.1)
    results = {
        "leanwatt run": idle(["leanwatt", "run", "--", *waiter], 15),
        "lw.meter": idle([*PROBE, "leanwatt"], 15),
        "codecarbon, which samples every 15 s": idle([*PROBE, "codecarbon"], 15),
        "zeus": idle([*PROBE, "zeus"], 2),
    }
    for name, (percent, megabytes) in results.items():
        print(f"a running meter ({name}): {percent:.3f}% of a core, {megabytes - bare:.1f} MB")
    ours = [results["leanwatt run"], results["lw.meter"]]
    return [
        verdict("a running meter, % of a core", max(one[0] for one in ours), 0.1, at_most=True),
        verdict("a running meter, MB", max(one[1] for one in ours) - bare, 20, at_most=True),
    ]


def attribution() -> list[bool]:
    """Thousands of brief processes, half of them orphans, against the kernel's own account."""
    work = "for i in $(seq 1500); do /bin/true; (/bin/true &); done; sleep 0.2"
    kernel = timed(["leanwatt", "run", "--json", "run.json", "--", "sh", "-c", work]).cpu
    counted = json.loads(Path("run.json").read_text())["cpu_seconds"]
    print(f"CPU time of a tree: {counted:.3f} s metered, {kernel:.3f} s by the kernel")
    return [verdict("their difference, %", 100 * abs(counted / kernel - 1), 2, at_most=True)]


def main() -> int:
    if "--isolated" not in sys.argv:
        return subprocess.call(offline([sys.executable, "-m", "benchmarks.meter", "--isolated"]))
    adopt_orphans()
    print(f"load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} CPUs", flush=True)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return 0 if all(wrapping() + in_python() + running() + attribution()) else 1


if __name__ == "__main__":
    sys.exit(main())
