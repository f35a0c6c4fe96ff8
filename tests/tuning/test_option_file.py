"""A study from a TOML file."""

import json
from pathlib import Path

import pytest

from tests.command import leanwatt, leanwatt_json
from tests.tuning.scripts import script

FLAGS = ["--param", "x=float:0:1", "--param", "opt=adam,sgd", "--trials", 3, "--max-epochs", 2]
FLAGS += ["--algorithm", "random", "--minimize", "--start", "x=0.25,opt=sgd"]
FILE = """
trials = 3
max-epochs = 2
algorithm = "random"
minimize = true
start = [{ x = 0.25, opt = "sgd" }]
command = COMMAND

[params]
x = "float:0:1"
opt = ["adam", "sgd"]
"""


def write(text=FILE):
    command = script("train(1); train(2)")
    Path("study.toml").write_bytes(text.replace("COMMAND", json.dumps(command[1:])).encode())
    return command


def searched(*arguments):
    result = leanwatt_json("tune", *arguments)
    return result["top"]["params"], [(t["params"], t["value"]) for t in result["trials"]]


@pytest.mark.parametrize(
    "text",
    [
        FILE,
        "\ufeff" + FILE.replace("\n", "\r\n"),
        FILE.replace("max-epochs", "Max_Epochs").replace("[params]", "[param]"),
        FILE.replace("COMMAND", "\"python -S 'train.py'\""),
        FILE.partition("[params]")[0] + 'param = ["x=float:0:1", "opt=adam,sgd"]',
    ],
)
def test_a_file_gives_what_the_flags_give(text):
    command = write(text)
    assert searched("study.toml") == searched(*FLAGS, *command)


def test_flags_win_over_the_file():
    write()
    trials = searched(
        "study.toml", "--trials", 2, "--param", "x=0.25,0.75", "--start", "opt=adam,x=0.75"
    )[1]
    assert len(trials) == 2
    assert {params["x"] for params, _ in trials} <= {0.25, 0.75}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nbudgit = '1Wh'", "line 2: 'budgit' is no option"),
        ("trials = ", "study.toml, line 1"),
        ("[budget]\namount = 3", "budget takes text"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(text, cause):
    write(text)
    assert cause in leanwatt("tune", "study.toml", status=2).stderr


def test_a_missing_file_is_named():
    assert "absent.toml" in leanwatt("tune", "absent.toml", status=2).stderr


def test_the_example_runs(monkeypatch, tmp_path):
    monkeypatch.chdir(Path(__file__).parents[2])
    options = ["--dir", tmp_path, "--trials", 1, "--max-epochs", 2, "--algorithm", "random"]
    start = "lr=0.003,l2=0.0001,units=64,layers=1,batch-size=64,optimizer=adam"
    top = leanwatt_json("tune", "examples/digits.toml", *options, "--start", start)["top"]
    assert top["value"] > 0.85
