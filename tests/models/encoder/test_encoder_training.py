"""Fine-tuning, against transformers and torch.optim."""

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from tests.models.common import probe
from tests.models.encoder import tiny

TRAIN = probe.texts(tiny.TEXTS, tiny.LABELS)
engines = pytest.mark.parametrize("env", probe.ENGINES.values(), ids=probe.ENGINES)


def first_step(folder, train=TRAIN, **recipe):
    """The loss and the clipped gradients of one batch. SGD's first momentum is the gradient."""
    actions = [("epoch", 1), ("checkpoint", "state")]
    [loss] = probe.run(str(folder), train, actions, optimizer="sgd", batch_size=999, **recipe)
    state, prefix = load_file("state"), "optimizer.sgd.mean."
    gradients = {name.removeprefix(prefix): state[name] for name in state if prefix in name}
    weights = load_file(folder / "model.safetensors")
    [words] = [name for name in weights if "word_embeddings" in name]
    gradients[words] = torch.zeros_like(weights[words])
    gradients[words][state["word_ids"]] = gradients.pop("words")
    return loss, gradients


def backward(model, folder):
    model.zero_grad()
    # transformers never moves the padding token's vectors, even for a text that spells it out.
    embeddings = model.base_model.embeddings
    embeddings.word_embeddings.padding_idx = embeddings.position_embeddings.padding_idx = None
    loss = model(**tiny.inputs(folder), labels=torch.tensor(tiny.LABELS)).loss
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    return loss.item()


@engines
@pytest.mark.parametrize("model_type", tiny.FAMILIES)
def test_loss_and_gradients_match_transformers(model_type, env, tmp_path):
    model = tiny.save_model(tmp_path, model_type)
    # Enough tokens for several passes.
    texts, labels = tiny.TEXTS * 7, tiny.LABELS * 7
    recipe = {"dropout": 0, "max_length": tiny.MAX_LENGTH}
    loss, gradients = first_step(tmp_path, probe.texts(texts, labels), env=env, **recipe)
    tolerance = 1e-5 if env else 2e-3  # the kernels multiply in 16 bits
    assert loss == pytest.approx(backward(model, tmp_path), rel=tolerance / 10)
    for name, weight in model.named_parameters():
        error = (gradients.pop(name) - weight.grad).norm()
        assert error < tolerance * weight.grad.norm() + 1e-7, name
    assert not gradients


def test_with_dropout_the_gradient_is_the_slope_of_the_loss(tmp_path):
    tiny.save_model(tmp_path)
    file = tmp_path / "model.safetensors"
    weights = {name: weight.clone() for name, weight in load_file(file).items()}
    loss, gradients = first_step(tmp_path, dropout=0.3)
    assert loss != first_step(tmp_path, dropout=0.3, seed=1)[0]

    def slope(part):
        """Along that part of the gradient, over the part's length. Clipping scales all alike."""
        own = {name: gradients[name] for name in weights if part in name}
        length = torch.nn.utils.get_total_norm(own.values()).item()
        losses = []
        for step in [0.03 / length, -0.03 / length]:
            save_file(weights | {name: weights[name] + step * own[name] for name in own}, file)
            losses.append(first_step(tmp_path, dropout=0.3)[0])
        return (losses[0] - losses[1]) / 0.06 / length

    expected = slope("classifier")
    for part in ["embeddings", "self.query", "self.key"]:
        assert slope(part) == pytest.approx(expected, rel=0.02), part


def test_training_follows_adamw_and_the_saved_model_loads_in_transformers(tmp_path):
    model = tiny.save_model(tmp_path, "roberta")
    recipe = {"epochs": 5, "lr": 1e-3, "l2": 0.5, "dropout": 0, "max_length": tiny.MAX_LENGTH}
    actions = [("fit",), ("predict",), ("save", "out"), ("predict_with", "out")]
    rounded, trained = probe.run(str(tmp_path), TRAIN, actions, **recipe)
    np.testing.assert_allclose(rounded, trained, atol=0.04)
    np.testing.assert_allclose(tiny.probabilities("out"), trained, atol=1e-5)

    groups = [
        {"params": [w for w in model.parameters() if (w.dim() > 1) == decays], "weight_decay": rate}
        for decays, rate in [(True, 0.5), (False, 0.0)]
    ]
    optimizer = torch.optim.AdamW(groups)
    for step in range(5):
        done = (step + 0.5) / 5
        for group in optimizer.param_groups:
            group["lr"] = 1e-3 * min(done / 0.1, (1 - done) / 0.9)
        backward(model, tmp_path)
        optimizer.step()
    expected = model(**tiny.inputs(tmp_path)).logits.softmax(1).detach()
    assert np.abs(tiny.probabilities(tmp_path) - trained).max() > 0.2
    np.testing.assert_allclose(trained, expected, atol=2e-3)


