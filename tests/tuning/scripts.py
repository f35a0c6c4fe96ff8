"""Small training scripts that record what happened to them, and a way to tune them."""

import contextlib
import json
import subprocess
import sys
import textwrap
import time
from pathlib import Path

from tests.command import leanwatt, leanwatt_json

PRELUDE = """
import json, os, sys, time
args = dict(zip((flag.lstrip("-") for flag in sys.argv[1::2]), sys.argv[2::2]))
x = float(args.get("x", 0.5))

def score(epoch):
    return (1 - (x - 0.3) ** 2) * (1 - 0.5 / epoch)

def trace(**fields):
    with open("trace.jsonl", "a") as file:
        file.write(json.dumps({"pid": os.getpid(), "x": x, **fields}) + "\\n")

def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass

def train(epoch, seconds=0.002):
    work(seconds)
    trace(epoch=epoch)
    print(f"leanwatt: epoch={epoch} accuracy={score(epoch)}")
"""

NINE_EPOCHS = "for epoch in range(1, 10): train(epoch)"

CHECKPOINTED = """
path = os.path.join(args["checkpoint"], "state")
history = json.load(open(path)) if os.path.exists(path) else []
for epoch in range(len(history) + 1, int(args["until"]) + 1):
    history.append(x)
    with open(path + ".new", "w") as file:
        json.dump(history, file)
    os.replace(path + ".new", path)
    train(epoch)
"""
CHECKPOINT_FLAGS = ["--checkpoint", "{checkpoint}", "--until", "{until}"]

X = ["--param", "x=float:0:1"]


def score(x, epoch):
    return (1 - (x - 0.3) ** 2) * (1 - 0.5 / epoch)


def script(body=NINE_EPOCHS, *arguments):
    """Writes train.py, and gives the arguments from `--` on that run it."""
    Path("train.py").write_text(PRELUDE + textwrap.dedent(body))
    return ["--", sys.executable, "-S", "train.py", *arguments]


def tune(*arguments, **options):
    """The results of a study over x."""
    return leanwatt_json("tune", *X, *arguments, **options)


def refusal(*arguments, status=2):
    """What a study over x says as it gives up."""
    return leanwatt("tune", *X, *arguments, status=status).stderr


def traces():
    path = Path("trace.jsonl")
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    return [json.loads(line) for line in lines if line.endswith("\n")]


def state_of(pid):
    """The kernel's letter for a process, or None once it has ended."""
    try:
        state = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return None
    return None if state in "ZX" else state


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "waited for a minute in vain"
        time.sleep(0.01)


@contextlib.contextmanager
def running(*arguments, **options):
    """A study over x in the background."""
    command = ["leanwatt", "tune", *X, *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True} | options
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()
