"""Trials that record where they ran, and what a study on the cluster leaves behind."""

import json
import os
import sys
import textwrap
from pathlib import Path

import leanwatt as lw

NODES = {"head": (0, 100), "second": (1, 700)}  # GPUs, and grams of CO2e a kWh

PRELUDE = """
import json, os, sys, time
from pathlib import Path

def trace(**fields):
    with open({trace!r}, "a") as file:
        file.write(json.dumps({{"node": os.environ.get("NODE"), **fields}}) + "\\n")

def traces():
    return [json.loads(line) for line in open({trace!r})]

def wait_for_both_nodes():
    trace()
    while len({{line["node"] for line in traces()}}) < 2:
        time.sleep(0.02)

def work(seconds=0.01):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass

def score(x, epoch):
    return (1 - (x - 0.3) ** 2) * (1 - 0.5 / epoch)

def load(folder):
    state = Path(folder, "deep", "history")
    return json.loads(state.read_text()) if state.exists() else []

def save(folder, history):
    Path(folder, "deep").mkdir(exist_ok=True)
    Path(folder, "deep", "history").write_text(json.dumps(history))
"""


def trace_file(ray):
    """The only file that the nodes and the test both see."""
    return ray.home / f"{Path.cwd().name}-{os.getpid()}.jsonl"


def script(ray, body, name="train.py"):
    """Writes it, and gives the command that runs it."""
    Path(name).write_text(PRELUDE.format(trace=str(trace_file(ray))) + textwrap.dedent(body))
    return [sys.executable, name]


def traces(ray, having):
    file = trace_file(ray)
    lines = file.read_text().splitlines(keepends=True) if file.exists() else []
    return [line for text in lines if text.endswith("\n") and having in (line := json.loads(text))]


def history(folder):
    return json.loads(Path(folder, "deep", "history").read_text())


def result(name="result.json"):
    return json.loads(Path(name).read_text())


def workers():
    return [run for run in lw.runs() if run["kind"] == "worker"]


def score(x, epoch):
    return (1 - (x - 0.3) ** 2) * (1 - 0.5 / epoch)
