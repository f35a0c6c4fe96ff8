"""What `leanwatt report` covers, and what it says of it."""

import contextlib
import re
import signal
import subprocess
from pathlib import Path

import pytest

import leanwatt as lw
from tests.command import leanwatt, leanwatt_json
from tests.measure.helpers import burn, eventually, sql
from tests.reporting.studies import study, train
from tests.tuning.scripts import X, script


def report(*arguments):
    return leanwatt_json("report", *arguments)


def only_study(*arguments):
    (section,) = report(*arguments)["sections"]
    (found,) = section["studies"]
    return found


@pytest.mark.parametrize(
    "options",
    [
        *({"algorithm": name} for name in ("auto", "asha", "hyperband", "bohb", "random")),
        {"score": "mean", "direction": "minimize"},
        {"score": "best", "goal": "green"},
    ],
)
def test_a_study_is_read_back_as_it_ended(options):
    def flaky(trial):
        for epoch, value in enumerate(train(trial)):
            yield float("nan") if trial.number % 5 == 4 and epoch == 1 else value

    study("s", flaky, **options)
    result = study("s", flaky, **options, trials=25)
    found = only_study()
    assert [tuple(row[:4]) for row in found["trials"]] == [
        (trial.state, trial.epochs, trial.value, pytest.approx(trial.energy_wh))
        for trial in result.trials
    ]
    assert (found["best"]["trial"], found["best"]["value"]) == (
        result.best.trial,
        result.best.value,
    )
    assert found["progress"][-1][1] == result.top.value
    assert found["bill"]["energy_wh"] == pytest.approx(result.energy_wh)


def test_a_metered_study_names_what_drives_its_score_and_its_energy():
    """Timing moves the shares, so drivers_test.cpp bounds them on energies that are given."""

    def costly(trial):
        for value in train(trial):
            burn(0.004 if trial.params["kind"] == "fancy" else 0.001)
            yield value

    study("s", costly, trials=100)
    drivers = only_study()["drivers"]
    x, noise, kind = drivers["score"]
    assert x > 0.6 and max(noise, kind) < 0.15
    x, noise, kind = drivers["energy"]
    assert kind > max(x, noise)


def test_a_study_is_reported_while_it_runs_and_once_it_is_killed():
    command = script("train(1); train(2); time.sleep(600)")
    tuner = subprocess.Popen(
        ["leanwatt", "tune", *X, "--name", "live", "--algorithm", "random", *command],
        stderr=subprocess.DEVNULL,
    )
    try:
        eventually(lambda: sql("SELECT 1 FROM events WHERE kind = 'tell' AND epoch = 2"))
        assert only_study("live")["answer"].endswith("and is still running.")
        assert tuner.poll() is None
    finally:
        tuner.send_signal(signal.SIGKILL)
        tuner.wait()
    eventually(lambda: sql("SELECT 1 FROM runs WHERE state = 'interrupted'"))
    found = only_study("live")
    assert found["answer"].endswith("interrupted.")
    assert found["trials"][0][:2] == ["interrupted", 2]


def test_totals_count_each_joule_once_and_like_studies_are_compared():
    everything = lw.meter("all").start()
    study("a", repeats=2)
    study("b", algorithm="random")
    everything.stop()
    other = study("unlike", space={"x": lw.Float(0, 2)})
    found = report()
    assert found["energy_wh"] == pytest.approx(everything.energy_wh + other.energy_wh)
    assert [(section["type"], section["name"]) for section in found["sections"]] == [
        ("comparison", "b against a"),
        ("study", "a"),
        ("study", "b"),
        ("study", "unlike"),
        ("run", "all"),
    ]
    assert report("unlike")["energy_wh"] == pytest.approx(other.energy_wh)


def test_the_methods_name_every_source_and_follow_new_prices():
    options = ["--country", "DE", "--pue", 1.2, "--cpu-tdp", 200, "--memory-watts", 0.5]
    run = leanwatt_json("run", "--name", "job", *options, "--", "sleep", 0.2)
    found = report()
    assert found["co2e_g"] == pytest.approx(run["co2e_g"])
    for fact in (run["hardware"], "Germany", "Ember", "PUE of 1.2"):
        assert fact in found["methods"]
    if run["source"] == "estimated":
        assert "200 W" in found["methods"] and "0.5 W for each" in found["methods"]
    again = report("--intensity", 50)
    assert again["co2e_g"] == pytest.approx(run["energy_wh"] * 0.05 * 1.2)
    assert "50 g CO2e/kWh (given by the user)" in again["methods"]
    sql("UPDATE runs SET cpu_measured = 3600, cpu_estimated = 0, memory_estimated = 0")
    measured = report()
    assert re.fullmatch(r"job used 1 Wh and .* \(measured\) in .*", measured["answer"])
    assert "estimated" not in measured["methods"]


def test_commands_and_paths_stay_out_of_the_page():
    leanwatt("run", "--", "true", "--token", "hunter2")
    leanwatt("tune", *X, "--trials", 1, *script("train(1)", "--token", "hunter2"))
    leanwatt("report")
    page = Path("report.html").read_text()
    assert "hunter2" not in page and str(Path.cwd()) not in page
    assert "Copyright 2012" in page and "Licensed under the MIT license" in page


def test_mistakes_are_named_and_lose_nothing():
    assert "no runs" in leanwatt("report", status=2).stderr
    assert not list(Path().iterdir())
    leanwatt("run", "--", "true")
    assert "'nobody'" in leanwatt("report", "nobody", status=2).stderr
    assert "cannot be written" in leanwatt("report", "-o", "no/such.html", status=2).stderr
    for name, arguments in (("report.html", []), ("trials.csv", ["--out", "trials.csv"])):
        Path(name).write_text("mine")
        assert "would be lost" in leanwatt("report", *arguments, status=2).stderr
        assert Path(name).read_text() == "mine"
    leanwatt("report", "--out", "report.html")
    leanwatt("report")


def test_false_starts_neither_lead_nor_are_compared():
    def attempt(name, failure):
        def function(trial):
            if failure:
                raise failure
            return trial.params["x"]

        with contextlib.suppress(ZeroDivisionError, KeyboardInterrupt):
            study(name, function, trials=2)

    attempt("good", None)
    attempt("cut", KeyboardInterrupt)
    attempt("typo", ZeroDivisionError)
    attempt("typo again", ZeroDivisionError)
    found = report()
    shown = [(one["type"], one["name"]) for one in found["sections"] if one["type"] != "run"]
    assert shown == [("study", "good"), ("study", "cut")]
    assert found["answer"].startswith("good reached")
    assert len(found["runs"]) == 4
