"""The report's page, in a real browser."""

import xml.etree.ElementTree as ET

import pytest

import leanwatt as lw
from tests.command import leanwatt_json
from tests.measure.helpers import burn
from tests.reporting.studies import figure, study, titles, traces, trial_file


def column(page, index):
    return page.locator(f".card:has(h3:text-is('Trials')) td:nth-child({index})").all_inner_texts()


def test_a_large_study_is_drawn_sorted_filtered_and_exported(open_report):
    result = study("big", trials=2000)
    page = open_report()
    assert page.locator("h1").inner_text().startswith(f"big reached score {result.best.value:.4g}")
    assert titles(page) == [
        "Best score against energy spent",
        "Pareto front",
        "Learning curves",
        "What drives the score, and what the energy",
        "Parallel coordinates",
    ]
    assert traces(page, "Best score")[0]["y"][-1] == result.top.value
    everyone, front, pick = traces(page, "Pareto")
    assert len(everyone["x"]) == 2000
    assert front["y"] == [outcome.value for outcome in result.pareto]
    assert pick["y"] == [result.best.value]

    assert column(page, 3)[0] == f"{result.top.value:.5g}"
    page.get_by_role("button", name="noise").click()
    noises = sorted(trial.params["noise"] for trial in result.trials)
    assert list(map(float, column(page, 8))) == noises[:15]
    page.get_by_role("button", name="Next").click()
    assert list(map(float, column(page, 8))) == noises[15:30]
    page.get_by_placeholder("Filter").fill("FANCY")
    assert set(column(page, 9)) == {"fancy"}

    for title in ("Pareto", "Parallel"):
        with page.expect_download() as download:
            figure(page, title).get_by_role("button", name="SVG").click()
        assert download.value.suggested_filename.endswith(".svg")
        svg = ET.parse(download.value.path())
        tags = {element.tag.rpartition("}")[2] for element in svg.iter()}
        assert {"path", "text"} <= tags
        assert not tags & {"image", "foreignObject"}

    chart = figure(page, "Parallel").locator(".nsewdrag")
    chart.scroll_into_view_if_needed()
    box = chart.bounding_box()
    page.mouse.move(box["x"] + 4, box["y"] + 4)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 8, box["y"] + box["height"] / 4, steps=3)
    page.mouse.up()
    figure(page, "Parallel").locator(".shapelayer path[style*='stroke-width: 10px']").wait_for(
        state="attached"
    )
    kept = [x for trace in traces(page, "Parallel")[:4] for x in trace["y"][::6]]
    assert kept
    assert min(kept) > 0.7


def test_names_and_values_stay_text(open_report):
    nasty = "</script><img src=x onerror=alert(1)><b>&amp;{{data}}%{x}<!--"
    space = {"x": lw.Float(0, 1), "kind": lw.Choice([nasty, "<i>a</i>", "2024-01-01"])}
    with lw.meter(nasty + "run"), lw.meter("<a href='x'>s</a>"):
        pass
    study(nasty, space=space)
    study("<b>b</b>", space=space)
    page = open_report()
    assert page.title() == f"<b>b</b> against {nasty} · leanwatt"
    assert nasty in page.locator("h1").inner_text()
    assert nasty in column(page, 8)
    assert page.locator("img, i, h1 *, .chart a").count() == 0
    labels = set(page.locator(".chart text").all_text_contents())
    assert {"<i>a</i>", "<b>b</b>", "<a href='x'>s</a>", "2024-01-01"} <= labels


def test_a_run_shows_its_power_by_component_and_span_on_a_phone(open_report):
    with lw.meter("job", gpu_tdp=100) as job:
        for name in ("load", "fit", "fit"):
            with lw.meter(name, gpu_tdp=100):
                burn(0.3)
    page = open_report("job", viewport={"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    *power, spans = traces(page, "Power over time")
    assert [trace["name"].split()[0] for trace in power] == ["CPU", "memory", "GPU"]
    assert len(spans["x"]) == 3
    times, watts = power[-1]["x"], power[-1]["y"]
    assert len(times) > 2
    area = sum((times[i + 1] - times[i]) * watts[i] for i in range(0, len(times), 2))
    assert area / times[-1] == pytest.approx(job.energy_wh * 3600 / job.seconds, rel=0.01)
    assert page.locator("tr:has-text('fit') td").nth(1).inner_text() == "2"
    assert "Sensors" in page.locator("#methods").inner_text()


def test_a_comparison_shows_red_beside_green_by_algorithm(open_report):
    for goal in ("red", "green"):
        for algorithm in ("asha", "bohb"):
            study(f"{goal}-{algorithm}", goal=goal, algorithm=algorithm)
    groups = ["red=red-*", "green=green-*"]
    page = open_report(*groups)
    compared = leanwatt_json("compare", *groups)
    assert page.locator("h1").inner_text() == compared["answer"]
    red, green = traces(page, "score per trial, by algorithm")
    assert (red["name"], green["name"], sorted(red["x"])) == (
        "red",
        "green",
        [-0.2] * 12 + [0.8] * 12,
    )
    assert "CO₂e per trial, by algorithm and goal" in titles(page)
    u = compared["tests"]["co2e_g"]["statistic"]
    assert f"U = {u:g}," in page.locator(".card:has(h3:text-is('Per trial'))").inner_text()
    page.get_by_role("button", name="green-bohb").click()
    assert page.get_by_role("button", pressed=True).all_inner_texts() == ["red-asha", "green-bohb"]


def test_files_alone_and_studies_without_a_score_have_pages_too(open_report):
    files = [trial_file(f"{n}.csv", accuracy=[n, 2], co2e_g=[1, n]) for n in (1, 3)]
    page = open_report(*files)
    assert titles(page) == ["CO₂e per trial, by group", "accuracy per trial, by group"]
    assert "taken as given" in page.locator("#methods").inner_text()
    with pytest.raises(ZeroDivisionError):
        study("broken", lambda trial: 1 / 0)
    study("single", lambda trial: 0, trials=1)
    page = open_report("broken", "single")
    assert "broken reached no score" in page.locator("main").inner_text()
