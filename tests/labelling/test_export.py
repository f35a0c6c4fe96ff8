"""Leaving with something."""

import json
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.command import leanwatt, leanwatt_json
from tests.labelling.rig import OFFLINE, Person, read_table, sample, write_table

HARD = ["=1+1", "@home now", "-5", "007", 'a "b"; c,\nd', "مرحبا بالعالم"]
CLASSES = ["a, b; c", "=SUM(A1)"]
READERS = {
    "xlsx": lambda file: pd.read_excel(file, dtype=str),
    "jsonl": lambda file: pd.read_json(file, lines=True, dtype=False),
    "parquet": pd.read_parquet,
}


def test_formats_are_exact_but_for_formulas_in_csv(serve):
    truth = {text: CLASSES[i % 2] for i, text in enumerate(HARD)}
    write_table(truth)
    server = serve(classes=None)
    for name in CLASSES:
        server.call("class", action="add", name=name)
    Person(server, "=Ana").label(truth, 99)
    notes = {}
    for form in ["csv", *READERS]:
        response = server.post("table", format=form)
        about = json.loads(response.getheader("Leanwatt-Table"))
        assert about["name"] == f"texts-labelled.{form}"
        Path(about["name"]).write_bytes(response.data)
        notes[form] = about["notes"]

    for form, read in READERS.items():
        table = read(f"texts-labelled.{form}")
        assert dict(zip(table.text, table.label, strict=True)) == truth
        assert notes[form] == []
        # The table is a starting set that loses nothing (doccano#1821).
        again = leanwatt_json("label", f"texts-labelled.{form}", *OFFLINE, "--export", "again.csv")
        assert {one["name"]: one["labels"] for one in again["classes"]} == dict.fromkeys(CLASSES, 3)
    sheet = openpyxl.load_workbook("texts-labelled.xlsx").active
    assert {cell.data_type for row in sheet for cell in row} == {"s"}

    assert Path("texts-labelled.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = read_table("texts-labelled.csv")
    assert [row["text"] for row in rows[:4]] == ["'=1+1", "'@home now", "-5", "007"]
    assert (rows[1]["label"], rows[1]["labelled_by"]) == ("'=SUM(A1)", "'=Ana")
    assert "apostrophe before 11 cells" in notes["csv"][0]


def test_parquet_keeps_its_types_around_a_completed_label_column(serve):
    texts = list(sample(6))
    table = pa.table(
        {"label": [0, 1, None, None, None, None], "text": texts, "n": pa.array(range(6), "int8")}
    )
    pq.write_table(table, "texts.parquet")
    server = serve(file="texts.parquet", classes=None)
    Person(server).label(dict.fromkeys(texts, "1"), 3)
    Path("out.parquet").write_bytes(server.post("table", format="parquet").data)
    out = pq.read_table("out.parquet")
    assert out.select(["text", "n"]).equals(table.select(["text", "n"]))
    assert sorted(out["label"].to_pylist(), key=str) == [0, 1, 1, 1, 1, None]


def test_a_file_that_is_sorted_while_open_keeps_its_labels(serve):
    truth = sample(20)
    write_table(truth)
    server = serve()
    Person(server).label(truth, 99)
    write_table(["brand new", *sorted(truth)])
    response = server.post("table", format="csv")
    Path("out.csv").write_bytes(response.data)
    assert {row["text"]: row["label"] for row in read_table("out.csv")} == truth | {"brand new": ""}
    assert "gained 1 row" in response.getheader("Leanwatt-Table")


def test_one_command_finishes_and_overwrites_no_table(serve):
    truth = sample(400)
    write_table(truth)
    server = serve(classes=["unused", "food", "travel", "music"])
    Person(server).label(truth, 150)
    server.stop()
    Path("texts-labelled.csv").write_text("mine")
    result = leanwatt_json("label", "texts.csv", *OFFLINE, "--finish", "--epochs", 12)
    finished = result["finished"]
    assert Path("texts-labelled.csv").read_text() == "mine"
    assert "'unused' has no label to learn from" in finished["notes"][0]
    assert finished["labels"] + finished["audited"] == 150

    rows = pd.DataFrame(read_table("texts-labelled-2.csv"))
    assert list(rows)[1:] == [
        *["label", "label_status", "labelled_by", "chosen_by", "prediction", "confidence"]
    ]
    leanwatt("predict", "texts-model", "texts.csv", "--out", "predicted.csv")
    assert list(rows.prediction) == [row["prediction"] for row in read_table("predicted.csv")]
    audit = rows[rows.chosen_by == "audit"]
    f1_score = pytest.importorskip("sklearn.metrics").f1_score
    expected = f1_score(audit.label, audit.prediction, average="macro")
    assert finished["f1"]["value"] == pytest.approx(expected)


def test_finishing_replaces_only_its_own_model():
    def finish(table):
        result = leanwatt_json("label", table, *OFFLINE, "--finish", "--epochs", 1)
        return Path(result["finished"]["model"]).name

    for folder in "ab":
        Path(folder).mkdir()
        write_table(sample(30).items(), ("text", "label"), f"{folder}/texts.csv")
    folders = [finish(f"{folder}/texts.csv") for folder in "abab"]
    assert folders == ["texts-model", "texts-model-2"] * 2


def test_finishing_can_be_cancelled(serve):
    truth = sample(60)
    write_table(truth)
    server = serve("--epochs", 100_000)
    ana = Person(server)
    ana.label(truth, 20)
    server.call("finish", format="csv")
    server.overview(lambda overview: overview["finishing"]["stage"].startswith("epoch"))
    assert len(ana.label(truth, 5)) == 5
    server.call("cancel")
    assert server.overview(lambda one: not one["finishing"]["running"])["finished"] is None
    assert sorted(file.name for file in Path().iterdir()) == [".leanwatt", "texts.csv"]


def test_the_report_says_what_a_labelling_reached(serve):
    truth = sample(150)
    write_table(truth)
    server = serve()
    Person(server).label(truth, 70)
    server.stop()
    assert leanwatt_json("report")["answer"].startswith("texts.csv had 70 labelled examples, and")
    finished = leanwatt_json("label", "texts.csv", "--finish", *OFFLINE, "--epochs", 2)["finished"]
    leanwatt("label", "texts.csv", "--export", "out.csv", *OFFLINE)
    answer = leanwatt_json("report", "texts.csv")["answer"]
    assert f"reached a macro F1 of {finished['f1']['value']:.3f} with 70 labelled" in answer
    assert answer.endswith("over 3 runs.")
