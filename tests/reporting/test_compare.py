"""`leanwatt compare` on the studies of a ledger."""

import statistics

import pytest

from tests.command import leanwatt, leanwatt_json
from tests.measure.helpers import burn, sql
from tests.reporting.studies import study, train, trial_file


def notes(*arguments):
    return " ".join(leanwatt_json("compare", *arguments)["notes"])


def test_repeats_are_one_group_shown_per_trial_and_per_study():
    studies = {goal: study(goal, goal=goal, repeats=5).repeats for goal in ("red", "green")}
    result = leanwatt_json("compare", "red", "green")
    assert result["groups"][1]["members"] == [f"green-{n}" for n in range(1, 6)]
    assert result["notes"] == []
    for i, repeats in enumerate(studies.values()):
        trials = [trial for repeat in repeats for trial in repeat.trials]
        expected = [
            (result, "score", [trial.value for trial in trials]),
            (result, "energy_wh", [trial.energy_wh for trial in trials]),
            (result["totals"], "score", [repeat.best.value for repeat in repeats]),
            (result["totals"], "energy_wh", [repeat.energy_wh for repeat in repeats]),
            (result["totals"], "co2e_g", [repeat.co2e_g for repeat in repeats]),
        ]
        for level, column, values in expected:
            summary = level["summaries"][column][i]
            assert summary["n"] == len(values)
            assert summary["mean"] == pytest.approx(statistics.mean(values))
    assert 0 < result["totals"]["tests"]["co2e_g"]["p"] <= 1
    text = " ".join(leanwatt("compare", "red", "green").stdout.split())
    assert text.startswith("In the mean of 5 studies, green reached score")
    assert "(estimated)" in text
    assert text.index("PER TRIAL") < text.index("not independent") < text.index("TOTALS PER STUDY")


def test_labels_lists_patterns_and_files_make_groups():
    for name in ("red-asha-1", "red-asha-2", "red-pbt-1", "a=b,c"):
        study(name)
    file = trial_file("theirs.csv", accuracy=[0.5, 0.6], energy_wh=[1, 2])
    result = leanwatt_json("compare", "all=red-*", "Red=red-asha,red-asha-1", "a=b,c", file)
    assert [(group["name"], len(group["members"])) for group in result["groups"]] == [
        ("all", 3),
        ("Red", 2),
        ("a=b,c", 1),
        ("theirs", 1),
    ]
    assert list(result["tests"]) == ["energy_wh", "accuracy"]
    assert result["tests"]["accuracy"]["test"] == "Kruskal-Wallis H"
    for caution in (
        "set against themselves",
        "share a seed",
        "a file does not say",
        "has no co2e_g",
    ):
        assert caution in " ".join(result["notes"])


def test_equal_budgets_make_the_totals_empty_and_others_unfair():
    def slow(trial):
        for value in train(trial):
            burn(0.002)
            yield value

    for name, budget in (("a", "0.2J"), ("b", "0.2J"), ("c", "0.6J")):
        study(name, slow, trials=None, budget=budget)
    assert "equal by design" in notes("a", "b")
    assert "show the budgets" in notes("a", "c")


@pytest.mark.parametrize(
    ("change", "caution"),
    [
        ("hardware = 'other'", "Other CPU in b"),
        (
            "cpu_measured = cpu_estimated, cpu_estimated = 0, memory_estimated = 0",
            "an estimate (estimated in a; measured in b)",
        ),
        ("intensity = 30", "30 g/kWh in b"),
        ("state = 'interrupted'", "Not finished, so short of their totals: b"),
    ],
)
def test_an_unfair_comparison_says_so_in_its_answer(change, caution):
    study("a")
    study("b")
    assert "like for like" not in leanwatt_json("compare", "a", "b")["answer"]
    sql("""INSERT INTO hardware VALUES('other', '{"cpu": "Other CPU", "gpus": ""}')""")
    sql(f"UPDATE runs SET {change} WHERE name = 'b'")
    result = leanwatt_json("compare", "a", "b")
    assert "not like for like" in result["answer"]
    assert caution in " ".join(result["notes"])


def test_one_intensity_makes_two_grids_comparable():
    study("a", country="FR")
    study("b", country="PL")
    assert "priced differently" in notes("a", "b")
    result = leanwatt_json("compare", "a", "b", "--intensity", 100, "--pue", 2)
    assert "priced differently" not in " ".join(result["notes"])
    totals = result["totals"]["summaries"]
    assert totals["co2e_g"][1]["mean"] == pytest.approx(totals["energy_wh"][1]["mean"] * 0.2)


def test_mistakes_are_named():
    study("a")
    assert "two or more" in leanwatt("compare", "a", status=2).stderr
    assert "'b' names neither" in leanwatt("compare", "a", "b", status=2).stderr
