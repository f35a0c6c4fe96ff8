"""What every later release must open. Never change format_N/: a new format gets its own folder.

The encoder is a BERT of one layer with random first weights, which `leanwatt train` fitted to
tests.modelling.samples.reviews. The other networks are too large to keep, so their tensors' names
and shapes are kept, and filled with seeded numbers.
"""

import contextlib
import shutil
import sqlite3
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import save_file

from tests.command import leanwatt, leanwatt_json
from tests.data.tables import delimited, save
from tests.faults.rig import ENCODER, FORMAT_1
from tests.labelling.rig import write_table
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


STUDY = [FORMAT_1.parents[1] / "measure/ledger_format_1.sql", FORMAT_1 / "study.sql"]
FORMAT_2 = [FORMAT_1.parent / "format_2/ledger.sql"]


def make_ledger(dumps=STUDY):
    Path(".leanwatt").mkdir()
    with contextlib.closing(sqlite3.connect(".leanwatt/ledger.db")) as ledger:
        for file in dumps:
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


def test_labels_find_their_texts():
    make_ledger(FORMAT_2)
    given = {
        "Fresh and rude": ("poor", "settled", "B"),
        "Warm bread, kind waiters.": ("good", "labelled", "A"),
        "The soup was cold.": ("poor", "labelled", "A"),
        "CRÈME brûlée, à point": ("good", "labelled", "A"),
        "Our table was blue": ("", "skipped", "A"),
        "Nobody came": ("", "", ""),
    }
    leanwatt("label", write_table(given), "--export", "out.csv")
    rows = read_csv("out.csv")
    assert {r["text"]: (r["label"], r["label_status"], r["labelled_by"]) for r in rows} == given


def test_a_simulation_is_reported_as_it_was():
    make_ledger(FORMAT_2)
    answer = leanwatt_json("report", "replay")["answer"]
    assert "macro F1 0.886 with 20 labels, for 27.9 uWh" in answer
    assert "1.47 times the energy of training on all 84 labels, which reached 0.851" in answer


@pytest.mark.parametrize(("options", "error"), [(["--full-precision"], 1e-4), ([], 0.02)])
def test_the_model_predicts_as_it_did(options, error):
    save("texts.csv", delimited([["text"], *([text] for text in PINNED)]))
    leanwatt("predict", ENCODER, "texts.csv", "--probabilities", "--out", "out.csv", *options)
    for row, pinned in zip(read_csv("out.csv"), PINNED.values(), strict=True):
        chances = [float(row[f"probability_{name}"]) for name in ("bad", "good", "odd")]
        assert chances == pytest.approx(pinned, abs=error)


def filled(network):
    shutil.copytree(FORMAT_1 / network, network)
    chance, tensors = np.random.RandomState(0), {}  # NumPy never changes this generator
    for line in Path(network, "tensors.txt").read_text().splitlines():
        name, *sizes = line.split()
        values = chance.standard_normal(list(map(int, sizes)))
        if values.ndim > 1:
            values *= (2.5 / values[0].size) ** 0.5
        else:
            values = values / 20 + name.endswith(("weight", "running_var"))
        tensors[name] = values.astype(np.float32)
    save_file(tensors, f"{network}/model.safetensors")
    return network


def first_chances(model, data, name):
    leanwatt("predict", model, data, "--probabilities", "--out", "out.csv")
    return [float(row[f"probability_{name}"]) for row in read_csv("out.csv")]


def test_the_bilstm_predicts_as_it_did():
    chances = first_chances(filled("bilstm"), write_table(PINNED), "bad")
    assert chances == pytest.approx(
        [0.45605, 0.40625, 0.38449, 0.35925, 0.33805], abs=1e-4
    )  # as torch.nn.LSTM gives them


def test_efficientnet_predicts_as_it_did():
    Path("images").mkdir()
    for seed in range(3):
        pixels = np.random.RandomState(seed).randint(0, 64 << seed, (32, 32, 3), np.uint8)
        Image.fromarray(pixels).save(f"images/{seed}.png")
    chances = first_chances(filled("efficientnet"), "images", "blue")
    assert chances == pytest.approx([0.49576, 0.36317, 0.04798], abs=1e-4)  # as timm gives them
