"""One contract for the callbacks of the Hugging Face Trainer and of Lightning."""

import functools
import threading
from pathlib import Path

import pytest
import torch

import leanwatt as lw
from leanwatt._epochs import EpochReporter
from tests.command import leanwatt_json
from tests.frameworks.examples import run_example
from tests.modelling.samples import table

pytestmark = pytest.mark.filterwarnings("ignore")

torch.set_num_threads(1)
X = torch.linspace(-1, 1, 24).reshape(12, 2)
EPOCHS = 4


def network():
    return torch.nn.Sequential(torch.nn.Linear(2, 4), torch.nn.Dropout(), torch.nn.Linear(4, 1))


def error_of(layers, x):
    return (layers(x)[:, 0] - x.sum(1)).square().mean()


class HuggingFace:
    metric = "eval_loss"

    def callback(self, *arguments, **options):
        from leanwatt.transformers import LeanwattCallback

        return LeanwattCallback(*arguments, **options)

    def fit(self, callback, lr=0.01, resume=False):
        from transformers import Trainer, TrainingArguments

        class Model(torch.nn.Module):
            def __init__(self):
                super().__init__()
                self.layers = network()

            def forward(self, x, labels):
                return {"loss": error_of(self.layers, x)}

        examples = [{"x": x, "labels": 0} for x in X]
        options = {"per_device_train_batch_size": 4, "report_to": "none", "use_cpu": True}
        settings = TrainingArguments("out", learning_rate=lr, num_train_epochs=EPOCHS, **options)
        trainer = Trainer(Model(), settings, None, examples, examples, callbacks=[callback])
        trainer.train(resume_from_checkpoint=resume)


class Lightning:
    metric = "val/loss"

    def callback(self, *arguments, **options):
        from leanwatt.lightning import LeanwattCallback

        return LeanwattCallback(*arguments, **options)

    def fit(self, callback, lr=0.01, resume=False):
        import lightning

        class Model(lightning.LightningModule):
            def __init__(self):
                super().__init__()
                self.layers = network()

            def training_step(self, x):
                return error_of(self.layers, x)

            def validation_step(self, x):
                self.log("val/loss", error_of(self.layers, x))

            def configure_optimizers(self):
                return torch.optim.SGD(self.parameters(), lr)

        loader = functools.partial(torch.utils.data.DataLoader, X, 4)
        options = {"logger": False, "accelerator": "cpu", "enable_model_summary": False}
        trainer = lightning.Trainer(max_epochs=EPOCHS, callbacks=[callback], **options)
        saved = next(Path("checkpoints").iterdir()) if resume else None
        trainer.fit(Model(), loader(shuffle=True), loader(), ckpt_path=saved)


@pytest.fixture(params=[HuggingFace, Lightning])
def framework(request):
    return request.param()


def test_each_epoch_is_a_run_within_the_whole(framework, capsys):
    callback = framework.callback(name="fit", intensity=1000)
    with lw.meter("whole") as whole:
        framework.fit(callback)
    runs = [(run["name"], run["state"], run["parent"]) for run in lw.runs()[1:]]
    assert runs == [(f"fit epoch {n}", "done", whole.id) for n in range(1, EPOCHS + 1)]
    assert 0 < callback.energy_wh < whole.energy_wh
    assert callback.co2e_g == pytest.approx(callback.energy_wh)
    assert "leanwatt:" not in capsys.readouterr().out


def test_a_paused_training_ends_where_an_unbroken_one_does(framework):
    def train(trial):
        callback = framework.callback(framework.metric)
        yield from callback.scores(lambda: framework.fit(callback, trial.params["lr"]))

    options = {"max_epochs": EPOCHS, "direction": "minimize", "algorithm": "asha", "eta": 2}
    result = lw.tune(train, {"lr": lw.Float(0.001, 0.1)}, trials=4, **options)
    assert {trial.epochs for trial in result.trials} >= {1, EPOCHS}
    assert "leanwatt-fit" not in [thread.name for thread in threading.enumerate()]
    assert {run["state"] for run in lw.runs()} == {"done"}
    assert result.energy_wh > sum(run["energy_wh"] for run in lw.runs()[1:])

    torch.manual_seed(result.top.seed)
    unbroken = list(train(type("Trial", (), {"params": result.top.params})))
    assert unbroken[result.top.epochs - 1] == result.top.value


def test_a_loss_is_not_maximised_unasked():
    def train(trial):
        yield from EpochReporter("eval_loss").scores(lambda: None)

    with pytest.raises(ValueError, match="'eval_loss' sounds like a metric to minimise"):
        lw.tune(train, {"lr": lw.Float(0.001, 0.1)}, trials=2)
    assert list(train(None)) == []


def test_the_command_line_tuner_reads_a_training_that_stops_and_resumes(
    framework, capsys, monkeypatch
):
    monkeypatch.setenv("LEANWATT_TRIAL", "0")
    framework.fit(framework.callback(framework.metric, until=3))
    framework.fit(framework.callback(framework.metric), resume=True)
    output = capsys.readouterr().out
    reports = [line.split()[1:] for line in output.splitlines() if line.startswith("leanwatt:")]
    assert [epoch for epoch, _ in reports] == [f"epoch={n}" for n in range(1, EPOCHS + 1)]
    Path("output").write_text(output)
    study = leanwatt_json("tune", "--param", "file=output", "--minimize", "--", "cat", "{file}")
    assert f"{study['metric']}={study['top']['value']}" == reports[-1][1]


def test_a_metric_that_is_not_logged_is_named_with_those_that_are(framework):
    def train(trial):
        callback = framework.callback("eval_los")
        yield from callback.scores(lambda: framework.fit(callback))

    with pytest.raises(ValueError, match=f"no 'eval_los'.*{framework.metric}"):
        lw.tune(train, {"x": [1]}, max_epochs=2)


def test_the_hugging_face_example():
    from tests.models.encoder import tiny

    tiny.save_model(Path("encoder"))
    options = ["--model", "encoder", "--trials", 2]
    result = run_example("huggingface_trainer.py", table(count=30), *options)["result"]
    assert max(trial.epochs for trial in result.trials) == 3


def test_the_lightning_example():
    result = run_example("lightning_trainer.py", "--trials", 3, "--epochs", 4)["result"]
    assert result.best.value > 0.6
