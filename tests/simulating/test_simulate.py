"""`leanwatt simulate`, with a small encoder."""

import statistics
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score

from tests.command import leanwatt, leanwatt_json
from tests.data.tables import delimited, save
from tests.modelling.samples import read_csv
from tests.simulating.runs import PAPER, ROWS, simulate, stored_rounds, table


def test_three_arms_with_their_bills_and_the_chosen_rows(encoder):
    result = simulate(encoder, "--labels", "20%", "--repeats", 2, "--out", "chosen.csv")
    active, random, full = (result["arms"][arm] for arm in ("active", "random", "full"))
    assert (result["pool"], result["test"], result["finished"]) == (210, 90, True)
    assert [arm["labels"] for arm in (active, random, full)] == [42, 42, 210]
    for arm in (active, random, full):
        assert arm["energy_wh"] == pytest.approx(arm["train_wh"] + arm["query_wh"])
        assert arm["f1"] == pytest.approx(statistics.mean(run["f1"] for run in arm["runs"]))
        assert arm["curve"][-1]["model"] == "encoder"
    assert active["f1_sd"] == pytest.approx(statistics.stdev(r["f1"] for r in active["runs"]))
    assert active["query_wh"] > 0 == random["query_wh"] == full["query_wh"]
    assert [point["labels"] for point in random["curve"]] == [10, 20, 30, 40, 42, 42]
    assert active["curve"][-2]["f1"] > 0.8
    trainings = sum(run["train_wh"] for arm in (active, random, full) for run in arm["runs"])
    assert result["energy_wh"] > trainings + result["evaluation_wh"] > trainings

    chosen = read_csv("chosen.csv")
    assert Counter(row["round"] for row in chosen) == {"1": 10, "2": 10, "3": 10, "4": 10, "5": 2}
    assert {(row["text"], row["label"]) for row in chosen} <= set(ROWS)
    assert [run["name"] for run in leanwatt_json("runs")] == [result["name"]]


def test_each_class_is_split_70_to_30_and_a_model_of_one_class_is_scored_as_such(encoder):
    skewed = [(text, "odd" if i < 30 else "usual") for i, (text, _) in enumerate(ROWS)]
    options = ["--labels", 2, "--strategy", "random", "--split", "split.csv", "--out", "two.csv"]
    active = simulate(encoder, *options, rows=skewed)["arms"]["active"]
    truth = [row["label"] for row in read_csv("split.csv") if row["part"] == "test"]
    assert Counter(truth) == {"odd": 9, "usual": 81}
    assert [row["label"] for row in read_csv("two.csv")] == ["usual"] * 2
    for key, average in [("f1", "macro"), ("weighted_f1", "weighted")]:
        assert active[key] == pytest.approx(f1_score(truth, ["usual"] * 90, average=average))


def test_the_papers_recipe_retrains_each_round_and_charges_random_for_one_training(encoder):
    result = simulate(encoder, *PAPER, "--strategy", "entropy", "--pool", "50%", "--int8")
    active, random = result["arms"]["active"], result["arms"]["random"]
    assert [point["labels"] for point in active["curve"]] == [2, 10, 18, 21]
    spent = [point["train_wh"] for point in active["curve"]]
    assert spent == sorted(set(spent))
    assert active["selection_wh"] == pytest.approx(active["energy_wh"] - (spent[-1] - spent[-2]))
    assert random["energy_wh"] == pytest.approx(random["last_training_wh"])
    saving = result["arms"]["full"]["energy_wh"] - active["last_training_wh"]
    reuses = result["break_even_reuses"]
    assert (reuses - 1) * saving < active["selection_wh"] <= reuses * saving


@pytest.mark.parametrize("recipe", [["--until-settled", "--labels", "100%"], PAPER])
def test_test_rows_change_neither_the_choice_nor_the_stop(encoder, recipe):
    first = simulate(encoder, *recipe, "--split", "split.csv", "--out", "first.csv")
    assert first["arms"]["active"]["labels"] < 210
    changed = [
        (f"other words {i}" if row["part"] == "test" else row["text"], row["label"])
        for i, row in enumerate(read_csv("split.csv"))
    ]
    simulate(encoder, *recipe, "--out", "second.csv", rows=changed)
    assert read_csv("first.csv") == read_csv("second.csv")


