"""How well `auto` searches, on made-up curves whose best is known."""

import math
import random
import statistics

import pytest

import leanwatt as lw
from tests.tune.rig import SPACE, accuracy, run

LAST = 27
BEST = accuracy({"lr": 0.03, "width": 16, "opt": "adam"}, LAST)


def regret(**options):
    """How far the pick's true score lies below the best possible, in the median of seven seeds."""
    studies = [run(max_epochs=LAST, seed=seed, **options)[0] for seed in range(7)]
    return statistics.median(BEST - accuracy(s.top.params, s.top.epochs) for s in studies)


@pytest.mark.parametrize("rival", ["asha", "bohb", "random"])
@pytest.mark.parametrize(("pausing", "startup"), [("free", 0), ("restart", 20), ("never", 20)])
def test_it_does_better_on_half_the_energy(rival, pausing, startup):
    options = {"pausing": pausing, "startup": startup}
    assert regret(budget=1500, **options) < regret(budget=3000, algorithm=rival, **options)


def test_noise_does_not_mislead_it():
    rng = random.Random(0)
    assert regret(score=lambda *at: accuracy(*at) + rng.gauss(0, 0.02), budget=3000) < 0.02


def test_it_searches_functions_that_give_one_score():
    def score(params, _):
        return -((params["x"] - 0.3) ** 2) - (params["y"] + 1) ** 2 - (params["kind"] != "c")

    space = {"x": lw.Float(-2, 2), "y": lw.Float(-2, 2), "kind": lw.Choice(list("abcd"))}
    studies = [run(space, score, lambda _: 0, max_epochs=1, trials=35, seed=s)[0] for s in range(5)]
    assert statistics.median(study.top.value for study in studies) > -0.01


def test_of_equal_configurations_it_trains_the_cheap_ones():
    space = {**SPACE, "waste": lw.Float(1, 100, log=True)}
    study, _ = run(space, cost=lambda params: params["waste"], budget=1000)
    assert statistics.median(trial.params["waste"] for trial in study.trials[8:]) < 2


def test_it_finds_slow_starters():
    def score(params, epoch):
        """The lowest learning rates that converge in time end best, and start worst."""
        return (0.9 - 0.3 * params["x"]) * (1 - math.exp(-epoch * (0.03 + params["x"])))

    best = max(score({"x": x / 100}, LAST) for x in range(101))
    study, _ = run({"x": lw.Float(0, 1)}, score, lambda _: 1, max_epochs=LAST, budget=10 * LAST)
    assert study.top.value > best - 0.005


def test_it_keeps_away_from_what_crashes():
    def score(params, epoch):
        return (
            math.nan if params["lr"] > 0.1 or params["opt"] == "lion" else accuracy(params, epoch)
        )

    studies = [run(score=score, trials=50, seed=seed)[0] for seed in range(3)]
    assert statistics.mean(t.state == "failed" for s in studies for t in s.trials[8:]) < 0.25


@pytest.mark.parametrize("pausing", ["free", "never"])
@pytest.mark.parametrize("trainings", [2, 3.5, 6])
def test_a_small_budget_still_trains_its_winner_to_the_end(trainings, pausing):
    options = {"max_epochs": 30, "startup": 13, "budget": trainings * 43, "pausing": pausing}
    studies = [run(cost=lambda _: 1, seed=seed, **options)[0] for seed in range(9)]
    assert statistics.median(study.top.epochs for study in studies) == 30


def test_dear_restarts_make_jobs_longer():
    def epochs_a_job(startup):
        _, jobs = run(max_epochs=LAST, trials=20, pausing="restart", startup=startup)
        return statistics.mean(job.until - job.start for job in jobs)

    assert epochs_a_job(200) > 3 * epochs_a_job(0)


def test_dear_thinking_makes_jobs_longer():
    def jobs_given(thought):
        study, count = lw.Study(SPACE, max_epochs=LAST, budget=1000), 0
        while job := study.ask():
            count += 1
            study.thought(thought)
            for epoch in range(job.start + 1, job.until + 1):
                study.tell(job.trial, epoch, accuracy(job.params, epoch), joules=1)
        return count

    assert jobs_given(2) < jobs_given(0) / 2


def test_workers_are_sent_to_different_places():
    space = {"x": lw.Float(0, 1), "y": lw.Float(0, 1)}
    study = lw.Study(space, max_epochs=1, trials=100)
    for _ in range(8):
        job = study.ask()
        study.tell(job.trial, 1, math.sin(9 * job.params["x"]) * math.sin(7 * job.params["y"]))
    points = [tuple(study.ask().params.values()) for _ in range(4)]
    assert min(math.dist(a, b) for a in points for b in points if a is not b) > 0.03


def test_a_long_study_holds_few_trials_paused():
    study, _ = run(trials=260)
    assert sum(trial.state == "paused" for trial in study.trials) <= 160


def test_with_no_budget_it_stops_once_more_is_unlikely_to_help():
    study, _ = run(score=lambda *at: min(accuracy(*at), 0.7), cost=lambda _: 1, max_epochs=LAST)
    assert (study.end, study.top.value) == ("converged", 0.7)
    assert study.joules < 12 * LAST
