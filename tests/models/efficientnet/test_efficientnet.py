import json
from pathlib import Path

import numpy as np
import pytest
import timm
import torch
from safetensors.torch import load_file, save_file
from torch.nn.functional import cross_entropy

from benchmarks.models import networks_peer as peer
from tests.models.common import parity, probe

MODEL = "efficientnet-b0"
COLOURS = {"mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225]}


def made_up(count, side):
    pixels = np.random.default_rng(side).integers(256, size=(count, side, side, 3), dtype=np.uint8)
    return pixels, torch.arange(count) % 3


def normalised(pixels, folder):
    colours = json.loads(Path(folder, "config.json").read_text())["pretrained_cfg"]
    return torch.tensor((pixels / 255 - colours["mean"]) / colours["std"]).permute(0, 3, 1, 2)


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory):
    """A folder as timm saves it, with weights of which none is 0 or 1."""
    folder = tmp_path_factory.mktemp("timm")
    torch.manual_seed(0)
    weights = timm.create_model("efficientnet_b0", num_classes=3).state_dict()
    for weight in weights.values():
        if weight.dim() == 1:
            weight += 0.2 * torch.rand_like(weight)
    save_file(weights, folder / "model.safetensors")
    config = {"architecture": "efficientnet_b0", "pretrained_cfg": COLOURS}
    (folder / "config.json").write_text(json.dumps(config))
    return folder


@pytest.fixture(scope="module")
def in_torchvision():
    """Loads a saved model, and gives it with torchvision's name for each of timm's."""
    model = peer.efficientnet(3, dropout=0).double()
    in_timm = timm.create_model("efficientnet_b0", num_classes=3)
    names = dict(zip(in_timm.state_dict(), model.state_dict(), strict=True))

    def load(folder):
        saved = load_file(f"{folder}/model.safetensors")
        missing, _ = model.load_state_dict({names[n]: w for n, w in saved.items()}, strict=False)
        assert all(name.endswith("num_batches_tracked") for name in missing)
        model.zero_grad()
        return model, names

    return load


@pytest.mark.parametrize(
    ("engine", "count", "side"), [("kernels", 13, 32), ("kernels", 3, 75), ("aten", 6, 33)]
)
def test_logits_and_gradients_are_those_of_torchvision(
    pretrained, in_torchvision, engine, count, side
):
    pixels, labels = made_up(count, side)
    chances, loss = probe.run(
        MODEL,
        probe.images(pixels, labels),
        [("save", "model"), ("predict",), ("epoch", 1), ("checkpoint", "after")],
        env=probe.ENGINES[engine],
        weights=str(pretrained),
        optimizer="sgd",
        dropout=0,
        l2=0,
    )
    model, names = in_torchvision("model")
    inputs = normalised(pixels, pretrained)
    with torch.no_grad():
        np.testing.assert_allclose(np.log(chances), model.eval()(inputs).log_softmax(1), atol=1e-3)
    expected = cross_entropy(model.train()(inputs), labels)
    expected.backward()
    assert loss == pytest.approx(expected.item(), rel=1e-4)
    ours = {names[name]: gradient for name, gradient in parity.gradients("after").items()}
    parity.assert_same(ours, {name: w.grad for name, w in model.named_parameters()}, 2e-3)


def test_timm_loads_a_saved_model_and_predicts_the_same():
    pixels, labels = made_up(24, 32)
    actions = [("fit",), ("save", "model"), ("predict",)]
    (chances,) = probe.run(MODEL, probe.images(pixels, labels), actions, epochs=3)
    model = timm.create_model("local-dir:model", pretrained=True).eval()
    inputs = normalised(pixels, "model").float()
    np.testing.assert_allclose(inputs.mean((0, 2, 3)), 0, atol=1e-4)
    np.testing.assert_allclose(inputs.std((0, 2, 3)), 1, atol=1e-3)
    assert model.pretrained_cfg["label_names"] == ["class 0", "class 1", "class 2"]
    with torch.no_grad():
        np.testing.assert_allclose(chances, model(inputs).softmax(1), atol=1e-4)
        # The norms hold the statistics of the training images under the last weights.
        np.testing.assert_allclose(chances, model.train()(inputs).softmax(1), atol=1e-3)


def test_pretrained_weights_are_the_start(pretrained):
    probe.run(MODEL, probe.images(*made_up(4, 8)), [("save", "model")], weights=str(pretrained))
    source = load_file(pretrained / "model.safetensors")
    for name, weight in load_file("model/model.safetensors").items():
        if "running" not in name and "classifier" not in name:
            assert torch.equal(weight, source[name]), name


def test_it_learns_real_images_with_its_defaults(data):
    records = np.fromfile(data / "cifar10" / "data_batch_1.bin", np.uint8).reshape(-1, 3073)
    pixels, labels = records[:, 1:].reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1), records[:, 0]
    train, test = probe.images(pixels[:1500], labels[:1500]), probe.images(pixels[-500:])
    (chances,) = probe.run(MODEL, train, [("fit",), ("predict",)], test=test, epochs=2)
    assert np.mean(chances.argmax(1) == labels[-500:]) > 0.17, "guessing gives 0.1"


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"architecture": "resnet18"}, '"resnet18", but must be timm\'s efficientnet_b0'),
        ({"architecture": "efficientnet_b0"}, 'needs the colours\' "mean" and "std"'),
    ],
)
def test_other_weights_are_refused(pretrained, config, message):
    Path("other").mkdir()
    Path("other/config.json").write_text(json.dumps(config))
    Path("other/model.safetensors").symlink_to(pretrained / "model.safetensors")
    with pytest.raises(probe.Refused, match=message):
        probe.run(MODEL, probe.images(*made_up(4, 8)), [], weights="other")