def test_copies_stay_on_one_side_and_are_labelled_once_even_where_most_rows_are_copies(encoder):
    spellings = [str, str.upper, lambda text: f"{text}!", lambda text: text.replace(" ", "  ")]
    rows = [(spell(text), label) for spell in spellings for text, label in ROWS[:60]]
    simulate(encoder, "--labels", 42, "--split", "split.csv", "--out", "chosen.csv", rows=rows)
    parts = [row["part"] for row in read_csv("split.csv")]
    assert parts == parts[:60] * 4
    assert len({row["text"].strip("!").split()[-1] for row in read_csv("chosen.csv")}) == 42


def test_kept_work_is_shared_and_still_charged(encoder):
    first = simulate(encoder)
    second = simulate(encoder, "--strategy", "least-confidence")
    assert first["name"] != second["name"]
    assert [first["arms"][arm] for arm in ("random", "full")] == [
        second["arms"][arm] for arm in ("random", "full")
    ]
    # The cache has each text's number, its joules measured and estimated, its times and its vector.
    layout = [("item", "u8"), ("joules", "f8", 2), ("seconds", "f8", 2), ("vector", "f4", 78)]
    files = Path(".leanwatt/simulations/cache").glob("*/vectors-*/*")
    kept = np.concatenate([np.fromfile(file, layout) for file in files])
    assert sorted(kept["item"]) == list(range(300))
    embedding_wh = kept["joules"][kept["item"] < 210].sum() / 3600
    for result in (first, second):
        assert result["arms"]["active"]["curve"][0]["query_wh"] > embedding_wh > 0


def test_without_an_embedder_nothing_is_embedded(encoder):
    assert simulate(encoder, "--embedder", "none")["arms"]["active"]["curve"][-2]["f1"] > 0.6
    assert not list(Path(".leanwatt").rglob("vectors-*"))


def test_a_budget_and_a_stream_keep_to_their_limits(encoder):
    for recipe, labels in [([], 10), (PAPER, 2)]:
        arms = simulate(encoder, *recipe, "--labels", "90%", "--budget", "1e-9Wh")["arms"]
        assert arms["active"]["runs"][0]["ending"] == "budget"
        assert arms["active"]["labels"] == arms["random"]["labels"] == labels
    assert 30 <= simulate(encoder, "--stream", "--labels", 42)["arms"]["active"]["labels"] <= 42


def test_a_file_as_people_save_it_gives_the_same_choice(encoder):
    simulate(encoder, "--out", "clean.csv")
    rows = [("Survey of 2026",), (), ("Label", "Text"), *((c, t) for t, c in ROWS), ()]
    save("messy.csv", delimited(rows, delimiter=";", lineterminator="\r\n").encode("utf-16"))
    leanwatt("simulate", "messy.csv", "--model", encoder, "--out", "messy-out.csv")
    assert [r["Text"] for r in read_csv("messy-out.csv")] == [
        r["text"] for r in read_csv("clean.csv")
    ]


@pytest.mark.parametrize("command", ["simulate", "train"])
@pytest.mark.parametrize(
    ("text", "model"), [("the soup was cold", "all-MiniLM"), ("суп был холодный", "multilingual")]
)
def test_the_language_picks_the_encoder(monkeypatch, command, text, model):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", "empty")
    rows = [(f"{text} {i}", i % 2) for i in range(60)]
    assert model in leanwatt(command, table(rows), status=2).stderr.split("fetched")[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--labels", "150%"], "up to 100%"),
        (["--labels", "0.5%"], "comes to 1 of the pool's 210"),
        (["--rows", 12], "needs 20 different labelled texts"),
        (["--repeats", 0], "from 1 to 100"),
        (["--recipe", "fast"], "lean or paper"),
        (["--int8"], "belongs to --recipe paper"),
        (["--out", "reviews.csv"], "reviews.csv"),
        (["--out", "chosen.doc"], "chosen.doc"),
    ],
)
def test_a_mistake_is_named_before_any_work(encoder, options, message):
    assert message in leanwatt("simulate", table(), "--model", encoder, *options, status=2).stderr
    assert not Path(".leanwatt").exists() or not stored_rounds()
    assert len(read_csv("reviews.csv")) == len(ROWS)
