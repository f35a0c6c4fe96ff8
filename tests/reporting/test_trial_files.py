"""CSV files of trials, as people save them."""

from pathlib import Path

import pytest

from tests.command import leanwatt, leanwatt_json
from tests.reporting.studies import trial_file

HEADER = "optimizer,accuracy,energy_wh"
ROWS = "adam,0.5,1250.5\nmean,0.75,2.125\nsgd,,3"
CLEAN = f"{HEADER}\n{ROWS}\n"


@pytest.fixture(autouse=True)
def other(private_folder):
    trial_file("other.csv", accuracy=[0.1, 0.2], energy_wh=[1, 2])


def read(text, *options):
    Path("a.csv").write_bytes(text.encode())
    return leanwatt_json("compare", "a.csv", "other.csv", *options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ",").replace("1250", "1.250"),
        CLEAN.replace("1250.5", '"1,250.5"').replace("adam", '"two\nlines, ""quoted"""'),
        CLEAN.replace(",,", ",N/A,"),
        f"Accuracy\n,,\nOptimizer,ACCURACY,Energy (Wh)\n\n{ROWS}\n,,\n",
        f"{CLEAN}{HEADER}\n# a comment\nTotal,,1255.625\nExported on Monday\n",
        "accuracy,energy_kwh\n0.5,1.2505\n0.75,0.002125\nnan,0.003\nMean,0.4185\n",
    ],
)
def test_every_way_of_saving_gives_the_same_figures(text):
    result = read(text)
    accuracy, energy = (result["summaries"][column][0] for column in ("accuracy", "energy_wh"))
    assert (accuracy["n"], accuracy["mean"]) == (2, 0.625)
    assert (energy["n"], energy["mean"]) == (3, pytest.approx(1255.625 / 3))
    totals = result["totals"]["summaries"]
    assert totals["accuracy"][0]["mean"] == 0.75
    assert totals["energy_wh"][0]["mean"] == pytest.approx(1255.625)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no header that names"),
        (b"a,b\n1,2\n", "--metric"),
        (HEADER.encode(), "no trials"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        (CLEAN.replace("2.125", "lots").encode(), "line 3: 'lots' under energy_wh"),
        (CLEAN.replace("2.125", "2,125").encode(), "line 3: it has 4 cells"),
        (b"energy_wh;seconds\n1,250;3\n", "decimals or thousands"),
        (b"accuracy,Accuracy\n1,2\n", "two columns named accuracy"),
        (b"co2e_g\n1\n", "no column of numbers in common"),
        (b"loss,energy_wh\n1,2\n", "--minimize"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused_with_the_cause(content, message):
    Path("a.csv").write_bytes(content)
    assert message in leanwatt("compare", "a.csv", "other.csv", status=2).stderr


def test_the_metric_and_its_direction_can_be_given():
    trial_file("other.csv", rmse=[3, 5], accuracy=[1, 1])
    result = read("RMSE,accuracy\n2,1\n7,1\n", "--metric", "rmse", "--minimize")
    assert result["score"] == "rmse"
    assert [group["mean"] for group in result["totals"]["summaries"]["rmse"]] == [2, 3]


def test_several_files_are_repeats():
    for n in range(4):
        trial_file(f"{n}.csv", energy_wh=[n, n + 1], source=["measured"] * 2)
    result = leanwatt_json("compare", "old=0.csv,1.csv", "new=2.csv,3.csv")
    assert [(s["n"], s["mean"]) for s in result["totals"]["summaries"]["energy_wh"]] == [
        (2, 2),
        (2, 6),
    ]
    assert "new took 6 Wh (measured)" in result["answer"]
    assert "200.0% more energy" in result["answer"]
