import os
import shutil
import subprocess
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from sklearn.metrics import accuracy_score, f1_score

from tests.command import leanwatt, leanwatt_json
from tests.data.tables import delimited, save
from tests.modelling.samples import QUICK, WORDS, read_csv, reviews, table


def test_rows_and_columns_keep_their_order_and_empty_texts_get_no_prediction(model):
    rows = [
        (f"{i:05}", "" if i % 7 == 0 else "NA" if i % 11 == 0 else f' "x",\n{text}', label)
        for i, (text, label) in enumerate(reviews(9000, 1))
    ]
    save("t.csv", delimited([("id", "text", "Prediction"), *rows], delimiter=";"))
    result = leanwatt_json("predict", model, "t.csv", "--out", "p.csv", "--missing", "NA")
    written = read_csv("p.csv")
    assert list(written[0]) == ["id", "text", "Prediction", "prediction_2", "confidence"]
    assert [tuple(row.values())[:3] for row in written] == rows
    is_empty = [text in ("", "NA") for _, text, _ in rows]
    assert [row["prediction_2"] == row["confidence"] == "" for row in written] == is_empty
    assert (result["rows"], result["without_text"]) == (9000, sum(is_empty))
    right = sum(row["Prediction"] == row["prediction_2"] for row in written)
    assert right > 0.8 * is_empty.count(False)
    assert result["energy_wh"] > 0


def test_scores_are_scikit_learns_and_probabilities_add_up(model):
    rows = [
        (text, "BAD" if i % 5 == 0 else label) for i, (text, label) in enumerate(reviews(70, 2))
    ]
    save("t.csv", delimited([("text", "label"), *rows]))
    result = leanwatt_json("predict", model, "t.csv", "--out", "p.parquet", "--probabilities")
    written = pq.read_table("p.parquet").to_pylist()
    truth, guesses = [label.lower() for _, label in rows], [row["prediction"] for row in written]
    assert result["accuracy"] == pytest.approx(accuracy_score(truth, guesses))
    assert result["f1"] == pytest.approx(f1_score(truth, guesses, average="macro"))
    for row in written:
        chances = {name: row[f"probability_{name}"] for name in WORDS}
        assert sum(chances.values()) == pytest.approx(1, abs=1e-5)
        assert chances[row["prediction"]] == row["confidence"] == max(chances.values())


def test_the_text_columns_of_training_are_used_again():
    rows = [(text, "nothing to learn from these words", int(c == "bad")) for text, c in reviews(90)]
    save("t.csv", delimited([("said", "text", "label"), *rows]))
    leanwatt("train", "t.csv", *QUICK, "--text", "said")
    save("new.csv", delimited([("Text", "Said"), *[(other, said) for said, other, _ in rows]]))
    leanwatt("predict", "model", "new.csv", "--out", "p.parquet")
    assert pq.read_table("p.parquet")["prediction"].to_pylist() == [label for *_, label in rows]


def test_memory_does_not_grow_with_the_rows(model):
    def peak_bytes(count):
        with Path("t.csv").open("w") as file:
            file.write("text,note\n")
            file.writelines(f"cold,{'x' * 400}\n" for _ in range(count))
        command = ["leanwatt", "predict", model, "t.csv", "--out", "p.jsonl"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        with Path("p.jsonl").open() as file:
            assert sum(1 for _ in file) == count
        return usage.ru_maxrss * 1024

    assert peak_bytes(200_000) - peak_bytes(10_000) < 30e6


def test_a_table_without_rows_gives_a_header(model):
    leanwatt("predict", model, save("t.csv", "text\n"), "--out", "p.tsv")
    assert Path("p.tsv").read_text() == "text\tprediction\tconfidence\n"


def test_a_table_without_a_header_gets_one(model):
    save("t.csv", delimited([(i, label, text) for i, (text, label) in enumerate(reviews(9))]))
    leanwatt("predict", model, "t.csv", "--out", "p.csv")
    written = read_csv("p.csv")
    assert list(written[0]) == ["column_1", "label", "text", "prediction", "confidence"]
    assert len(written) == 9


def test_a_mistake_is_named_and_overwrites_nothing(model):
    def refusal(*arguments):
        return leanwatt("predict", *arguments, status=2).stderr

    before = Path(table()).read_bytes()
    save("p.csv", "old")
    assert "never overwritten" in refusal(model, "reviews.csv", "--out", "./reviews.csv")
    assert "modle does not exist" in refusal("modle", "reviews.csv", "--out", "p.csv")
    assert "line 152" in refusal(model, save("bad.csv", before + b"\xff,x\n"), "--out", "p.csv")
    shutil.copytree(model, "later")
    save("later/leanwatt.json", '{"format": 2}')
    assert "Upgrade" in refusal("later", "reviews.csv", "--out", "p.csv")
    assert (Path("p.csv").read_text(), Path("reviews.csv").read_bytes()) == ("old", before)
