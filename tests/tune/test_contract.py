"""What every algorithm promises."""

import math
import random
import statistics

import pytest

import leanwatt as lw
from tests.tune.rig import ALGORITHMS, SPACE, accuracy, drive, run

pytestmark = pytest.mark.parametrize("algorithm", ALGORITHMS)

SMALL = {"a": lw.Int(1, 3), "b": lw.Choice(["x", "y"]), "c": lw.Int(0, 1, when={"b": "y"})}


def trace(jobs):
    return [(job.trial, job.params, job.start, job.until, job.parent) for job in jobs]


def test_one_seed_governs_everything(algorithm):
    first, again, other = (run(algorithm=algorithm, trials=30, seed=s)[1] for s in (1, 1, 2))
    assert trace(first) == trace(again)
    assert (trace(first) == trace(other)) == (algorithm == "grid")


def test_values_lie_in_the_space(algorithm):
    for job in run(algorithm=algorithm, trials=60, max_epochs=27)[1]:
        assert 1e-4 <= job.params["lr"] <= 1
        assert job.params["width"] in range(1, 17)
        allowed = (0, 0.3, 0.6, 0.9) if job.params["opt"] == "sgd" else (None,)
        assert job.params.get("momentum") in allowed
        assert job.until <= 27


@pytest.mark.parametrize("pausing", ["free", "restart", "never"])
@pytest.mark.parametrize("workers", [1, 4])
def test_a_budget_is_overshot_by_little(algorithm, pausing, workers):
    study, _ = run(algorithm=algorithm, budget="500J", pausing=pausing, workers=workers, startup=3)
    dearest_job = 9 * 16 + 3
    assert study.end == "budget"
    assert 500 <= study.joules <= 500 + (workers - 1) * dearest_job + dearest_job
    assert study.joules == pytest.approx(sum(trial.joules for trial in study.trials))


def test_equal_epochs_overshoot_the_budget_by_less_than_one(algorithm):
    study, _ = run(cost=lambda _: 2, algorithm=algorithm, budget="301J")
    assert study.joules == 302


def test_the_trial_limit_ends_with_the_leader_trained(algorithm):
    study, _ = run(algorithm=algorithm, trials=12)
    assert (study.end, len(study.trials)) == ("trials", 12)
    assert (study.top.state, study.top.epochs) == ("done", 9)


@pytest.mark.parametrize("pausing", ["free", "never"])
def test_a_small_space_is_used_up_with_no_repeats(algorithm, pausing):
    def score(params, epoch):
        return params["a"] + params.get("c", 0) / 2 + epoch / 100

    study, _ = run(SMALL, score, lambda _: 1, algorithm=algorithm, trials=100, pausing=pausing)
    assert study.end == "exhausted"
    assert len({str(trial.params) for trial in study.trials}) == len(study.trials) == 9
    assert (study.top.params, study.top.epochs) == ({"a": 3, "b": "y", "c": 1}, 9)


def test_duplicates_when_allowed(algorithm):
    options = {"algorithm": algorithm, "trials": 20, "allow_duplicates": True}
    study, _ = run(SMALL, lambda params, _: params["a"], lambda _: 1, **options)
    assert len(study.trials) == (9 if algorithm == "grid" else 20)


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
def test_a_score_that_is_not_finite_fails_alone(algorithm, bad):
    def score(params, epoch):
        return bad if params["width"] % 3 == 1 and epoch > 1 else accuracy(params, epoch)

    study, _ = run(score=score, algorithm=algorithm, trials=40, starts={"width": 16})
    assert study.top.params["width"] % 3 != 1 or study.top.epochs == 1
    assert all(trial.value is None for trial in study.trials if trial.state == "failed")
    assert "done" in {trial.state for trial in study.trials}


def test_a_study_of_failures_ends(algorithm):
    study, _ = run(score=lambda *_: math.nan, algorithm=algorithm, trials=30)
    assert (study.best, study.pareto, len(study.trials)) == (None, [], 30)


def test_minimising_mirrors_maximising(algorithm):
    options = {"algorithm": algorithm, "trials": 25}
    up, up_jobs = run(**options)
    down, down_jobs = run(score=lambda *at: -accuracy(*at), direction="minimize", **options)
    assert trace(up_jobs) == trace(down_jobs)
    assert down.best.value == -up.best.value


def test_starting_points_go_first(algorithm):
    starts = [{"lr": 0.5, "width": 3, "opt": "lion"}, {"lr": 0.125, "width": 7, "opt": "adam"}]
    study, _ = run(algorithm=algorithm, trials=5, starts=starts)
    assert [trial.params for trial in study.trials[:2]] == starts


def test_a_target_ends_the_study(algorithm):
    study, _ = run(algorithm=algorithm, target=0.7, trials=1000)
    assert study.end == "target"
    assert study.top.value >= 0.7


