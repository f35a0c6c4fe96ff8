"""lw.tune on Python functions."""

import json
import math
import random
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import leanwatt as lw
from tests.reporting import studies
from tests.tuning.scripts import score

SPACE = {"x": lw.Float(0, 1)}


def curve(trial):
    for epoch in range(1, 10**6):
        yield score(trial.params["x"], epoch)


def saving(trial):
    """Its weights are the x of every epoch so far."""
    file = trial.checkpoint / "weights"
    weights = json.loads(file.read_text()) if trial.start else []
    assert len(weights) == trial.start
    while True:
        weights.append(trial.params["x"])
        file.write_text(json.dumps(weights))
        yield sum(score(x, 2) for x in weights)


def test_a_plain_function():
    result = lw.tune(lambda trial: score(trial.params["x"], 1), SPACE, trials=30, goal="red")
    assert result.best.params["x"] == pytest.approx(0.3, abs=0.1)
    assert [trial.state for trial in result.trials] == ["done"] * 30
    assert result.energy_wh > 0
    assert result.co2e_g > 0


@pytest.mark.parametrize("algorithm", ["auto", "asha", "hyperband", "bohb", "random"])
def test_a_generator_is_trained_to_the_last_epoch_and_no_further(algorithm):
    result = lw.tune(curve, SPACE, max_epochs=9, trials=20, algorithm=algorithm)
    assert result.top.epochs == 9
    for trial in result.trials:
        assert trial.value == score(trial.params["x"], trial.epochs)


def test_the_users_own_objects_come_back():
    space = {"f": lw.Choice([math.sin, math.cos]), "shape": lw.Choice([(1, 2), None])}
    result = lw.tune(lambda trial: trial.params["f"](0), space, algorithm="grid", goal="red")
    assert result.best.params["f"] is math.cos
    assert {trial.params["shape"] for trial in result.trials} == {(1, 2), None}


def test_a_paused_trial_ends_where_an_uninterrupted_one_does():
    torch = pytest.importorskip("torch")
    turns = []

    def train(trial):
        weight = torch.nn.Parameter(torch.randn(4))
        optimizer = torch.optim.SGD([weight], lr=trial.params["x"] / 4, momentum=0.5)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, trial.max_epochs)
        while True:
            turns.append(trial.number)
            optimizer.zero_grad()
            noise = torch.rand(4) + np.random.rand() + random.random()
            (weight - noise / 100).square().sum().backward()
            optimizer.step()
            schedule.step()
            yield -weight.detach().square().sum()

    paused = lw.tune(train, SPACE, max_epochs=9, trials=12, algorithm="hyperband").top
    own = [i for i, number in enumerate(turns) if number == paused.trial]
    assert own[-1] - own[0] >= len(own)
    for seed in (random.seed, np.random.seed, torch.manual_seed):
        seed(paused.seed)
    alone = train(type("Trial", (), {"params": paused.params, "max_epochs": 9, "number": -1}))
    assert [next(alone) for _ in range(paused.epochs)][-1].item() == paused.value


def test_the_callers_random_state_is_left_alone():
    before = random.getstate(), np.random.get_state()[1].tolist()
    lw.tune(lambda trial: random.random() + np.random.rand(), SPACE, trials=3)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_paused_generators_are_bounded_in_memory_and_all_closed():
    live = set()
    most = 0

    def train(trial):
        nonlocal most
        ballast = np.ones(5_000_000)
        live.add(trial.number)
        most = max(most, len(live))
        try:
            for value in curve(trial):
                yield value * ballast[0]
        finally:
            live.remove(trial.number)

    result = lw.tune(train, SPACE, max_epochs=9, trials=27, algorithm="asha", memory_cap=0.1)
    assert most <= 6
    assert not live
    assert result.top.value == score(result.top.params["x"], 9)


def test_pbt_goes_through_checkpoints():
    options = {"algorithm": "pbt", "population": 5, "goal": "red"}
    result = lw.tune(saving, SPACE, max_epochs=12, **options)
    weights = json.loads((Path(result.best.checkpoint) / "weights").read_text())
    assert len(result.trials) > 5
    assert len(weights) == 12
    for epoch, x in enumerate(weights):
        stage = [stage for stage in result.best.schedule if stage["after_epoch"] <= epoch][-1]
        assert x == stage["params"]["x"]


def test_pbt_says_when_nothing_was_saved():
    with pytest.raises(ValueError, match="saved nothing"):
        lw.tune(curve, SPACE, max_epochs=9, algorithm="pbt")


@pytest.mark.parametrize("limit", [{"trials": 20}, {"trials": 6}, {"budget": "0.05J"}])
def test_a_study_that_has_ended_trains_no_more(limit):
    trained = []

    def train(trial):
        chance = random.Random(trial.seed)
        for epoch in range(1, 28):
            trained.append(sum(range(10_000)))
            yield (1 - (trial.params["x"] - 0.3) ** 2) * (1 - 0.5 / epoch) + chance.gauss(0, 0.02)

    for seed in range(12):
        options = {"name": f"s{seed}", "seed": seed, "max_epochs": 27, "verbose": False, **limit}
        first = lw.tune(train, {"x": lw.Float(0, 1)}, **options)
        trained.clear()
        again = lw.tune(train, {"x": lw.Float(0, 1)}, **options)
        assert not trained
        assert (again.ended, again.best, again.trials) == (first.ended, first.best, first.trials)


