import random
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from torch.nn.functional import cross_entropy

from benchmarks.models import networks_peer as peer
from benchmarks.models.networks import some_texts
from tests.models.common import parity, probe


def made_up(count, seed=0):
    """Texts of 0 to 40 words, of which few are frequent."""
    draw = random.Random(seed)
    lengths = [0, 1, *(draw.randint(1, 40) for _ in range(count - 2))]
    lines = [" ".join(f"w{int(200 ** draw.random())}" for _ in range(n)) for n in lengths]
    return probe.texts(lines, [i % 3 for i in range(count)])


def vocabulary(folder):
    return Path(folder, "vocab.txt").read_text().splitlines()


def in_pytorch(folder, examples, max_length=256):
    """The saved model, and a function that gives its logits."""
    model = peer.BiLstm(len(vocabulary(folder)), 3, dropout=0, exact=True)
    model.load_state_dict(load_file(f"{folder}/model.safetensors"))
    inputs = peer.encode(examples["texts"], vocabulary(folder), max_length)
    return model.double(), lambda: model(*inputs)


@pytest.mark.parametrize(
    ("engine", "count", "threads"), [("kernels", 5, 1), ("kernels", 67, 4), ("aten", 21, 1)]
)
def test_logits_and_gradients_are_those_of_torch(engine, count, threads):
    examples = made_up(count)
    limits = {"vocabulary_size": 60, "max_length": 30}
    probe.run("bilstm", examples, [("fit",), ("checkpoint", "trained")], epochs=5, **limits)
    steps = [("restore", "trained"), ("save", "model"), ("predict",), ("epoch", 1)]
    chances, loss = probe.run(
        "bilstm",
        examples,
        [*steps, ("checkpoint", "after")],
        env=probe.ENGINES[engine] | {"OMP_NUM_THREADS": str(threads), "MKL_DYNAMIC": "false"},
        optimizer="sgd",
        batch_size=count,
        dropout=0,
        **limits,
    )
    model, logits = in_pytorch("model", examples, max_length=30)
    np.testing.assert_allclose(np.log(chances), logits().log_softmax(1).detach(), atol=1e-5)
    expected = cross_entropy(logits(), torch.tensor(examples["labels"]))
    expected.backward()
    assert loss == pytest.approx(expected.item(), rel=1e-5)
    theirs = {name: weight.grad for name, weight in model.named_parameters()}
    parity.assert_same(parity.gradients("after"), theirs, 1e-4)


@pytest.mark.parametrize("engine", probe.ENGINES)
@pytest.mark.parametrize(("optimizer", "lr"), [("adam", 0.01), ("rmsprop", 0.001), ("sgd", 0.3)])
def test_training_follows_torch_optim(engine, optimizer, lr):
    examples = made_up(16)
    recipe = {"epochs": 6, "lr": lr, "l1": 1e-5, "l2": 1e-3}
    actions = [("save", "first"), *(("epoch", n) for n in range(1, 7)), ("save", "last")]
    env = probe.ENGINES[engine]
    losses = probe.run(
        "bilstm", examples, actions, env=env, optimizer=optimizer, dropout=0, **recipe
    )
    model, logits = in_pytorch("first", examples)
    labels = torch.tensor(examples["labels"])
    expected = parity.train(model, lambda: cross_entropy(logits(), labels), optimizer, **recipe)
    assert losses == pytest.approx(expected, rel=1e-3)
    parity.assert_same(load_file("last/model.safetensors"), model.state_dict(), 5e-3)


def test_accuracy_on_real_texts_is_that_of_torch(data, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    files = some_texts(data / "text" / "ag_news.csv.gz", Path(), 2000, 2000)
    rows = peer.read_rows(files["data"]) + peer.read_rows(files["validation"])
    lines = [row["text"] for row in rows]
    labels = np.unique([row["label"] for row in rows], return_inverse=True)[1]
    train, test = probe.texts(lines[:2000], labels[:2000]), probe.texts(lines[2000:])
    recipe = {"epochs": 2, "batch_size": 32, "lr": 0.01, "dropout": 0.3, "l2": 0}
    recipe |= {"vocabulary_size": 4000, "max_length": 16}
    ours, theirs = [], []
    for seed in range(3):
        actions = [("fit",), ("predict",)]
        (chances,) = probe.run("bilstm", train, actions, test=test, seed=seed, **recipe)
        ours.append(np.mean(chances.argmax(1) == labels[2000:]))
        torch.manual_seed(seed)
        theirs.append(peer.fit_texts(recipe | files)["accuracy"])
    assert np.mean(ours) > 0.5, "twice what guessing gives"
    assert np.mean(ours) == pytest.approx(np.mean(theirs), abs=0.035)


def test_words_of_any_script():
    lines = ["Straße STRASSE, Café cafe\u0301!", "我爱猫 ｶﾅ", "مرحبا بك 👍👍 don't\r\n\tx2"]
    probe.run("bilstm", probe.texts(lines, [0, 1, 0]), [("save", "model")])
    words = vocabulary("model")
    assert words[:4] == ["[unknown]", "café", "strasse", "👍"]
    assert set(words[4:]) == {*",!我爱猫カナ'", "مرحبا", "بك", "don", "t", "x2"}


@pytest.mark.parametrize("size", [20, 150])
def test_a_checkpoint_keeps_its_words_under_another_vocabulary_size(size):
    examples = made_up(30)
    actions = [("epoch", 1), ("checkpoint", "kept"), ("save", "before")]
    probe.run("bilstm", examples, actions, vocabulary_size=50)
    actions = [("restore", "kept"), ("save", "after"), ("epoch", 2)]
    (loss,) = probe.run("bilstm", examples, actions, vocabulary_size=size, max_length=7)
    shared = min(size, 50)
    before, after = (load_file(f"{folder}/model.safetensors") for folder in ("before", "after"))
    assert vocabulary("before")[:shared] == vocabulary("after")[:shared]
    assert torch.equal(before["embedding.weight"][:shared], after["embedding.weight"][:shared])
    assert np.isfinite(loss)


def test_a_vocabulary_that_an_editor_saved_is_read_or_refused():
    examples = made_up(10)
    (expected,) = probe.run("bilstm", examples, [("epoch", 1), ("save", "m"), ("predict",)])[1:]
    file = Path("m/vocab.txt")
    clean = file.read_text()
    file.write_text(clean.rstrip(), encoding="utf-8-sig", newline="\r\n")
    np.testing.assert_array_equal(
        probe.run("bilstm", examples, [("predict_with", "m")])[0], expected
    )
    file.write_text(clean, encoding="utf-16")
    with pytest.raises(probe.Refused, match=r"vocab\.txt must be UTF-8"):
        probe.run("bilstm", examples, [("predict_with", "m")])
