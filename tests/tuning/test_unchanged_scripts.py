"""Scripts that know nothing of leanwatt, and that their user may not change."""

import re

import pytest

from tests.command import leanwatt_json
from tests.tuning.scripts import refusal, script, traces, tune

GRID = ["--algorithm", "grid"]
COUNT = ["--", "sh", "-c", 'echo "$#"', "sh"]


@pytest.mark.parametrize(("written", "others"), [([], 0), (["{fast}"], 0), (["-v", "{fast}"], 1)])
def test_a_switch_is_tried_with_and_without(written, others):
    result = leanwatt_json("tune", *GRID, "--param", "fast=--fast,", *COUNT, *written)
    scores = {trial["params"]["fast"]: trial["value"] for trial in result["trials"]}
    assert scores == {"--fast": others + 1, "": others}
    assert leanwatt_json("report")["sections"][0]["type"] == "study"


def test_an_inactive_switch_leaves_the_flag_before_it():
    space = ["--param", "n=1,2", "--param", "fast=--fast, if n=1"]
    result = leanwatt_json("tune", *GRID, *space, *COUNT, "{n}", "-v", "{fast}")
    assert sorted(trial["value"] for trial in result["trials"]) == [2, 2, 3]


@pytest.mark.parametrize("values", ["a,b,", "-1,", ",", "--fast,,"])
def test_a_stray_comma_is_no_switch(values):
    assert "has an empty value" in refusal("--param", f"y={values}", *script())


@pytest.mark.parametrize(
    "line",
    [
        "Epoch {e}/3  loss: 0.5  acc: 0.99  val_loss: 0.7  val_acc: {score:.4f}",
        "INFO epoch {e}: train accuracy=0.99, validation accuracy={score:.4f}, took 1.5 s",
        "[{e}] lr 0.1 | Val F1 {score:.4f}%",
    ],
)
def test_one_unread_trial_ends_the_study_with_a_parse_that_works(line):
    body = (
        f"trace()\nfor e in 1, 2, 3: print({line!r}.format(e=e, score=score(e)), file=sys.stderr)"
    )
    message = refusal("--name", "s", "--trials", 9, *script(body))
    assert len(traces()) == 1
    expression = re.search(r"give --parse '(.*)'", message)[1]
    top = tune(
        "--name", "s", "--trials", 1, "--start", "x=0.3", "--parse", expression, *script(body)
    )["top"]
    assert (top["epochs"], top["value"]) == (3, 0.8333)


@pytest.mark.parametrize("between", [" - val_", "\\nvalidation ", " eval/"])
def test_a_parse_that_mixes_training_and_validation_up_is_refused(between):
    command = script(f"for e in 1, 2: print('acc: 0.99{between}acc: 0.5')")
    assert "matches both 'acc: 0.99' and" in refusal("--parse", r"acc: (\S+)", *command)
    assert tune("--trials", 1, "--parse", r"^acc: (\S+)", *command)["top"]["value"] == 0.99
