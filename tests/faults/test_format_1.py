"""What every later release must open. Never change format_1/: a new format gets its own folder.

The encoder is a BERT of one layer with random first weights, which `leanwatt train` fitted to
tests.modelling.samples.reviews.
"""

import contextlib
import shutil
import sqlite3
from pathlib import Path

import pytest

from tests.command import leanwatt, leanwatt_json
from tests.data.tables import delimited, save
from tests.faults.rig import ENCODER, FORMAT_1
from tests.measure.helpers import sql
from tests.modelling.samples import read_csv

# The chances of bad, good and odd, as transformers gives them.
PINNED = {
    "The soup was cold and stale.": [0.44531, 0.31338, 0.24131],
    "Warm bread, kind waiters.": [0.29424, 0.34350, 0.36226],
    "our table was blue": [0.15511, 0.35783, 0.48707],
    "fresh and rude": [0.20183, 0.42453, 0.37364],
    "Nothing it knows": [0.08463, 0.34323, 0.57214],
}


def make_ledger():
    Path(".leanwatt").mkdir()
    with contextlib.closing(sqlite3.connect(".leanwatt/ledger.db")) as ledger:
        for file in [FORMAT_1.parents[1] / "measure/ledger_format_1.sql", FORMAT_1 / "study.sql"]:
            ledger.executescript(file.read_text())


def test_the_ledger_has_rows_in_every_table_and_its_study_goes_on():
    make_ledger()
    tables = sql("SELECT name FROM sqlite_schema WHERE type = 'table'")
    assert [bool(sql(f"SELECT 1 FROM {table['name']}")) for table in tables] == [True] * 5
    assert "reached accuracy 0.53 in 2 trials" in leanwatt_json("report", "study")["answer"]

    save("train.sh", "echo leanwatt: epoch=3 accuracy=0.1")
    search = ["--param", "x=int:1:9", "--algorithm", "random", "--max-epochs", 3, "--trials", 3]
    command = ["--name", "study", "--metric", "accuracy", *search, "--", "sh", "train.sh"]
    study = leanwatt_json("tune", *command)
    assert [trial["value"] for trial in study["trials"]] == [0.43, 0.53, 0.1]
    assert study["top"]["params"] == {"x": 5}
    assert study["energy_wh"] > 0.0477 / 3600


def test_the_ledger_is_read_where_it_cannot_be_upgraded(disk):
    make_ledger()
    shutil.copy(".leanwatt/ledger.db", disk.path)
    disk.make_read_only()
    assert [run["name"] for run in leanwatt_json("report", "--dir", "disk")["runs"]] == [
        "old",
        "study",
    ]


@pytest.mark.parametrize(("options", "error"), [(["--full-precision"], 1e-4), ([], 0.02)])
def test_the_model_predicts_as_it_did(options, error):
    save("texts.csv", delimited([["text"], *([text] for text in PINNED)]))
    leanwatt("predict", ENCODER, "texts.csv", "--probabilities", "--out", "out.csv", *options)
    for row, pinned in zip(read_csv("out.csv"), PINNED.values(), strict=True):
        chances = [float(row[f"probability_{name}"]) for name in ("bad", "good", "odd")]
        assert chances == pytest.approx(pinned, abs=error)
