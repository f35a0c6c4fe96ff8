"""The built-in models on CUDA, against themselves on the CPU, which other tests hold to PyTorch."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import transformers

from tests.command import leanwatt, leanwatt_json
from tests.modelling.samples import QUICK, pictures, read_csv, table
from tests.models.common import parity, probe
from tests.models.common.test_network_contract import examples_for
from tests.models.encoder import tiny

CPU, CUDA = 1, 2
MODELS = ["bilstm", "efficientnet-b0", *tiny.FAMILIES]


@pytest.fixture(params=MODELS)
def run(request):
    if request.param in tiny.FAMILIES:
        tiny.save_model("start", request.param)
        model, examples = "start", probe.texts(tiny.TEXTS, tiny.LABELS)
    else:
        model, examples = request.param, examples_for(request.param)
    return lambda actions, **recipe: probe.run(model, examples, actions, **recipe)


def test_loss_and_gradients_are_the_cpus(run):
    recipe = {"optimizer": "sgd", "batch_size": 99, "dropout": 0}
    # cuDNN otherwise multiplies with 10 bits of mantissa, as it does in PyTorch.
    env = probe.ENGINES["aten"] | {"NVIDIA_TF32_OVERRIDE": "0"}
    losses = [
        run([("epoch", 1), ("checkpoint", str(device))], device=device, env=env, **recipe)
        for device in (CPU, CUDA)
    ]
    assert losses[1] == pytest.approx(losses[0], rel=1e-4)
    parity.assert_same(parity.gradients(str(CUDA)), parity.gradients(str(CPU)), 2e-3)


@pytest.mark.parametrize("optimizer", probe.OPTIMIZERS)
def test_a_model_trained_on_the_gpu_predicts_the_same_on_the_cpu(run, optimizer):
    actions = [("fit",), ("predict",), ("save", "model"), ("predict_with", "model")]
    there, here = run(actions, device=CUDA, epochs=3, optimizer=optimizer)
    np.testing.assert_allclose(there, here, atol=0.01)


@pytest.mark.parametrize(("first", "then"), [(CPU, CUDA), (CUDA, CPU), (CUDA, CUDA)])
def test_a_checkpoint_goes_on_on_either_device(run, first, then):
    recipe = {"epochs": 2, "dropout": 0, "batch_size": 99}
    _, unbroken = run([("epoch", 1), ("checkpoint", "half"), ("epoch", 2)], device=first, **recipe)
    (resumed,) = run([("restore", "half"), ("epoch", 2)], device=then, **recipe)
    assert resumed == pytest.approx(unbroken, rel=0.02)


@pytest.mark.parametrize("model_type", tiny.FAMILIES)
def test_predictions_match_transformers(model_type, tmp_path):
    tiny.save_model("model", model_type)
    command = ["predict", "model", tiny.table(tmp_path), "--out", "p.parquet", "--probabilities"]
    for options, tolerance in [(["--full-precision"], 1e-4), ([], 0.02)]:
        leanwatt(*command, "--device", "cuda", *options)
        ours = pd.read_parquet("p.parquet").filter(like="probability_")
        np.testing.assert_allclose(ours, tiny.probabilities("model"), atol=tolerance)


def test_embeddings_are_the_cpus(tmp_path):
    tiny.save_model("model", "bert", transformers.AutoModel)
    command = ["embed", tiny.table(tmp_path), "--model", "model"]
    leanwatt(*command, "--out", "cpu.npy", "--device", "cpu", "--full-precision")
    leanwatt(*command, "--out", "cuda.npy", "--device", "cuda")
    np.testing.assert_allclose(np.load("cuda.npy"), np.load("cpu.npy"), atol=0.03)


def test_the_gpu_is_the_default_and_is_on_the_bill():
    trained = leanwatt_json("train", table(), *QUICK, "--out", "model")
    assert trained["accuracy"] > 0.9
    assert trained["components"]["gpu"]["energy_wh"] > 0
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    predicted = leanwatt_json("predict", "model", "reviews.csv", "--out", "p.csv", env=hidden)
    assert predicted["accuracy"] > 0.9
    assert predicted["components"]["gpu"]["energy_wh"] == 0


def test_images_are_learnt():
    leanwatt("train", pictures("images", 30), "--epochs", 20, "--out", "model", "--device", "cuda")
    assert leanwatt_json("predict", "model", "images", "--out", "p.csv")["accuracy"] > 0.9


def test_a_built_in_model_is_tuned():
    study = leanwatt_json(
        *("tune", "--model", "bilstm", "--data", table(), "--trials", 3, "--max-epochs", 3),
        *("--gpus-per-trial", 0.5, "--out", "model"),
    )
    assert "failed" not in {trial["state"] for trial in study["trials"]}
    assert study["components"]["gpu"]["energy_wh"] > 0
    assert Path("model/model.safetensors").exists()


@pytest.mark.parametrize("recipe", [["lean"], ["paper", "--step", 10, "--int8"]])
def test_both_recipes_are_simulated(recipe):
    tiny.save_model("start", "bert", transformers.AutoModel)
    options = ["--model", "start", "--device", "cuda", "--labels", 30, "--out", "chosen.csv"]
    result = leanwatt_json("simulate", table(count=400), *options, "--recipe", *recipe)
    assert result["arms"].keys() == {"active", "random", "full"}
    assert len(read_csv("chosen.csv")) == 30
