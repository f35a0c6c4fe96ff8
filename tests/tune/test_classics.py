"""HyperBand, BOHB, PBT, ASHA and grid, against their papers."""

import itertools
import random
import statistics
from collections import Counter

import pytest

import leanwatt as lw
from tests.tune.rig import SPACE, drive, run

LINE = {"x": lw.Float(0, 1)}


def line(space=LINE, **options):
    return run(space, lambda params, _: params["x"], lambda _: 1, **options)


def brackets(jobs):
    """For each bracket, how many trials were trained to each epoch."""
    firsts = itertools.groupby((job for job in jobs if job.start == 0), lambda job: job.until)
    members = [{job.trial for job in group} for _, group in firsts]
    return [dict(Counter(job.until for job in jobs if job.trial in trials)) for trials in members]


@pytest.mark.parametrize("algorithm", ["hyperband", "bohb"])
def test_the_brackets_of_81_epochs(algorithm):
    assert brackets(line(algorithm=algorithm, max_epochs=81, trials=143)[1]) == [
        {1: 81, 3: 27, 9: 9, 27: 3, 81: 1},
        {3: 34, 9: 11, 27: 3, 81: 1},
        {9: 15, 27: 5, 81: 1},
        {27: 8, 81: 2},
        {81: 5},
    ]


@pytest.mark.parametrize("algorithm", ["hyperband", "asha"])
@pytest.mark.parametrize(("eta", "rungs"), [(3, 6), (10, 4)])
def test_no_rung_is_lost_to_rounding(algorithm, eta, rungs):
    last = eta ** (rungs - 1)  # log(243) / log(3) is 4.999...
    _, jobs = line(algorithm=algorithm, max_epochs=last, eta=eta, trials=last)
    assert {job.until for job in jobs} == {eta**k for k in range(rungs)}


def test_hyperband_promotes_the_best_third():
    study, _ = line(algorithm="hyperband", trials=9)
    by_score = sorted(study.trials, key=lambda trial: -trial.value)
    assert [trial.epochs for trial in by_score] == [9, 3, 3, 1, 1, 1, 1, 1, 1]


def test_asha_pauses_and_promotes_on_one_worker():
    starts = [{"x": x} for x in (0.9, 0.1, 0.2, 0.3, 0.4, 0.5)]
    _, jobs = line(algorithm="asha", trials=6, starts=starts)
    expected = [(0, 1), (1, 1), (2, 1), (0, 3), (3, 1), (4, 1), (5, 1), (5, 3), (0, 9)]
    assert [(job.trial, job.until) for job in jobs] == expected


def test_asha_stops_trials_that_cannot_pause():
    starts = [{"x": x} for x in (0.5, 0.1, 0.9, 0.3)]
    study, _ = line(algorithm="asha", trials=4, starts=starts, pausing="never")
    ends = [(trial.state, trial.epochs) for trial in study.trials]
    assert ends == [("done", 9), ("stopped", 1), ("done", 9), ("stopped", 1)]


def test_min_epochs_is_the_first_rung():
    _, jobs = line(algorithm="asha", max_epochs=20, min_epochs=4, eta=2, trials=40)
    assert {job.until for job in jobs} == {4, 8, 16, 20}


def test_bohb_learns_where_the_good_configurations_lie():
    def late_trials(algorithm):
        studies = [run(algorithm=algorithm, trials=150, seed=seed)[0] for seed in range(3)]
        return [trial.params for study in studies for trial in study.trials[75:]]

    def share_good(trials):
        return statistics.mean(0.01 < p["lr"] < 0.1 and p["width"] > 7 for p in trials)

    assert share_good(late_trials("hyperband")) < 0.15
    assert 0.4 < share_good(late_trials("bohb")) < 0.8  # a third stay random


def test_bohb_models_from_2d_plus_2_results():
    def configs(algorithm, seed):
        return [t.params for t in line(algorithm=algorithm, trials=5, seed=seed)[0].trials]

    pairs = [(configs("bohb", seed), configs("hyperband", seed)) for seed in range(3)]
    assert all(bohb[:4] == plain[:4] and bohb[4] != plain[4] for bohb, plain in pairs)


def test_pbt_replaces_the_bottom_fifth_with_copies_of_the_top_fifth():
    study, jobs = line(algorithm="pbt", population=10, min_epochs=2, max_epochs=4, budget="40J")
    order = [t.trial for t in sorted(study.trials[:10], key=lambda trial: -trial.value)]
    copies = [job for job in jobs if job.parent is not None]
    assert [(job.parent in order[:2], job.start) for job in copies] == [(True, 2)] * 2
    assert {t.trial for t in study.trials if t.state == "stopped"} == set(order[-2:])


def test_pbt_scales_by_a_fifth_and_keeps_shapes():
    space = {"x": lw.Float(1, 1000), "n": lw.Int(1, 4), "width": lw.Int(1, 99, shape=True)}
    rng = random.Random(0)
    options = {"algorithm": "pbt", "population": 20, "max_epochs": 30, "trials": 130}
    study, _ = run(space, lambda *_: rng.random(), lambda _: 1, **options)
    trials = study.trials
    pairs = [(trials[t.parent].params, t.params) for t in trials if t.parent is not None]
    assert all(old["width"] == new["width"] for old, new in pairs)
    assert all(1 <= new["x"] <= 1000 and 1 <= new["n"] <= 4 for _, new in pairs)
    scaled = [
        new["x"] == 1000 or abs(new["x"] - old["x"]) == pytest.approx(old["x"] / 5, abs=0.01)
        for old, new in pairs
    ]
    assert 0.6 < statistics.mean(scaled) < 0.9  # a quarter are drawn afresh
    assert {(1, 2), (4, 3)} <= {(old["n"], new["n"]) for old, new in pairs}


def test_pbt_records_a_schedule():
    study, jobs = run(SPACE, algorithm="pbt", max_epochs=20, trials=40)
    job = next(job for job in reversed(jobs) if job.parent is not None)
    schedule = study.schedule(job.trial)
    assert schedule == [*study.schedule(job.parent), (job.start, job.params)]
    assert schedule[0][0] == 0


def test_a_grid_tries_every_combination_in_full():
    study, _ = line({**LINE, "k": lw.Choice(["a", "b"])}, algorithm="grid")
    expected = [{"x": x, "k": k} for x in (0, 0.25, 0.5, 0.75, 1) for k in "ab"]
    assert [(t.params, t.epochs) for t in study.trials] == [(params, 9) for params in expected]


@pytest.mark.parametrize("algorithm", ["asha", "hyperband", "bohb", "pbt"])
def test_green_counts_the_epochs_that_a_trial_is_set_to_take(algorithm):
    def spent(goal):
        space = {"epochs": lw.Choice([4, 12, 36]), "x": lw.Float(0, 1)}
        options = {"algorithm": algorithm, "goal": goal, "trials": 30}
        studies = [lw.Study(space, seed=seed, **options) for seed in range(4)]
        for study in studies:
            # The longest training has the cheapest epochs, by a little.
            drive(study, lambda p, _: 0.8 + p["x"] / 10, lambda p: 1 - p["epochs"] / 1000)
        return sum(study.joules for study in studies)

    assert spent("green") < spent("red")
