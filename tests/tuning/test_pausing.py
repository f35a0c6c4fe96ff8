"""The three ways in which a command's trials wait: frozen, on a checkpoint, or not at all."""

import json
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from tests.command import leanwatt, leanwatt_json
from tests.tuning.scripts import (
    CHECKPOINT_FLAGS,
    CHECKPOINTED,
    X,
    refusal,
    script,
    state_of,
    traces,
    tune,
)

STUDY = ["--trials", 9, "--max-epochs", 9, "--name", "s"]
SLOW = "for epoch in range(1, 10): train(epoch, 0.01); time.sleep(0.02)"


def by_trial(field):
    grouped = defaultdict(list)
    for trace in traces():
        grouped[trace["x"]].append(trace[field])
    return list(grouped.values())


def paused_and_resumed():
    order = [trace["x"] for trace in traces()]
    turns = [x for i, x in enumerate(order) if i == 0 or x != order[i - 1]]
    return len(turns) > len(set(turns))


@pytest.mark.parametrize("algorithm", ["auto", "asha"])
def test_a_frozen_trial_goes_on_in_the_same_process(algorithm):
    result = tune(*STUDY, "--algorithm", algorithm, *script(SLOW))
    assert paused_and_resumed()
    assert all(len(set(pids)) == 1 for pids in by_trial("pid"))
    assert min(trial["epochs"] for trial in result["trials"]) < 9
    assert not any(state_of(trace["pid"]) for trace in traces())


@pytest.mark.parametrize("algorithm", ["auto", "hyperband"])
def test_a_checkpointed_trial_trains_each_epoch_once(algorithm):
    # `auto` may never pause a trial whose epochs cost less than a start.
    dear = CHECKPOINTED.replace("train(epoch)", "train(epoch, 0.05)")
    result = tune(*STUDY, "--algorithm", algorithm, *script(dear, *CHECKPOINT_FLAGS))
    assert all(epochs == list(range(1, len(epochs) + 1)) for epochs in by_trial("epoch"))
    assert any(len(set(pids)) > 1 for pids in by_trial("pid"))
    best = result["best"]
    history = json.loads((Path(best["checkpoint"]) / "state").read_text())
    assert set(history) == {best["params"]["x"]}


def test_old_checkpoints_are_collected_and_the_best_is_kept():
    command = script(CHECKPOINTED, *CHECKPOINT_FLAGS)
    result = tune("--trials", 20, "--max-epochs", 3, "--name", "s", "--goal", "red", *command)
    kept = {int(path.name) for path in Path(".leanwatt/studies/s/checkpoints").iterdir()}
    assert result["best"]["trial"] in kept
    assert len(kept) <= 6


def test_pbt_hands_over_weights_and_parameters_together():
    options = ["--algorithm", "pbt", "--population", 5, "--max-epochs", 5, "--goal", "red"]
    best = tune(
        *options, "--budget", "1kWh", "--trials", 12, *script(CHECKPOINTED, *CHECKPOINT_FLAGS)
    )["best"]
    history = json.loads((Path(best["checkpoint"]) / "state").read_text())
    for epoch, x in enumerate(history):
        stage = [stage for stage in best["schedule"] if stage["after_epoch"] <= epoch][-1]
        assert x == stage["params"]["x"]


def test_pbt_needs_a_checkpoint():
    assert "{checkpoint}" in refusal("--algorithm", "pbt", "--max-epochs", 5, *script())


def test_over_the_memory_cap_the_search_only_stops_trials():
    done = leanwatt("tune", *X, *STUDY, "--memory-cap", 0.0001, *script(SLOW))
    assert "cannot wait frozen" in done.stderr
    order = [trace["pid"] for trace in traces()]
    assert order == sorted(order, key=order.index)  # no process came back after another's turn
    assert min(map(len, by_trial("epoch"))) < 9


def test_a_client_of_remote_work_is_not_left_frozen_and_is_asked_to_end():
    body = "import signal; signal.signal(15, lambda *_: (trace(asked=True), os._exit(1)))\n" + SLOW
    Path("docker").symlink_to(sys.executable)
    done = leanwatt("tune", *X, *STUDY, "--", "./docker", *script(body)[2:])
    assert "only the client is metered" in done.stdout
    assert "cannot pause" in done.stderr
    ends = {trace["pid"]: trace for trace in traces()}.values()
    assert {end.get("epoch", "asked") for end in ends} == {9, "asked"}


def test_a_trial_that_meters_itself_is_part_of_the_study_and_freezes_safely():
    body = f"import leanwatt as lw\nwith lw.meter('inner'):\n  {SLOW}"
    tune("--trials", 3, "--max-epochs", 9, "--algorithm", "asha", *script(body))
    study, *spans = leanwatt_json("runs")
    assert [span["parent"] for span in spans] == [study["id"]] * 3


def test_a_command_that_saves_nothing_is_not_taken_to_resume():
    body = 'for epoch in range(1, int(args["until"]) + 1): train(epoch)'
    done = leanwatt("tune", *X, *STUDY, "--algorithm", "asha", *script(body, *CHECKPOINT_FLAGS))
    assert "saves nothing in {checkpoint}" in done.stderr
    assert max(trace["epoch"] for trace in traces()) == 9


def test_a_clean_exit_before_until_is_done():
    body = "train(1); train(2)"
    options = ["--trials", 2, "--max-epochs", 9, "--algorithm", "random"]
    result = tune(*options, *script(body, *CHECKPOINT_FLAGS))
    assert [(trial["state"], trial["epochs"]) for trial in result["trials"]] == [("done", 2)] * 2


def test_a_trial_may_save_its_model_after_the_last_report():
    body = "train(1); train(2); time.sleep(0.2); trace(saved=True)"
    tune("--trials", 1, "--max-epochs", 2, "--algorithm", "random", *script(body))
    assert traces()[-1]["saved"]
