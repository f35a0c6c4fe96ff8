"""Files that are cut short, as by a power cut or a broken copy."""

import shutil
from pathlib import Path

import pytest

from tests.command import leanwatt, leanwatt_json
from tests.faults.rig import ENCODER, cut, files
from tests.modelling.samples import QUICK, pictures, table
from tests.models.hub.test_hub import NAME, assert_model_works, hub  # noqa: F401
from tests.tuning.scripts import CHECKPOINT_FLAGS, CHECKPOINTED, X, script, tune


@pytest.mark.parametrize("kind", ["encoder", "bilstm"])
def test_each_file_of_a_model_is_named(kind):
    if kind == "encoder":
        shutil.copytree(ENCODER, "model")
    else:
        leanwatt("train", table(), *QUICK)
    for name, content in files("model").items():
        if name == "README.md":
            continue
        cut(f"model/{name}")
        done = leanwatt("predict", "model", table(), "--out", "out.csv", status=2)
        assert name in done.stderr or "tokenizer files" in done.stderr
        assert not Path("out.csv").exists()
        Path("model", name).write_bytes(content)


def test_a_built_in_checkpoint_is_trained_again():
    model = ["--model", ENCODER, "--data", table(), "--trials", 1, "--max-epochs", 1]
    study = ["tune", *model, "--name", "study", "--out"]
    [checkpoint] = Path(leanwatt_json(*study, "first")["best"]["checkpoint"]).iterdir()
    cut(checkpoint)
    assert f"{checkpoint.name} is damaged" in leanwatt(*study, "second").stderr
    assert files("first")["model.safetensors"] == files("second")["model.safetensors"]


def test_a_scripts_checkpoint_is_trained_again_when_the_study_resumes():
    search = ["--name", "study", "--algorithm", "asha", "--max-epochs", 9]
    command = script(CHECKPOINTED, *CHECKPOINT_FLAGS)
    tune(*search, "--trials", 4, *command)
    saved = list(Path(".leanwatt").rglob("state"))
    assert saved
    for file in saved:
        cut(file)
    trials = tune(*search, "--trials", 12, *command)["trials"]
    assert "failed" not in {trial["state"] for trial in trials}
    assert max(trial["epochs"] for trial in trials) == 9


def test_a_trial_that_cannot_load_its_own_checkpoint_fails_with_its_error():
    command = script(CHECKPOINTED + "os.truncate(path, 3)", *CHECKPOINT_FLAGS)
    search = ["--algorithm", "asha", "--max-epochs", 9, "--trials", 3]
    done = leanwatt("tune", *X, *search, *command, status=1)
    assert "exited with status 1: json.decoder.JSONDecodeError" in done.stderr


@pytest.mark.usefixtures("hub")
def test_a_download_that_was_cut_short_in_the_cache_is_fetched_again():
    assert_model_works()
    [link] = Path("hub").glob(f"*{NAME.replace('/', '--')}/snapshots/*/vocab.txt")
    cut(link)
    link.unlink()
    assert_model_works()


def test_an_image_is_named_and_no_model_is_made():
    cut(Path(pictures("pictures"), "red/3.png"), 0.7)
    done = leanwatt("train", "pictures", "--epochs", 1, status=2)
    assert "3.png is damaged" in done.stderr
    assert not Path("model").exists()
