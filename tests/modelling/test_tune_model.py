import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.command import leanwatt, leanwatt_json
from tests.data.tables import delimited, save
from tests.modelling.samples import QUICK, pictures, reviews, table

DATA = ["--model", "bilstm", "--data", "reviews.csv"]


def trial(checkpoint, until, *more):
    arguments = [
        "--checkpoint",
        checkpoint,
        "--until",
        until,
        "--data",
        "reviews.csv",
        *QUICK,
        *more,
    ]
    command = ["leanwatt-models", "trial", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


def test_a_paused_trial_ends_where_train_does(model):
    table()
    reports = trial("first", 1)
    shutil.copytree("first", "copy")
    reports += trial("copy", 3)
    assert [line.split()[1] for line in reports] == ["epoch=1", "epoch=2", "epoch=3"]
    assert len(list(Path("copy").iterdir())) == 1
    trial("copy", 3, "--out", "saved")
    assert (
        Path("saved/model.safetensors").read_bytes() == (model / "model.safetensors").read_bytes()
    )
    assert not Path(".leanwatt").exists(), "the tuner meters its trials"


@pytest.mark.parametrize("search", [[], ["--algorithm", "pbt", "--population", 2]])
def test_a_study_saves_its_pick_with_the_studys_emissions(search):
    table()
    table("dev.csv", 60, seed=1)
    study = leanwatt_json(
        "tune",
        *DATA,
        *search,
        "--trials",
        3,
        "--max-epochs",
        3,
        "--validation",
        "dev.csv",
        "--out",
        "best",
    )
    assert {"lr", "batch_size", "dropout", "l2", "vocabulary_size"} == set(study["best"]["params"])
    assert "failed" not in [trial["state"] for trial in study["trials"]]
    saved = leanwatt_json("predict", "best", "dev.csv", "--out", "p.csv")
    assert saved["accuracy"] == pytest.approx(study["best"]["value"])
    card = yaml.safe_load(Path("best/README.md").read_text().split("---")[1])
    assert card["co2_eq_emissions"]["emissions"] == pytest.approx(study["co2e_g"], rel=0.02)


def test_the_printed_command_ends_at_the_picks_epoch():
    table()
    options = ["--trials", 1, "--max-epochs", 3, "--tolerance", 0.99, "--lr", 0.02]
    study = leanwatt_json("tune", *DATA, *options)
    assert study["best"]["epochs"] == 1 < study["trials"][0]["epochs"]
    trained = leanwatt_json(*study["command"][1:])
    assert (len(trained["history"]), trained["recipe"]["epochs"]) == (1, 3)
    assert trained["accuracy"] == pytest.approx(study["best"]["value"])


def test_options_fix_and_replace_parts_of_the_default_space():
    options = ["--trials", 2, "--max-epochs", 1, "--param", "dropout=0.1,0.2"]
    fixed = ["--batch-size", 4, "--", "--optimizer", "sgd"]
    study = leanwatt_json(
        "tune", "--model", "efficientnet-b0", "--data", pictures("set"), *options, *fixed
    )
    assert set(study["best"]["params"]) == {"lr", "l2", "dropout"}
    assert float(study["best"]["params"]["dropout"]) in (0.1, 0.2)


def test_the_models_own_defaults_are_tried_first():
    usual = leanwatt_json("train", table(), "--model", "bilstm", "--epochs", 1)["recipe"]
    [first] = leanwatt_json("tune", *DATA, "--trials", 1, "--", "--epochs", 2)["trials"]
    assert first["epochs"] == 2
    for name in ("lr", "batch_size", "dropout"):
        assert float(first["params"][name]) == pytest.approx(usual[name])


def test_the_number_of_epochs_can_be_tuned():
    table()
    study = leanwatt_json("tune", *DATA, "--trials", 2, "--param", "epochs=int:1:3")
    assert study["best"]["epochs"] <= study["best"]["params"]["epochs"] <= 3


def test_imbalanced_classes_are_tuned_by_f1():
    save("reviews.csv", delimited([(t, int(i % 9 == 0)) for i, (t, _) in enumerate(reviews(90))]))
    assert leanwatt_json("tune", *DATA, "--trials", 1, "--max-epochs", 1)["metric"] == "f1"


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (["--validation-share", 0], "examples to validate on"),
        (["--text", "body"], "1 ('text')"),
        (["--out", "."], "no model that leanwatt trained"),
    ],
)
def test_a_mistake_is_found_before_any_trial(options, told):
    table()
    assert leanwatt("tune", *DATA, *options, status=2).stderr.count(told) == 1
    assert not list(Path().rglob("*.checkpoint"))
