"""Jobs to kill, and the tiny model that they work with."""

import contextlib
import os
import random
import signal
import subprocess
import time
import uuid
from pathlib import Path

from tests.measure.helpers import eventually, sql

FORMAT_1 = Path(__file__).parent / "format_1"
ENCODER = FORMAT_1 / "encoder"


class Family:
    """The processes that this test starts from now on, wherever they move."""

    def __init__(self, monkeypatch):
        self.mark = uuid.uuid4().hex
        monkeypatch.setenv("FAMILY", self.mark)

    def members(self):
        found = []
        for pid in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
            with contextlib.suppress(OSError):
                if self.mark.encode() in Path(f"/proc/{pid}/environ").read_bytes():
                    found.append(int(pid))
        return found

    def await_end(self):
        eventually(lambda: not self.members())

    def kill(self):
        """All at once, as the end of a container or of a cluster's job does."""
        while members := self.members():
            for pid in members:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.005)


def lines(file="output"):
    return Path(file).read_text().split("\n")[:-1] if Path(file).exists() else []


def cpu_seconds(process):
    return time.clock_gettime(~process.pid << 3 | 2)  # as clock_getcpuclockid(3)


class Killer:
    """Kills at seeded moments, which are counted in a job's own progress and not in wall time."""

    def __init__(self, family):
        self.family, self.chance, self.kills = family, random.Random(9), 0

    def run(self, *command, steps, then, progress=lambda: len(lines()), every=0.002):
        """Kills it once `progress` has grown by `steps`, and it has used up to `then` CPU seconds
        more. False if it ended well before that."""
        with (
            Path("output").open("w") as output,
            Path("errors").open("w") as errors,
        ):
            mark, more = progress() + steps, self.chance.uniform(0, then)
            with subprocess.Popen(map(str, command), stdout=output, stderr=errors) as process:
                self.watch(process, lambda: progress() >= mark, every)
                end = cpu_seconds(process) + more if process.returncode is None else 0
                self.watch(process, lambda: cpu_seconds(process) >= end)
                self.strike(process)
        assert process.returncode in (0, -signal.SIGKILL), lines("errors")
        return process.returncode != 0

    def watch(self, process, is_due, every=0.002):
        deadline = time.monotonic() + 120
        while process.poll() is None and not is_due():
            if time.monotonic() > deadline:
                self.family.kill()
                raise AssertionError("it makes no progress")
            time.sleep(every)

    def strike(self, process):
        """Every third time, the ledger's writer and all other helpers die too."""
        process.kill()
        if process.wait() == -signal.SIGKILL:
            self.kills += 1
            if self.kills % 3 == 0:
                self.family.kill()
        self.family.await_end()
        if Path(".leanwatt/ledger.db").exists():
            assert sql("PRAGMA integrity_check") == [{"integrity_check": "ok"}]


def stored(table):
    """Its rows, or none if the ledger was never finished."""
    exists = Path(".leanwatt/ledger.db").exists() and sql("SELECT 1 FROM sqlite_schema")
    return sql(f"SELECT * FROM {table}") if exists else []


def drafts(folder="."):
    return [*Path(folder).rglob(".leanwatt-*.partial"), *Path(folder).rglob(".leanwatt-*.lock")]


def files(folder):
    """Without the hidden ones."""
    return {file.name: file.read_bytes() for file in Path(folder).glob("[!.]*")}


def cut(file, share=0.5):
    content = Path(file).read_bytes()
    Path(file).write_bytes(content[: int(len(content) * share)])
