"""`leanwatt compare` against SciPy, and against the first paper."""

import numpy as np
import pytest
from scipy import stats

from tests.command import leanwatt, leanwatt_json
from tests.reporting.studies import trial_file


def compare(*groups):
    files = [trial_file(f"group{i}.csv", **columns) for i, columns in enumerate(groups)]
    return leanwatt_json("compare", *files)


def draw(random, size, shift):
    """Columns without ties, with a few, and with many."""
    values = random.lognormal(shift, 1, size)
    return {"energy_wh": values, "co2e_g": values.round(1), "accuracy": values.round() % 3}


SIZES = [(1, 2), (2, 2), (3, 3), (1, 30), (5, 8), (8, 8), (8, 9), (9, 9), (300, 8), (40, 700)]


@pytest.mark.parametrize("sizes", SIZES)
@pytest.mark.parametrize("shift", [0, 0.7, 9])
def test_two_groups_match_scipy(sizes, shift):
    random = np.random.default_rng(sizes)
    first, second = draw(random, sizes[0], 0), draw(random, sizes[1], shift)
    result = compare(first, second)
    for column in first:
        expected = stats.mannwhitneyu(first[column], second[column])
        assert result["tests"][column]["statistic"] == expected.statistic
        assert result["tests"][column]["p"] == pytest.approx(expected.pvalue, rel=1e-9, abs=0)
        assert result["summaries"][column][1] == pytest.approx(
            {
                "group": "group1",
                "n": sizes[1],
                "mean": second[column].mean(),
                "median": np.median(second[column]),
                "sd": second[column].std(ddof=1),
                "variance": second[column].var(ddof=1),
            }
        )


@pytest.mark.parametrize("sizes", [(1, 2, 3), (5, 5, 5), (10, 3, 40, 7), (100,) * 7])
def test_more_groups_match_scipy(sizes):
    random = np.random.default_rng(sizes)
    groups = [draw(random, size, i / 3) for i, size in enumerate(sizes)]
    tests = compare(*groups)["tests"]
    for column in groups[0]:
        expected = stats.kruskal(*(group[column] for group in groups))
        assert tests[column]["statistic"] == pytest.approx(expected.statistic)
        assert tests[column]["p"] == pytest.approx(expected.pvalue, rel=1e-9, abs=0)


def test_values_that_are_all_equal_show_no_difference():
    same = {"accuracy": [0.5] * 4}
    assert compare(same, same)["tests"]["accuracy"]["p"] == 1
    assert compare(same, same, same)["tests"]["accuracy"]["p"] is None


def test_intervals_match_scipys_bootstrap():
    random = np.random.default_rng(0)
    first, second = random.gamma(3, 2, 40), random.gamma(3, 1.4, 25)
    (change,) = compare({"co2e_g": first}, {"co2e_g": second})["changes"]["co2e_g"]
    statistics = {
        "difference": lambda a, b, axis: b.mean(axis) - a.mean(axis),
        "percent": lambda a, b, axis: (b.mean(axis) / a.mean(axis) - 1) * 100,
    }
    for name, statistic in statistics.items():
        low, high = stats.bootstrap(
            (first, second), statistic, method="percentile", rng=random
        ).confidence_interval
        assert change[name] == pytest.approx(statistic(first, second, 0))
        assert change[f"{name}_interval"] == pytest.approx([low, high], abs=(high - low) * 0.04)


def test_the_seed_fixes_the_intervals():
    files = [trial_file(f"{n}.csv", co2e_g=np.arange(1, n) ** 0.5) for n in (12, 20)]
    first, again, other = (leanwatt_json("compare", *files, "--seed", seed) for seed in (1, 1, 2))
    assert first == again != other


def test_what_cannot_be_worked_out_is_null():
    result = compare({"accuracy": [-1, -2], "co2e_g": [0, 0]}, {"accuracy": [3], "co2e_g": [1]})
    assert result["summaries"]["accuracy"][1]["sd"] is None
    assert result["changes"]["accuracy"][0]["difference"] == 4.5
    assert result["changes"]["accuracy"][0]["difference_interval"] is None
    assert result["changes"]["co2e_g"][0]["percent"] is None
    assert "nan" not in leanwatt("compare", "group0.csv", "group1.csv").stdout


@pytest.mark.parametrize(
    ("algorithm", "column", "u", "p"),
    [
        ("pbt", "co2e_g", 588.5, 0.0413),
        ("pbt", "accuracy", 461, 0.8766),
        ("bohb", "co2e_g", 620, 0.0122),
        ("bohb", "accuracy", 574.5, 0.0668),
    ],
)
def test_the_first_papers_results(data, algorithm, column, u, p):
    tables = data.parent / "papers" / "tables"
    if not tables.is_dir():
        pytest.skip(f"the first paper's Tables 7 to 10 are not in {tables}")
    files = [tables / f"imdb_{algorithm}_{goal}.csv" for goal in ("red", "green")]
    test = leanwatt_json("compare", *files)["tests"][column]
    assert (test["statistic"], round(test["p"], 4)) == (u, p)
