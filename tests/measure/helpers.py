"""What the meter's tests share."""

import contextlib
import shutil
import sqlite3
import subprocess
import sys
import textwrap
import time
from pathlib import Path

FAKES = Path(shutil.which("leanwatt")).parents[1] / "fakes"

PRELUDE = """
import os, signal, sys, time
def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass
"""


def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


def script(code):
    """A command that runs Python `code`, which may use burn()."""
    return [sys.executable, "-S", "-c", PRELUDE + textwrap.dedent(code)]


def python(code, status=0, **options):
    command = script("import leanwatt as lw\n" + textwrap.dedent(code))
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == status, done.stderr
    return done


def sql(query, folder=".leanwatt"):
    with contextlib.closing(sqlite3.connect(f"{folder}/ledger.db", timeout=60)) as ledger, ledger:
        ledger.row_factory = sqlite3.Row
        return [dict(row) for row in ledger.execute(query)]


def eventually(condition):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with contextlib.suppress(sqlite3.OperationalError):
            if result := condition():
                return result
        time.sleep(0.02)
    raise AssertionError("it never happened")


def process_state(pid):
    """The letter that ps shows, and Z for a process that is gone."""
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    return "Z"
