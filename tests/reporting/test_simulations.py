"""The report of real simulations, with a small encoder."""

from pathlib import Path

import pytest

from tests.command import leanwatt, leanwatt_json
from tests.measure.helpers import sql
from tests.models.encoder import tiny
from tests.reporting.studies import figure, titles, traces
from tests.simulating.runs import ROWS, table

ARMS = ("active", "random", "full")


def test_simulations_are_shown_alone_and_against_their_baselines(open_report, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    encoder = Path("encoder").resolve()
    tiny.save_model(encoder)

    def simulate(name, data, step):
        options = ["--model", encoder, "--recipe", "paper", "--step", step, "--name", name]
        return leanwatt_json("simulate", data, *options)["arms"]

    large, small = table(ROWS[:200], "large.csv"), table(ROWS[:100], "small.csv")
    arms = [simulate("a", large, 4), simulate("b", large, 8), simulate("c", small, 8)]
    page = open_report()
    assert f"On small, active learning reached macro F1 {arms[2]['active']['f1']:.3f}" in (
        page.locator("h1").inner_text()
    )
    assert str(encoder) not in Path("report.html").read_text()
    assert titles(page)[:10] == [
        "Against the full baseline",
        "Against the random baseline",
        "Emissions of training",
        "Emissions of querying",
        "Settings against the full baseline: small",
        "Settings against the full baseline: large",
        "F1 by arm",
        "Emissions by arm",
        "F1 against labels",
        "Break-even",
    ]
    assert traces(page, "F1 by arm")[0]["x"] == [arms[0][a]["f1"] for a in ARMS]
    training, querying = traces(page, "Emissions by arm")
    active = arms[0]["active"]
    assert querying["x"][0] / training["x"][0] == pytest.approx(
        active["query_wh"] / active["train_wh"]
    )
    eight, four = traces(page, "Emissions of querying")
    assert (eight["name"], four["name"]) == ("step 8", "step 4")
    ratios = [arm["active"]["query_wh"] / arm["full"]["energy_wh"] for arm in reversed(arms)]
    assert eight["y"] + four["y"] == pytest.approx(ratios)

    page.get_by_role("button", name="weighted F1").click()
    chart = figure(page, "baseline: large")
    chart.scroll_into_view_if_needed()
    chart.locator(".js-plotly-plot").wait_for()
    assert [trace["y"] for trace in traces(page, "baseline: large")] == [
        [arm["active"]["weighted_f1"]] for arm in arms[:2]
    ]

    sql("DELETE FROM rounds WHERE ending != ''")
    assert "not finished" in open_report("a").locator("h1").inner_text()
    sql("DELETE FROM rounds")
    assert "no result yet" in leanwatt("report", "a").stdout
