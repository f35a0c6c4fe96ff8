"""Quick studies and files of trials for the tests of `report` and `compare`."""

import math
from pathlib import Path

import leanwatt as lw

SPACE = {
    "x": lw.Float(0, 1),
    "noise": lw.Float(1e-4, 1, log=True),
    "kind": lw.Choice(["plain", "fancy"]),
}


def train(trial):
    for epoch in range(1, 100):
        yield (1 - (trial.params["x"] - 0.3) ** 2) * (1 - 0.5 * math.exp(-epoch / 2))


def study(name, function=train, space=SPACE, **options):
    options = {"max_epochs": 9, "algorithm": "asha", "trials": 12, "verbose": False} | options
    return lw.tune(function, space, name=name, **options)


def trial_file(name, **columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    Path(name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return name


def titles(page):
    return page.locator("figure h3").all_inner_texts()


def figure(page, title):
    return page.locator(f"figure:has(h3:has-text('{title}'))").first


def traces(page, title):
    """What Plotly was given to draw."""
    return figure(page, title).locator(".chart").evaluate("chart => chart.data")