def test_epochs_as_a_parameter(algorithm):
    space = {**SPACE, "epochs": lw.Choice([2, 5, 11])}
    study, jobs = run(space, algorithm=algorithm, trials=30, max_epochs=None)
    assert all(job.until <= job.params["epochs"] for job in jobs)
    assert all(t.epochs == t.params["epochs"] for t in study.trials if t.state == "done")


def test_the_last_epoch_is_learnt_from_the_first_trial(algorithm):
    study = lw.Study(SPACE, algorithm=algorithm, trials=15)
    while job := study.ask():
        for epoch in range(job.start + 1, min(job.until, 9) + 1):
            study.tell(job.trial, epoch, accuracy(job.params, epoch))
        if job.until >= 9:
            study.finish(job.trial)
    assert (study.end, study.top.epochs) == ("trials", 9)
    saves_epochs = sum(trial.epochs for trial in study.trials) < 15 * 9
    assert saves_epochs or algorithm in ("random", "grid", "pbt")


def test_lean_picks_the_cheapest_within_the_tolerance(algorithm):
    study, _ = run(algorithm=algorithm, trials=40, tolerance=0.1)
    near = [t for t in study.trials if t.value >= 0.9 * study.top.value and t.parent is None]
    assert study.top.value == max(trial.value for trial in study.trials)
    assert study.best.value >= 0.9 * study.top.value
    assert study.best.joules <= min([study.top.joules] + [trial.joules for trial in near])
    assert study.best.joules < study.top.joules


@pytest.mark.parametrize("goal", ["red", "green"])
def test_red_and_green_pick_by_score(algorithm, goal):
    def score(params, epoch):
        return accuracy(params, epoch) if params["width"] > 2 else 0.1

    study, _ = run(score=score, algorithm=algorithm, trials=40, goal=goal)
    assert study.best.value == max(trial.value for trial in study.trials) > 0.1


def test_green_trains_cheaper_configurations(algorithm):
    def joules_an_epoch(goal):
        studies = [run(algorithm=algorithm, trials=30, goal=goal, seed=s) for s in range(4)]
        return statistics.mean(
            study.joules / sum(job.until - job.start for job in jobs) for study, jobs in studies
        )

    if algorithm in ("random", "grid"):
        assert joules_an_epoch("green") == joules_an_epoch("red")
    else:
        assert joules_an_epoch("green") < 0.85 * joules_an_epoch("red")


def test_the_pareto_front_is_what_nothing_beats(algorithm):
    study, _ = run(algorithm=algorithm, trials=40)
    front = study.pareto
    assert [t.joules for t in front] == sorted({t.joules for t in front})
    assert [t.value for t in front] == sorted({t.value for t in front})
    assert front[-1].trial == study.top.trial
    for trial in study.trials:
        if trial.parent is None:
            assert any(t.value >= trial.value and t.joules <= trial.joules for t in front)


def test_a_lost_trial_trains_again_from_its_start(algorithm):
    study = lw.Study(SPACE, algorithm=algorithm, max_epochs=9, min_epochs=3, trials=4)
    job = study.ask()
    study.tell(job.trial, 1, accuracy(job.params, 1), joules=5)
    study.lost(job.trial)
    again = drive(study)[0]
    assert (again.trial, again.params, again.start) == (job.trial, job.params, 0)


@pytest.mark.parametrize("seed", range(12))
def test_any_study_ends_cleanly(algorithm, seed):
    """Random spaces, options, magnitudes, ties and failures, under the rig's checks."""
    rng = random.Random(seed)
    kinds = ["float:-1:1", "log:1e-9:1e9", "int:0:2", "logint:1:1000", "a,b,c", "4,2,8", "int:5:5"]
    space = {f"p{i}": rng.choice(kinds) for i in range(rng.choice([1, 2, 6, 30]))}
    size, unit = rng.choice([0, 1e-200, 1, 1e300]), rng.choice([0, 1e-9, 1, 1e9])

    def score(*_):
        return math.nan if rng.random() < 0.02 else size * rng.choice([0, 1, rng.gauss(0, 1)])

    study, jobs = run(
        space,
        score,
        lambda _: unit * rng.choice([0, 1, rng.random()]),
        algorithm=algorithm,
        seed=seed,
        trials=rng.choice([1, 7, 40]),
        max_epochs=rng.choice([1, 2, 10, 130]),
        workers=rng.choice([1, 3, 50]),
        pausing=rng.choice(["free", "restart", "never"]),
        goal=rng.choice(["lean", "red", "green"]),
        eta=rng.choice([2, 3, 5]),
    )
    assert study.end in ("trials", "exhausted")
    assert all(value == value for job in jobs for value in job.params.values())
    assert len({str(trial.params) for trial in study.trials}) == len(study.trials)
    assert "running" not in {trial.state for trial in study.trials}
