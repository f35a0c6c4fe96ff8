"""What EfficientNet-B0 and the BiLSTM both promise."""

import filecmp
import functools
from pathlib import Path

import numpy as np
import pytest
import torch

from tests.models.common import probe

LABELS = [i % 2 for i in range(21)]


def examples_for(model):
    draw = np.random.default_rng(0)
    if model == "bilstm":
        return probe.texts([" ".join(map(str, draw.integers(99, size=90))) for _ in LABELS], LABELS)
    return probe.images(draw.integers(256, size=(21, 20, 20, 3), dtype=np.uint8), LABELS)


@pytest.fixture(params=["efficientnet-b0", "bilstm"])
def run(request):
    return functools.partial(probe.run, request.param, examples_for(request.param))


def same(first, second):
    return filecmp.cmp(f"{first}/model.safetensors", f"{second}/model.safetensors", shallow=False)


@pytest.mark.parametrize("optimizer", probe.OPTIMIZERS)
def test_resuming_ends_where_an_unbroken_run_does(run, optimizer):
    recipe = {"optimizer": optimizer, "epochs": 2, "batch_size": 11}
    run([("epoch", 1), ("checkpoint", "half"), ("epoch", 2), ("save", "unbroken")], **recipe)
    run([("restore", "half"), ("predict",), ("epoch", 2), ("save", "resumed")], **recipe)
    assert same("unbroken", "resumed")


def test_a_restored_trainer_follows_its_own_recipe(run):
    _, before = run([("epoch", 1), ("predict",), ("checkpoint", "kept")], epochs=3)
    actions = [("restore", "kept"), ("predict",), ("epoch", 2), ("predict",)]
    restored, _, crept = run(actions, epochs=3, lr=1e-10, optimizer="rmsprop", dropout=0.5, seed=9)
    *_, moved = run(actions, epochs=3, optimizer="sgd", batch_size=7)
    np.testing.assert_allclose(restored, before, atol=1e-4)
    np.testing.assert_allclose(crept, before, atol=1e-4)
    assert np.abs(moved - before).max() > 1e-3


def test_the_seed_decides_the_model_and_the_threads_do_not(run):
    three = {"OMP_NUM_THREADS": "3", "MKL_DYNAMIC": "false", "OMP_WAIT_POLICY": "passive"}
    run([("fit",), ("save", "one")], epochs=2)
    run([("fit",), ("save", "three")], epochs=2, env=three)
    run([("fit",), ("save", "other")], epochs=2, seed=1)
    assert same("one", "three")
    assert not same("one", "other")


def test_a_saved_model_predicts_the_same_until_it_is_damaged(run):
    _, trained, loaded = run([("epoch", 1), ("save", "m"), ("predict",), ("predict_with", "m")])
    np.testing.assert_array_equal(trained, loaded)
    Path("m/config.json").write_text('{"label_names": 3}')
    with pytest.raises(probe.Refused, match=r"config\.json is not as leanwatt train wrote it"):
        run([("predict_with", "m")])


@pytest.mark.parametrize(
    ("model", "data_of", "recipe", "message"),
    [
        ("bilstm", "bilstm", {"dropout": 1}, "--dropout is 1, but must be from 0 to 0.99"),
        ("bilstm", "bilstm", {"weights": "x"}, "--weights does not apply to bilstm"),
        ("bilstm", "efficientnet-b0", {}, "takes texts, not images"),
        ("efficientnet-b0", "bilstm", {}, "takes images, not texts"),
        ("efficientnet-b0", "efficientnet-b0", {"batch_size": 1}, "--batch-size of 2 or more"),
    ],
)
def test_mistakes_are_named(model, data_of, recipe, message):
    with pytest.raises(probe.Refused, match=message):
        probe.run(model, examples_for(data_of), [], **recipe)


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
def test_a_missing_gpu_is_named(run):
    with pytest.raises(probe.Refused, match="Use --device cpu or --device auto"):
        run([], device=2)
