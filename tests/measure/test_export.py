"""leanwatt export, against the programs that read what it writes."""

import contextlib
import csv
import dataclasses
import io
import json
import sqlite3
from pathlib import Path

import pytest
from codecarbon.output_methods.emissions_data import EmissionsData
from huggingface_hub import ModelCard

import leanwatt as lw
from tests.command import leanwatt


@pytest.fixture(autouse=True)
def old_run(private_folder):
    """2 kWh, at 400 g/kWh and a PUE of 1.5."""
    Path(".leanwatt").mkdir()
    with contextlib.closing(sqlite3.connect(".leanwatt/ledger.db")) as ledger:
        ledger.executescript((Path(__file__).parent / "ledger_format_1.sql").read_text())


def rows(*arguments):
    return list(csv.DictReader(io.StringIO(leanwatt("export", *arguments).stdout)))


def card(*arguments):
    block = leanwatt("export", "--format", "model-card", *arguments).stdout
    return ModelCard(f"---\n{block}---\n").data.co2_eq_emissions


def test_csv_and_json_agree():
    leanwatt("export", "--out", "runs.json")
    [run], [row] = json.loads(Path("runs.json").read_text()), rows()
    assert (run["energy_wh"], run["co2e_g"], run["source"]) == (2000, 1200, "mixed")
    assert run["started"] == row["started"] == "2024-01-01T00:30:00Z"
    assert [float(row["energy_low_wh"]), float(row["energy_high_wh"])] == run["energy_range_wh"]
    assert (float(row["gpu_wh"]), row["gpu_source"]) == (1500, "measured")


def test_emissions_csv_has_codecarbons_columns_and_units():
    leanwatt("export", "--out", "emissions.csv")
    [row] = csv.DictReader(io.StringIO(Path("emissions.csv").read_text()))
    assert list(row) == [field.name for field in dataclasses.fields(EmissionsData)]
    figures = {"emissions": 1.2, "energy_consumed": 3, "gpu_energy": 2.25, "gpu_power": 1500}
    assert {name: float(row[name]) for name in figures} == pytest.approx(figures)
    assert (row["country_name"], row["country_iso_code"]) == ("Germany", "DEU")


def test_the_hub_reads_the_model_card_block():
    block = card("--training-type", 'fine-tuning: "a"\n---')
    assert block["emissions"] == 1200
    assert block["training_type"] == 'fine-tuning: "a"\n---'
    assert block["geographical_location"] == "Germany"
    assert block["hardware_used"] == "AMD EPYC, 1 x NVIDIA H100"
    assert "mixed" in block["source"]


def test_sums_count_a_nested_span_once():
    with lw.meter("outer") as outer, lw.meter("middle"), lw.meter("inner"):
        pass
    lw.flush()
    assert card("outer", "inner")["emissions"] == pytest.approx(outer.co2e_g, rel=1e-3)
    assert [row["project_name"] for row in rows("--format", "codecarbon")] == ["old", "outer"]
    assert len(rows()) == 4


def test_old_runs_are_priced_again_only_when_asked(monkeypatch):
    Path("grid.csv").write_text("time,intensity\n2024-01-01 00:00,100\n2024-01-01 01:00,500\n")
    monkeypatch.setenv("LEANWATT_COUNTRY", "FR")
    for flags, grams in [
        ([], 1200),
        (["--pue", 1], 800),
        (["--intensity", 10], 30),
        (["--intensity", "grid.csv", "--pue", 1], 0.5 * 100 + 1.5 * 500),
    ]:
        assert float(rows(*flags)[0]["co2e_g"]) == pytest.approx(grams)
    assert rows("--country", "se")[0]["grid"].startswith("Sweden")


def test_names_stay_text_in_a_spreadsheet():
    leanwatt("run", "--name", '=HYPERLINK("x","y")\nz', "true")
    assert '\'=HYPERLINK("x","y")\nz' in [row["name"] for row in rows()]


def test_mistakes_are_named_and_destroy_nothing():
    Path("README.md").write_text("# My model")
    assert "would be lost" in leanwatt("export", "--out", "README.md", status=2).stderr
    assert (
        "'absent'"
        in leanwatt("export", "absent", "-o", "README.md", "--format", "csv", status=2).stderr
    )
    assert "'xml' is not a format" in leanwatt("export", "--format", "xml", status=2).stderr
    assert Path("README.md").read_text() == "# My model"
