"""The second paper's experiment, at its tiny size."""

import json
from pathlib import Path

import pytest

from tests.modelling.samples import table
from tests.models.encoder import tiny
from tests.papers.experiments import experiment, interrupt


def test_active_learning_is_interrupted_and_resumed():
    tiny.save_model(Path("encoder"))
    command = "active.py", table(), "--size", "tiny", "--model", "encoder"
    first = Path("out/steps/reviews-breaking-ties-step2-pool70.json")
    interrupt(*command, once=first.relative_to("out"))
    before = json.loads(first.read_text())["arms"]
    experiment(*command)
    assert json.loads(first.read_text())["arms"] == before

    summary = Path("out/summary.md").read_text()
    found = [json.loads(file.read_text()) for file in sorted(Path("out/steps").glob("*.json"))]
    assert [(s["recipe"], s["strategy"], s["step"], s["pool_share"]) for s in found[:2]] == [
        ("paper", "breaking-ties", 2, 0.7),
        ("paper", "entropy", 4, 1),
    ]
    assert [s["recipe"] for s in found[2:]] == ["lean"]
    for simulation in found:
        full, active = simulation["arms"]["full"], simulation["arms"]["active"]
        assert simulation["finished"]
        assert full == before["full"]
        assert full["co2e_g"] == pytest.approx(0.485 * full["energy_wh"])
        scores = f"{full['weighted_f1']:.3f} | {active['weighted_f1']:.3f}"
        assert f"| {simulation['name']} | {active['labels']} | {scores} |" in summary
        assert simulation["name"] in Path("out/report.html").read_text()

    refused = experiment("active.py", "reviews.csv", "--size", "full", status=1)
    assert "other size. Give another --out" in refused.stderr
