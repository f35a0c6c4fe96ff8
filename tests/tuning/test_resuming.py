"""Interrupting a study, and going on with it."""

import signal
from pathlib import Path

import pytest

from tests.command import leanwatt
from tests.tuning.scripts import (
    CHECKPOINT_FLAGS,
    CHECKPOINTED,
    X,
    refusal,
    running,
    script,
    state_of,
    traces,
    tune,
    wait_until,
)

STUDY = ["--trials", 9, "--max-epochs", 9, "--algorithm", "asha"]
# While the file `hold` exists, the fifth trial waits before its first epoch.
HOLD = """
if args["trial"] == "4" and os.path.exists("hold"):
    trace(held=True)
    time.sleep(600)
"""
FROZEN = "for epoch in range(1, 10): train(epoch); time.sleep(0.03)"


def held_command(body=FROZEN, *flags):
    Path("hold").touch()
    return script(HOLD + body, "--trial", "{trial}", *flags)


def is_held():
    return any("held" in trace for trace in traces())


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("body", [[FROZEN], [CHECKPOINTED, *CHECKPOINT_FLAGS]])
def test_an_interrupted_study_leaves_no_process_and_resumes(how, body):
    command = held_command(*body)
    with running(*STUDY, *command) as study:
        wait_until(is_held)
        if len(body) == 1:
            assert "T" in {state_of(trace["pid"]) for trace in traces()}
        study.send_signal(how)
        output = study.communicate()[0]
    if how != signal.SIGKILL:
        assert study.returncode == 130
        assert "the same command resumes it" in output
    wait_until(lambda: not any(state_of(trace["pid"]) for trace in traces()))

    before = [trace for trace in traces() if "epoch" in trace]
    Path("hold").unlink()
    result = tune(*STUDY, *command)
    epochs = {trial["params"]["x"]: trial["epochs"] for trial in result["trials"]}
    assert len(epochs) == 9
    assert all(epochs[trace["x"]] >= trace["epoch"] for trace in before)
    assert result["energy_wh"] >= sum(trial["energy_wh"] for trial in result["trials"])
    if len(body) > 1:
        trained = [(trace["x"], trace["epoch"]) for trace in traces() if "epoch" in trace]
        assert len(trained) == len(set(trained))


def test_a_second_process_is_refused():
    command = held_command()
    with running(*STUDY, "--name", "s", *command):
        wait_until(is_held)
        assert "already running" in refusal(*STUDY, "--name", "s", *command)


def test_a_larger_budget_goes_on_and_counts_what_was_spent():
    first = tune("--name", "s", "--trials", 3, *script())
    same = tune("--name", "s", "--trials", 3, *script())
    assert same["trials"] == first["trials"]
    more = tune("--name", "s", "--trials", 5, "--workers", 2, *script())
    assert [t["params"] for t in more["trials"][:3]] == [t["params"] for t in first["trials"]]
    assert len(more["trials"]) == 5
    assert more["energy_wh"] > first["energy_wh"]
    assert more["cpu_seconds"] > first["cpu_seconds"]


@pytest.mark.parametrize(
    ("options", "flags", "difference"),
    [
        (["--param", "y=1,2"], [], "space y was not given, and is now y=1,2"),
        (["--metric", "accuracy"], [], "metric was not given, and is now accuracy"),
        (["--goal", "red"], [], "goal was lean, and is now red"),
        (["--seed", 5], [], "seed was 0, and is now 5"),
        ([], ["--data", "other"], "train.py --data other"),
    ],
)
def test_a_changed_study_is_refused(options, flags, difference):
    tune("--name", "s", "--trials", 1, *script("train(1)"))
    assert difference in refusal("--name", "s", *options, *script("train(1)", *flags))


def test_an_unnamed_study_that_ended_is_run_anew():
    command = script("train(1)")
    assert tune("--trials", 1, *command)["name"] != tune("--trials", 1, *command)["name"]
    assert len(traces()) == 2


@pytest.mark.parametrize("algorithm", ["auto", "asha", "hyperband"])
@pytest.mark.parametrize("lost", ["json", "summary"])
def test_a_study_whose_results_were_lost_shows_them_without_training_again(algorithm, lost):
    study = ["--trials", 6, "--max-epochs", 9, "--algorithm", algorithm, *script()]
    with Path("/dev/full").open("w") as full:
        flags, output = (["--json", full.name], {}) if lost == "json" else ([], {"stdout": full})
        with running(*flags, *study, **output) as first:
            first.communicate()
    assert first.returncode == 1
    trained = traces()
    assert len(tune(*study)["trials"]) == 6
    assert traces() == trained


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_repeats_that_have_ended_are_not_run_again(how):
    Path("hold").touch()
    body = """
    if os.path.exists("hold") and len(open("trace.jsonl").readlines()) == 3:
        trace(held=True)
        time.sleep(600)
    train(1)
    """
    Path("trace.jsonl").touch()
    study = ["--repeats", 2, "--trials", 2, "--algorithm", "random", *script(body)]
    with running(*study) as first:
        wait_until(is_held)
        first.send_signal(how)
        first.communicate()
    Path("hold").unlink()
    resumed = tune(*study)["repeats"]
    assert len([trace for trace in traces() if "epoch" in trace]) == 4
    again = tune(*study)["repeats"]
    assert not {one["name"] for one in resumed} & {one["name"] for one in again}


def test_a_name_stays_text():
    name = "../../'; drop table runs; --"
    assert tune("--name", name, "--trials", 1, *script("train(1)"))["name"] == name
    assert len(list(Path(".leanwatt/studies").iterdir())) == 1
    again = leanwatt("tune", *X, "--name", name, "--trials", 2, *script("train(1)"))
    assert "Resuming" in again.stderr