@pytest.mark.parametrize(
    ("model_type", "kind"),
    [
        ("bert", transformers.AutoModel),
        ("bert", transformers.AutoModelForMaskedLM),
        ("distilbert", transformers.AutoModel),
        ("xlm-roberta", transformers.AutoModelForMaskedLM),
    ],
)
def test_a_model_without_a_head_becomes_a_classifier(model_type, kind, tmp_path):
    tiny.save_model(tmp_path, model_type, kind)
    actions = [("fit",), ("save", "out"), ("predict_with", "out")]
    [ours] = probe.run(str(tmp_path), TRAIN, actions, lr=2e-3, dropout=0, max_length=20)
    assert list(ours.argmax(1)) == tiny.LABELS
    np.testing.assert_allclose(tiny.probabilities("out"), ours, atol=1e-5)
    assert transformers.AutoConfig.from_pretrained("out").id2label == dict(enumerate(tiny.CLASSES))


def test_a_classifier_keeps_its_head_for_the_same_classes_in_another_order(tmp_path):
    tiny.save_model(tmp_path)
    tiny.edit_json(tmp_path / "config.json", id2label=dict(enumerate(reversed(tiny.CLASSES))))
    actions = [("save", "out"), ("predict_with", "out")]
    [ours] = probe.run(str(tmp_path), TRAIN, actions, max_length=tiny.MAX_LENGTH)
    np.testing.assert_allclose(ours[:, ::-1], tiny.probabilities(tmp_path), atol=1e-5)


def test_a_restored_run_ends_where_an_unbroken_one_does(tmp_path):
    tiny.save_model(tmp_path)
    model, recipe = str(tmp_path), {"epochs": 2, "batch_size": 4, "lr": 1e-3}
    rest = [("epoch", 2), ("predict",)]
    _, *unbroken = probe.run(model, TRAIN, [("epoch", 1), ("checkpoint", "state"), *rest], **recipe)
    np.testing.assert_equal(
        probe.run(model, TRAIN, [("restore", "state"), *rest], **recipe), unbroken
    )
    other = {"batch_size": 3, "max_length": 9, "optimizer": "rmsprop"}
    assert np.isfinite(probe.run(model, TRAIN, [("restore", "state"), *rest], **other)[0])
    with pytest.raises(probe.Refused, match="another model or of other texts"):
        probe.run(model, probe.texts(["a", "b", "c"], [0, 1, 2]), [("restore", "state")])


def test_two_threads_train_as_one_does(tmp_path):
    tiny.save_model(tmp_path)
    train = probe.texts(tiny.TEXTS * 7, tiny.LABELS * 7)
    one, two = (first_step(tmp_path, train, env={"OMP_NUM_THREADS": count}) for count in "12")
    torch.testing.assert_close(one, two, rtol=0, atol=1e-4)


def test_a_loss_that_is_not_a_number_is_reported(tmp_path):
    model = tiny.save_model(tmp_path)
    model.bert.encoder.layer[1].output.dense.bias.data[0] = torch.inf
    model.save_pretrained(tmp_path)
    assert probe.run(str(tmp_path), TRAIN, [("epoch", 1)]) == [None]


@pytest.mark.parametrize(
    ("recipe", "message"),
    [({"max_length": 500}, "must be from 3 to 111"), ({"l1": 0.1}, "--l1 does not apply")],
)
def test_a_recipe_that_does_not_fit_is_refused(recipe, message, tmp_path):
    tiny.save_model(tmp_path)
    with pytest.raises(probe.Refused, match=message):
        probe.run(str(tmp_path), TRAIN, [], **recipe)
