import json
import random
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.command import leanwatt, leanwatt_json
from tests.data.tables import delimited, save
from tests.modelling.samples import QUICK, contents, pictures, read_csv, reviews, table


def weights(folder):
    return Path(folder, "model.safetensors").read_bytes()


def test_a_run_learns_is_metered_and_has_a_card(model):
    result = leanwatt_json("train", table(), *QUICK, "--out", "a/b/", "--name", "first")
    assert (result["examples"], result["validation_examples"]) == (120, 30)
    assert result["accuracy"] > 0.9
    assert not result["collapsed"]
    answer = leanwatt_json("report", "first")["answer"]
    assert answer.startswith(f"first reached a macro F1 of {result['f1']:.3f} with 120 labelled")
    assert [epoch["epoch"] for epoch in result["history"]] == [1, 2, 3]
    assert min(result[key] for key in ("energy_wh", "co2e_g", "seconds", "cpu_seconds")) > 0
    [run] = leanwatt_json("runs")
    assert (run["name"], run["state"]) == ("first", "done")
    assert run["energy_wh"] == pytest.approx(result["energy_wh"])
    card = yaml.safe_load(Path("a/b/README.md").read_text().split("---")[1])
    assert card["co2_eq_emissions"]["emissions"] == pytest.approx(result["co2e_g"], rel=0.02)
    assert weights("a/b") == weights(model), "one seed gives one model"


def test_loading_the_libraries_is_on_the_bill():
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    result = leanwatt_json("train", table(), *QUICK)
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    assert 0.6 * spent < result["cpu_seconds"] <= spent


def test_rows_that_are_left_out_are_reported_and_class_names_stay_text():
    name = "<b>*odd*</b>\n# x"
    rows = [(text, name if label == "odd" else label) for text, label in reviews(30)]
    rows += [("", "bad"), ("NA", "bad"), ("no label", " "), ("warm soup", " GOOD")]
    save("t.csv", delimited([("text", "label"), *rows]))
    done = leanwatt("train", "t.csv", *QUICK, "--missing", "NA", "--validation-share", 0)
    assert "2 rows without a text" in done.stderr
    assert "1 row without a label" in done.stderr
    assert "3 classes, learnt from 31 examples" in done.stdout
    assert r"\<b\>\*odd\*\</b\> \# x, bad, good" in Path("model/README.md").read_text()


def test_a_validation_file_is_scored_as_predict_scores_it():
    rows = [
        (text, "bad" if i % 4 == 0 else label) for i, (text, label) in enumerate(reviews(40, 1))
    ]
    save("dev.csv", delimited([("Label", "Text"), *[row[::-1] for row in rows], ("new", "a b c")]))
    trained = leanwatt_json("train", table(), *QUICK, "--validation", "dev.csv")
    predicted = leanwatt_json("predict", "model", "dev.csv", "--out", "p.csv")
    assert (trained["examples"], trained["validation_examples"]) == (150, 40)
    assert (trained["accuracy"], trained["f1"]) == (predicted["accuracy"], predicted["f1"])


def test_images_train_on_their_parts_and_are_predicted_by_name():
    pictures("set/train")
    pictures("set/val", 2)
    result = leanwatt_json("train", "set", "--epochs", 10, "--batch-size", 12)
    assert (result["examples"], result["validation_examples"]) == (12, 4)
    leanwatt("predict", "model", "set/val", "--out", "p.csv")
    rows = [(row["image"], row["prediction"]) for row in read_csv("p.csv")]
    assert rows == [(f"{name}/{i}.png", name) for name in ("blue", "red") for i in range(2)]
    assert (
        "classifies images"
        in leanwatt("predict", "model", table(), "--out", "p.csv", status=2).stderr
    )


def test_a_new_model_replaces_the_old_one_and_leaves_other_files(model):
    shutil.copytree(model, "model")
    save("model/notes.txt", "mine")
    leanwatt("train", pictures("set"), "--epochs", 1, "--out", "model")
    files = ["README.md", "config.json", "leanwatt.json", "model.safetensors", "notes.txt"]
    assert sorted(file.name for file in Path("model").iterdir()) == files
    assert json.loads(Path("model/config.json").read_text())["model_type"] == "efficientnet-b0"


