"""Tunes a PyTorch Lightning model on scikit-learn's handwritten digits, and meters each epoch."""

import argparse
from collections.abc import Iterator

import lightning
import torch
from sklearn.datasets import load_digits
from torch import Tensor, nn
from torch.utils.data import DataLoader

import leanwatt as lw
from leanwatt.lightning import LeanwattCallback

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--trials", type=int, default=12)
parser.add_argument("--epochs", type=int, default=10)
args = parser.parse_args()

images, labels = load_digits(return_X_y=True)
digits = list(zip(torch.tensor(images / 16).float(), labels, strict=True))
training = DataLoader(digits[:1200], 64, shuffle=True)
validation = DataLoader(digits[1200:], 600)


class Network(lightning.LightningModule):
    def __init__(self, lr: float, units: int) -> None:
        super().__init__()
        self.lr = lr
        self.layers = nn.Sequential(nn.Linear(64, units), nn.ReLU(), nn.Linear(units, 10))

    def training_step(self, batch: list[Tensor]) -> Tensor:
        return nn.functional.cross_entropy(self.layers(batch[0]), batch[1])

    def validation_step(self, batch: list[Tensor]) -> None:
        self.log("accuracy", (self.layers(batch[0]).argmax(1) == batch[1]).float().mean())

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.parameters(), self.lr)


def train(trial: lw.Trial) -> Iterator[float]:
    callback = LeanwattCallback("accuracy", name=f"trial {trial.number}")
    trainer = lightning.Trainer(
        max_epochs=trial.max_epochs,
        callbacks=[callback],
        devices=1,
        logger=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    )
    yield from callback.scores(lambda: trainer.fit(Network(**trial.params), training, validation))


space = {"lr": lw.Float(1e-4, 1e-1, log=True), "units": lw.Int(16, 256, log=True)}
result = lw.tune(train, space, max_epochs=args.epochs, trials=args.trials)
print(f"accuracy {result.best.value:.3f} with {result.best.params}")
print(f"{result.energy_wh:.3g} Wh ({result.source}), {result.co2e_g:.3g} g CO2e")
