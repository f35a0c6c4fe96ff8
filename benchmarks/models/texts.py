"""The real texts and the models that the encoders' benchmarks share."""

import csv
import gzip
import itertools
import sys
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import snapshot_download

from benchmarks.common import data_folder, offline
from benchmarks.models.measure import Cost, measure

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
XLMR = "FacebookAI/xlm-roberta-base"
SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


@dataclass
class Sample:
    """Rows of a data set, whose files are already shuffled."""

    name: str
    count: int | None
    skip: int = 0

    def write(self, folder: Path) -> Path:
        path = folder / f"{self.name}-{self.skip}-{self.count}.csv"
        source = data_folder() / "text" / f"{self.name}.csv.gz"
        with gzip.open(source, "rt", encoding="utf-8", newline="") as file:
            rows = csv.reader(file)
            with path.open("w", encoding="utf-8", newline="") as out:
                csv.writer(out).writerow(next(rows))
                end = self.count and self.skip + self.count
                csv.writer(out).writerows(itertools.islice(rows, self.skip, end))
        return path


def column(path: Path, name: str) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def download(name: str, *, weights: bool = True) -> str:
    """The model's folder. Nothing that is timed touches the network."""
    wanted = ["config.json", "tokenizer*.json", "vocab.txt"] + ["model.safetensors"] * weights
    return snapshot_download(name, allow_patterns=wanted)


def ours(folder: Path, *arguments: object) -> Cost:
    """The whole command, from its start to its exit."""
    return measure("leanwatt", *arguments, "--dir", folder / "ledger")


def train(folder: Path, model: object, table: Path, *recipe: object) -> Cost:
    """Trains on all of the table, and saves the model as "ours" in the folder."""
    places = ["--model", model, "--out", folder / "ours"]
    return ours(folder, "train", table, *places, "--validation-share", 0, *recipe)


def predict(folder: Path, model: object, table: Path, *options: str) -> tuple[Cost, list[str]]:
    cost = ours(folder, "predict", model, table, "--out", folder / "ours.csv", *options)
    return cost, column(folder / "ours.csv", "prediction")


def peer(module: str, *arguments: object) -> Cost:
    """A script of benchmarks/models/peers. It prints its own time, which leaves imports out."""
    command = [sys.executable, "-m", f"benchmarks.models.peers.{module}", *map(str, arguments)]
    cost = measure(*offline(command))
    return Cost(float(cost.stdout.split()[-1]), cost.megabytes, cost.stdout)


def agreement(first: list[str], second: list[str]) -> float:
    return sum(a == b for a, b in zip(first, second, strict=True)) / len(first)