def test_a_replacement_that_breaks_off_is_never_taken_for_a_model(model):
    shutil.copytree(model, "model")
    Path("model/README.md").unlink()
    Path("model/README.md/in the way").mkdir(parents=True)
    assert "holds an earlier model" in leanwatt("train", table(), *QUICK, status=2).stderr
    leanwatt("train", table(seed=1), *QUICK, "--out", "model", status=1)
    done = leanwatt("predict", "model", table(), "--out", "out.csv", status=2)
    assert "is not the folder of a trained model" in done.stderr
    shutil.rmtree("model/README.md")
    leanwatt("train", table(seed=1), *QUICK, "--out", "model")


def test_an_interrupted_run_leaves_the_old_model(model):
    shutil.copytree(model, "model")
    before = contents("model")
    command = [
        "leanwatt",
        "train",
        table(),
        "--model",
        "bilstm",
        "--epochs",
        "100000",
        "--out=model",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline().startswith("epoch 1/")
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert process.returncode == 130
    assert contents("model") == before
    assert [run["state"] for run in leanwatt_json("runs")] == ["interrupted"]


def test_a_diverged_run_fails_and_leaves_the_old_model(model):
    shutil.copytree(model, "model")
    before = contents("model")
    harsh = ["--optimizer", "sgd", "--lr", 10, "--l2", 1, "--batch-size", 1, "--epochs", 3]
    done = leanwatt("train", table(), "--model", "bilstm", *harsh, "--out", "model", status=1)
    assert "collapsed" in done.stderr
    assert contents("model") == before
    assert [run["state"] for run in leanwatt_json("runs")] == ["failed"]


def test_a_collapsed_run_is_tried_again_and_flagged():
    save("t.csv", delimited([("text", "label"), *[("all the same", c) for c in "ab" * 20]]))
    done = leanwatt("train", "t.csv", "--model", "bilstm", "--json", "r.json")
    assert "Starting again" in done.stderr
    assert "warning: Training collapsed" in done.stderr
    assert json.loads(Path("r.json").read_text())["collapsed"]
    assert "collapsed" in Path("model/README.md").read_text()


def test_an_earlier_epoch_is_kept_if_it_was_clearly_better():
    # The common words decide at first. Later, each example's own word is learnt with its label,
    # which validation contradicts.
    chance = random.Random(0)
    flipped = {"bad": "good", "good": "bad"}
    rows = [(f"{t} w{i}", c) for i, (t, c) in enumerate(reviews(600)) if c in flipped]
    noisy = chance.sample(rows, 100)
    save("t.csv", delimited([(t, flipped[c] if (t, c) in noisy else c) for t, c in rows]))
    save("dev.csv", delimited(noisy))
    options = ["--model", "bilstm", "--epochs", 12, "--lr", 0.02, "--validation", "dev.csv"]
    result = leanwatt_json("train", "t.csv", *options)
    assert result["accuracy"] > result["history"][-1]["accuracy"] + 0.2
    saved = leanwatt_json("predict", "model", "dev.csv", "--out", "p.csv")
    assert saved["accuracy"] == result["accuracy"]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["reviews.csv", "--out", "."], "no model that leanwatt trained"),
        (["reviews.csv", "--out", "reviews.csv"], "is a file"),
        (["reviews.csv", "--validation-share", 1], "below 1"),
        (["reviews.csv", "--optimizer", "lion"], "adam, rmsprop, sgd"),
        (["reviews.csv", "--epochs", 0], "--epochs"),
        (["reviews.csv", "--validation", "set"], "must hold texts"),
        (["one.csv"], "only 'bad'"),
        (["unclear.csv"], "--label"),
        (["set"], "--model efficientnet-b0"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_made(arguments, told):
    table()
    pictures("set", 1)
    save("one.csv", "text,label\ncold soup,bad\nstale bread,BAD\n")
    save("unclear.csv", delimited([("text", "a", "b"), *[(t, c, c) for t, c in reviews(30)]]))
    before = contents(".")
    done = leanwatt("train", *arguments, "--model", "bilstm", "--dir", "../ledger", status=2)
    assert told in done.stderr
    assert contents(".") == before


def test_a_mistyped_label_is_pointed_out():
    file = save("typo.csv", delimited([("text", "label"), *reviews(60), ("warm soup", "godo")]))
    assert "the label 'godo'. If it is mistyped" in leanwatt("train", file, *QUICK).stderr
    again = leanwatt("train", file, *QUICK, "--missing", "godo", "--out", "other")
    assert "mistyped" not in again.stderr