def test_an_interrupted_study_resumes_from_its_checkpoints():
    trained = []

    def train(trial):
        for epoch, value in enumerate(saving(trial), trial.start + 1):
            trained.append((trial.number, epoch))
            yield value
            if len(trained) == 10 and not Path("interrupted").exists():
                Path("interrupted").touch()
                raise KeyboardInterrupt

    options = {"name": "s", "max_epochs": 4, "trials": 4, "algorithm": "random"}
    with pytest.raises(lw.Interrupted) as interruption:
        lw.tune(train, SPACE, **options)
    result = lw.tune(train, SPACE, **options)
    assert trained == [(number, epoch) for number in range(4) for epoch in range(1, 5)]
    assert result.energy_wh > interruption.value.result.energy_wh > 0
    with pytest.raises(ValueError, match="seed was 0"):
        lw.tune(train, SPACE, seed=1, **options)


@pytest.mark.parametrize("fault", [lambda: 1 / 0, lambda: math.nan, lambda: None, lambda: "0.9"])
def test_a_faulty_trial_fails_alone(fault, capsys):
    result = lw.tune(lambda trial: fault() if trial.number == 1 else 1.0, SPACE, trials=3)
    assert [trial.state for trial in result.trials] == ["done", "failed", "done"]
    assert "Trial 1" in capsys.readouterr().err


def test_if_all_fail_the_first_error_is_raised():
    with pytest.raises(KeyError, match="typo"):
        lw.tune(lambda trial: trial.params["typo"], SPACE, trials=50)


def test_an_endless_generator_needs_max_epochs():
    with pytest.raises(ValueError, match="max_epochs"):
        lw.tune(curve, SPACE, trials=1, algorithm="random")


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"budget": "50"}, "50"), ({"workers": 2}, "workers"), ({"max_epoch": 3}, "max_epoch")],
)
def test_a_mistake_is_named(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        lw.tune(curve, SPACE, **options)


def test_an_energy_budget_is_kept():
    def train(trial):
        for value in curve(trial):
            end = time.process_time() + 0.005
            while time.process_time() < end:
                pass
            yield value

    budget = 5 * lw.tune(train, SPACE, max_epochs=20, trials=1, algorithm="random").energy_wh
    result = lw.tune(train, SPACE, max_epochs=20, budget=f"{budget}Wh")
    assert result.ended == "budget"
    assert result.energy_wh == pytest.approx(budget, rel=0.2)


def test_results_convert_to_a_dataframe():
    result = lw.tune(curve, SPACE, max_epochs=3, trials=4)
    frame = result.to_dataframe()
    assert list(frame.columns) == ["state", "epochs", "value", "energy_wh", "params_x"]
    assert frame["value"].idxmax() == result.top.trial
    assert frame["params_x"][result.top.trial] == result.top.params["x"]


def test_the_pareto_front_rises_in_both_score_and_energy():
    front = lw.tune(curve, SPACE, max_epochs=9, trials=12).pareto
    for field in ("value", "energy_wh"):
        values = [getattr(outcome, field) for outcome in front]
        assert values == sorted(set(values))


def test_it_runs_off_the_main_thread_and_beside_a_reader_of_the_ledger():
    def train(trial):
        for ledger in Path(".leanwatt").glob("*.sqlite"):
            reader = sqlite3.connect(ledger)
            reader.execute("select count(*) from sqlite_master").fetchall()
            reader.close()
        return trial.params["x"]

    with ThreadPoolExecutor() as pool:
        pool.submit(lw.tune, train, SPACE, name="s", trials=5).result()
    assert len(lw.tune(train, SPACE, name="s", trials=5).trials) == 5


def test_it_needs_no_source_file_and_writes_to_sys_stderr_as_a_notebook_does():
    cell = """
import io, sys, leanwatt as lw
sys.stderr = io.StringIO()
result = lw.tune(lambda trial: trial.params["x"], {"x": lw.Choice([1, 2])})
print(result.top.params, "No budget" in sys.stderr.getvalue())
"""
    done = subprocess.run([sys.executable, "-c", cell], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("{'x': 2} True\n", "")


def test_a_study_that_runs_out_of_trials_is_never_taken_for_interrupted():
    def flaky(trial):
        for epoch, value in enumerate(studies.train(trial)):
            yield float("nan") if trial.number % 5 == 4 and epoch == 1 else value

    for seed in range(40):
        try:
            assert studies.study(f"s{seed}", flaky, algorithm="auto", seed=seed).ended == "trials"
        except lw.Interrupted:
            pytest.fail(f"seed {seed} ended as interrupted")
