"""kill -9 at 56 moments of `run` and `tune`. test_killing_models.py has 44 more."""

import contextlib
import itertools
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from tests.command import leanwatt, leanwatt_json
from tests.faults.rig import ENCODER, drafts, lines, stored
from tests.measure import helpers
from tests.modelling.samples import table
from tests.tuning.scripts import CHECKPOINT_FLAGS, CHECKPOINTED, NINE_EPOCHS, X, score, script

# It would never end, and neither would a daemon that it has started.
SPANS = """
    os.system("setsid env -i FAMILY=$FAMILY sleep 1000 &")
    print("started", flush=True)
    import leanwatt as lw
    while True:
        with lw.meter(os.urandom(8).hex()) as span:
            burn(0.002)
        lw.flush()
        print(span.name, flush=True)
"""

FUNCTION = """
    import json, leanwatt as lw
    from pathlib import Path
    def train(trial):
        x = trial.params["x"]
        for epoch in range(trial.start + 1, 10):
            burn(0.002)
            (trial.checkpoint / "state").write_text(str(epoch))
            print(epoch, flush=True)
            yield (1 - (x - 0.3) ** 2) * (1 - 0.5 / epoch)
    result = lw.tune(train, {"x": lw.Float(0, 1)}, name=sys.argv[1], max_epochs=9, trials=9)
    trials = [trial._asdict() for trial in result.trials]
    Path("result.json").write_text(json.dumps({"trials": trials}))
"""


def test_run(killer):
    while killer.kills < 26:
        if killer.kills % 4 == 0:
            shutil.rmtree(".leanwatt", ignore_errors=True)
        steps = killer.chance.choice([0, 0, 1, killer.chance.randrange(2, 30)])
        command = ["leanwatt", "run", "--", *helpers.script(SPANS)]
        assert killer.run(*command, steps=steps, then=0 if steps else 0.002)
        leanwatt("run", "--name", "next", "true")
        states = {run["name"]: run["state"] for run in leanwatt_json("runs")}
        assert {states[name] for name in [*lines()[1:], "next"]} == {"done"}
        assert "running" not in states.values()
        assert not steps or "interrupted" in states.values()


def read_results():
    """They may be there even if the job was killed, just before its exit."""
    with contextlib.suppress(FileNotFoundError, json.JSONDecodeError):
        return json.loads(Path("result.json").read_text())


def finish_despite_kills(killer, count, command, longest, **how):
    """Yields the trials of one study after another, until there have been `count` kills."""
    for name in itertools.count():
        events = []
        while killer.kills < count:
            was_killed = killer.run(*command(name), steps=killer.chance.randrange(longest), **how)
            assert stored("events ORDER BY rowid")[: len(events)] == events
            events = stored("events ORDER BY rowid")
            if results := read_results():
                break
            assert was_killed, "it ended well, but wrote no results"
        else:
            assert not killer.run(*command(name), steps=10**9, then=0)
            results = read_results()
        trials = results["trials"]
        for event in events:
            assert event["kind"] != "tell" or trials[event["trial"]]["epochs"] >= event["epoch"]
        assert "failed" not in {trial["state"] for trial in trials}
        yield trials
        if killer.kills == count:
            return
        shutil.rmtree(".leanwatt")
        Path("result.json").unlink()


def assert_scores_are_true(trials):
    assert len(trials) == 9
    assert max(trial["epochs"] for trial in trials) == 9
    for trial in trials:
        assert trial["value"] == pytest.approx(score(trial["params"]["x"], trial["epochs"]))


@pytest.mark.parametrize(
    ("search", "body"),
    [
        (["--algorithm", "asha"], [NINE_EPOCHS]),
        (["--algorithm", "auto", "--workers", 2], [CHECKPOINTED, *CHECKPOINT_FLAGS]),
        (
            ["--algorithm", "pbt", "--population", 4, "--min-epochs", 3],
            [CHECKPOINTED, *CHECKPOINT_FLAGS],
        ),
    ],
    ids=["frozen", "checkpointed", "pbt"],
)
def test_tune(killer, search, body):
    study = ["leanwatt", "tune", *X, "--trials", 9, "--max-epochs", 9, "--json", "result.json"]
    command = [*study, *search, *script(*body)]
    traced = {"progress": lambda: len(lines("trace.jsonl")), "then": 0.001}
    for trials in finish_despite_kills(killer, 7, lambda _: command, 12, **traced):
        if "pbt" in search:
            assert max(trial["epochs"] for trial in trials) == 9
        else:
            assert_scores_are_true(trials)


def test_tune_in_python(killer):
    def command(name):
        return [*helpers.script(FUNCTION), name]

    for trials in finish_despite_kills(killer, 5, command, 15, then=0.003):
        assert_scores_are_true(trials)


def heavy_members(family):
    found = set()
    for pid in family.members():
        with contextlib.suppress(OSError):
            if Path(f"/proc/{pid}/comm").read_text() == "leanwatt-models\n":
                found.add(pid)
    return found


def test_tune_of_a_built_in_model(killer):
    model = ["--model", ENCODER, "--data", table(), "--out", "model", "--algorithm", "random"]
    command = ["leanwatt", "tune", *model, "--trials", 2, "--max-epochs", 2, "--name", "study"]
    seen = set()

    def started():
        seen.update(heavy_members(killer.family))
        return len(seen)

    # In the check of the data, in each trial, and while the pick is saved.
    for steps in itertools.cycle((1, 2, 3, 3)):
        killer.run(*command, steps=steps, then=0, progress=started, every=0.05)
        if killer.kills == 4:
            break
    study = leanwatt_json(*command[1:])
    assert [trial["state"] for trial in study["trials"]] == ["done", "done"]
    assert "co2_eq_emissions" in Path("model/README.md").read_text()
    assert not drafts()


def test_a_tuner_takes_the_heavy_half_along(family):
    with subprocess.Popen(["leanwatt", "tune", "--model", "bilstm", "--data", table()]) as tuner:
        os.kill(helpers.eventually(lambda: heavy_members(family)).pop(), signal.SIGSTOP)
        tuner.kill()
    family.await_end()
