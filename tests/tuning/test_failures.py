"""Trials that go wrong, and studies that are asked for wrongly."""

import pytest

from tests.command import leanwatt
from tests.tuning.scripts import refusal, script, state_of, traces, tune


@pytest.mark.parametrize(
    "fault",
    [
        "raise RuntimeError",
        "os.kill(os.getpid(), 9)",
        "print('leanwatt: epoch=2 accuracy=nan'); time.sleep(600)",
        "print('leanwatt: epoch=2 accuracy=inf')",
        "time.sleep(600)",
    ],
)
def test_a_faulty_trial_fails_alone(fault):
    body = f"train(1)\nif args['kind'] == 'bad': {fault}\nelse: train(2)"
    options = ["--trial-timeout", "2s"] if fault == "time.sleep(600)" else []
    starts = ["--start", "kind=bad,x=0.3", "--start", "kind=good,x=0.9", "--trials", 2]
    result = tune(
        "--param", "kind=good,bad", "--algorithm", "random", *starts, *options, *script(body)
    )
    assert [trial["state"] for trial in result["trials"]] == ["failed", "done"]
    assert result["top"]["params"] == {"x": 0.9, "kind": "good"}
    assert result["trials"][0]["energy_wh"] > 0
    assert not any(state_of(trace["pid"]) for trace in traces())


def test_if_the_first_trials_all_fail_their_error_is_shown():
    message = refusal("--trials", 50, *script("trace(); import no_such_module"), status=1)
    assert "No module named 'no_such_module'" in message
    assert len(traces()) == 5


def test_a_mended_command_takes_over_a_study_that_only_failed():
    refusal("--name", "s", *script("raise RuntimeError", "--typo", "1"), status=1)
    result = tune("--name", "s", "--trials", 2, *script())
    assert "failed" not in {trial["state"] for trial in result["trials"]}


@pytest.mark.parametrize(
    ("body", "options", "cause"),
    [
        ("print('hello')", [], "printed no score"),
        ("train(1)", ["--metric", "f1"], "reported accuracy, but never the --metric f1"),
        ("print('hello')", ["--parse", r"f1: (\S+)"], "no line that matches --parse"),
    ],
)
def test_a_silent_trial_is_explained(body, options, cause):
    assert cause in refusal("--trials", 1, *options, *script(body), status=1)


def test_what_a_trial_leaves_running_is_ended():
    body = """
        if os.fork() == 0:
            os.setsid(); trace(); time.sleep(600)
        while not os.path.exists("trace.jsonl") or not os.path.getsize("trace.jsonl"):
            time.sleep(0.01)
        train(1)
    """
    tune("--trials", 1, *script(body))
    assert [state_of(trace["pid"]) for trace in traces()] == [None, None]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--param", "lr=log:0:1"], "lr"),
        (["--param", "x=a,b"], "x"),
        (["--param", "until=1,2"], "another name"),
        (["--budget", "50"], "50"),
        (["--budget", "-5Wh"], "-5Wh"),
        (["--algorithm", "tpe"], "hyperband"),
        (["--workers", 0], "--workers 0"),
        (["--repeats", 10**6], "--repeats"),
        (["--parse", "(unclosed"], "(unclosed"),
        (["--parse", "no group"], "0 groups"),
        (["--minimize", "--maximize"], "only one"),
        (["--start", "x=7"], "7"),
        (["--memory-cap", -1], "gigabytes"),
        (["--out", "model"], "--model"),
    ],
)
def test_a_mistake_is_named_before_any_trial_starts(options, cause):
    assert cause in refusal(*options, *script())
    assert not traces()


def test_a_misspelt_placeholder_is_refused():
    assert "{lr}" in refusal(*script("train(1)", "--lr", "{lr}"))


def test_a_missing_program_is_named():
    assert "'no-such-program' could not be started" in refusal("--", "no-such-program")


def test_a_study_needs_a_command_and_a_parameter():
    assert "after --" in refusal()
    assert "--param" in leanwatt("tune", *script(), status=2).stderr
