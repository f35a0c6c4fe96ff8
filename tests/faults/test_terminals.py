"""A disowned job whose terminal has closed, as when an ssh connection drops."""

import json
import os
import pty
import subprocess
from pathlib import Path

from tests.modelling.samples import QUICK, read_csv, table
from tests.tuning.scripts import X, script, traces, tune


def without_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    os.close(ours)
    with os.fdopen(theirs, "wb") as closed:
        command = ["leanwatt", *map(str, arguments)]
        return subprocess.run(command, stdout=closed, stderr=closed).returncode


def test_a_model_is_trained_and_applied():
    assert without_a_terminal("train", table(), *QUICK, "--json", "trained.json") == 0
    assert len(json.loads(Path("trained.json").read_text())["history"]) == 3
    assert without_a_terminal("predict", "model", "reviews.csv", "--out", "out.csv") == 0
    assert len(read_csv("out.csv")) == 150


def test_a_study_runs_to_its_end_and_the_same_command_shows_it():
    study = ["--trials", 3, *script()]
    assert without_a_terminal("tune", *X, "--json", "result.json", *study) == 1
    trained = traces()
    trials = json.loads(Path("result.json").read_text())["trials"]
    assert len(trials) == 3
    assert tune(*study)["trials"] == trials
    assert traces() == trained
