"""lw.Study and the space, as a Python user meets them."""

import math
import re
from collections import Counter

import pytest
from scipy import stats

import leanwatt as lw
from tests.tune.rig import SPACE, run


def draws(domain, count=2000):
    study = lw.Study({"x": domain}, algorithm="random", allow_duplicates=True, trials=count)
    return [job.params["x"] for job in iter(study.ask, None)]


def one_trial(values, **options):
    study = lw.Study(SPACE, algorithm="random", max_epochs=len(values), trials=1, **options)
    job = study.ask()
    for epoch, value in enumerate(values, 1):
        study.tell(job.trial, epoch, value, joules=10)
    return study


@pytest.mark.parametrize(
    ("domain", "values"),
    [
        (lw.Int(1, 4), [1, 2, 3, 4]),
        (lw.Int(1, 8, log=True), list(range(1, 9))),
        (lw.Int(32, 128, step=32), [32, 64, 96, 128]),
        (lw.Float(0.1, 0.4, step=0.1), [0.1, 0.2, 0.3, 0.4]),
        (lw.Float(-0.2, 0.2, step=0.2), [-0.2, 0, 0.2]),
        ("logint:2:4", [2, 3, 4]),
    ],
)
def test_every_step_is_drawn_both_ends_included(domain, values):
    assert sorted(set(draws(domain))) == values


def test_draws_are_fair():
    assert stats.kstest(draws(lw.Float(-3, 5)), stats.uniform(-3, 8).cdf).pvalue > 0.001
    logs = draws(lw.Float(1e-5, 10, log=True))
    assert stats.kstest(logs, stats.loguniform(1e-5, 10).cdf).pvalue > 0.001
    assert stats.chisquare(list(Counter(draws(lw.Int(0, 4))).values())).pvalue > 0.001


@pytest.mark.parametrize("domain", ["log:1e-6:1e6", "float:-1:1", "float:0:1e-3", "log:0.9:0.999"])
def test_reals_are_short_enough_to_read(domain):
    values = draws(domain, 200)
    assert all(value == float(f"{value:.6g}") for value in values)
    assert len(set(values)) > 190


def test_choices_are_any_objects():
    options = [None, (1, 2), len, "1", 1]
    assert {id(value) for value in draws(lw.Choice(options))} == set(map(id, options))


@pytest.mark.parametrize(
    ("score", "value", "epochs"), [("last", 2, 3), ("best", 6, 2), ("mean", 3, 3)]
)
def test_what_reports_amount_to(score, value, epochs):
    top = one_trial([1, 6, 2], score=score).top
    assert (top.value, top.epochs) == (value, epochs)


def test_lean_gives_the_epoch_at_which_the_score_was_near_enough():
    study = one_trial([0.5, 0.899, 0.8995, 0.9])
    assert (study.best.epochs, study.best.value, study.best.joules) == (2, 0.899, 20)
    assert (study.top.epochs, study.top.value, study.top.joules) == (4, 0.9, 40)


def test_an_epoch_told_twice_counts_once_but_costs_twice():
    study = lw.Study(SPACE, algorithm="random", max_epochs=5, score="mean")
    job = study.ask()
    for epoch, value in [(1, 0.2), (1, 0.9), (2, 0.4)]:
        study.tell(job.trial, epoch, value, joules=1)
    assert (study.top.value, study.joules) == (pytest.approx(0.3), 3)


def test_late_reports_are_accepted():
    study = lw.Study(SPACE, algorithm="asha", max_epochs=9, trials=1)
    job = study.ask()
    for epoch in range(1, job.until + 4):
        study.tell(job.trial, epoch, epoch / 10)
    assert study.ask().start == job.until + 3


def test_ask_waits_for_a_tell_when_the_workers_are_busy():
    study = lw.Study(SPACE, max_epochs=1, workers=2)
    first, _ = study.ask(), study.ask()
    assert (study.ask(), study.done) == (None, False)
    study.fail(first.trial)
    assert study.ask().trial == 2


def test_no_budget_means_twenty_trainings():
    count = iter(range(10_000))
    study, _ = run(score=lambda *_: next(count), cost=lambda _: 2, startup=5, algorithm="random")
    assert (study.end, study.joules) == ("budget", 20 * (5 + 9 * 2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lw.Int(0, 9, log=True), "must start above 0, not at 0"),
        (lambda: lw.Float(2, 1), "lower end first"),
        (lambda: lw.Float(0, math.inf), "finite"),
        (lambda: lw.Int(0.5, 3), "whole numbers"),
        (lambda: lw.Choice([]), "from 1 to 1000 choices"),
        (lambda: lw.Choice("abc"), "takes a list"),
        (lambda: lw.Study({}), "nothing to tune"),
        (lambda: lw.Study({"x": (0, 1)}), "Use lw.Float"),
        (lambda: lw.Study({"x": lw.Int(1, 2, when={"y": 1})}), "Declare y before x"),
        (lambda: lw.Study(SPACE, algorithm="tpe"), "Use one of: auto"),
        (lambda: lw.Study(SPACE, budget="30min"), "lw.tune takes any budget"),
        (lambda: lw.Study(SPACE, eta=1), "eta must be at least 2"),
        (lambda: lw.Study(SPACE, max_epochs=2, min_epochs=3), "above max_epochs"),
        (lambda: lw.Study(SPACE, starts={"lr": 7}), "'7' is not a value of lr"),
        (lambda: lw.Study(SPACE).tell(0, 1, 0.5), "there is no trial 0"),
        (lambda: one_trial([1]).tell(0, 0, 0.5), "epochs count from 1"),
        (lambda: one_trial([1]).tell(0, 1, 0.5, joules=-1), "from 0 up"),
        (lambda: one_trial([1], budget="1Wh").tell(0, 1, 0.5), "needs joules="),
    ],
)
def test_mistakes_are_explained(call, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        call()
