"""Training EfficientNet-B0 and the BiLSTM, beside PyTorch with the same recipe.

leanwatt is timed as the whole `leanwatt train` command. PyTorch is timed for its training and
validation loops alone, with the data already in memory as tensors.
"""

import csv
import gzip
import itertools
import json
import math
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import mean, variance
from typing import Any, NamedTuple

from benchmarks.common import data_folder, verdict
from benchmarks.models.measure import measure

Job = dict[str, Any]

IMAGES = {"model": "efficientnet-b0", "epochs": 1, "lr": 0.003, "dropout": 0.2, "l2": 1e-5}
TEXTS = {"model": "bilstm", "epochs": 1, "batch_size": 32, "lr": 0.01, "dropout": 0.3, "l2": 0}
TEXTS |= {"vocabulary_size": 20_000, "max_length": 256}


class Result(NamedTuple):
    seconds: float
    megabytes: float
    accuracy: float


def some_images(source: Path, folder: Path, training: int, validation: int) -> Job:
    """The first images of CIFAR-10, as a new folder."""
    folder.mkdir()
    shutil.copy(source / "batches.meta.txt", folder)
    for name, count in {"data_batch_1.bin": training, "test_batch.bin": validation}.items():
        (folder / name).write_bytes((source / name).read_bytes()[: count * 3073])
    return {"data": str(folder)}


def some_texts(source: Path, folder: Path, training: int, validation: int) -> Job:
    """The first rows of a table, as two files."""
    counts = {"data": training, "validation": validation}
    with gzip.open(source, "rt", newline="", encoding="utf-8") as table:
        rows = csv.reader(table)
        header = next(rows)
        for name, count in counts.items():
            with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([header, *itertools.islice(rows, count)])
    return {name: str(folder / f"{name}.csv") for name in counts}


def with_leanwatt(job: Job) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        options = job | {"device": "cpu"} | {n: Path(folder, n) for n in ("out", "dir", "json")}
        data = options.pop("data")
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        cost = measure("leanwatt", "train", data, *flags)
        return Result(
            cost.seconds, cost.megabytes, json.loads(options["json"].read_text())["accuracy"]
        )


def with_pytorch(job: Job) -> Result:
    cost = measure(sys.executable, "-m", "benchmarks.models.networks_peer", json.dumps(job))
    return Result(megabytes=cost.megabytes, **json.loads(cost.stdout))


def compare(what: str, job: Job, *, seeds: int, target: float) -> bool:
    print(what)
    ours: list[Result] = []
    theirs: list[Result] = []
    for seed in range(seeds):
        for side, results in (with_leanwatt, ours), (with_pytorch, theirs):
            results.append(side(job | {"seed": seed}))
            seconds, megabytes, accuracy = results[-1]
            name = side.__name__.removeprefix("with_")
            print(f"  {name:8} {seconds:6.1f} s {megabytes:6.0f} MB   accuracy {accuracy:.3f}")
    speed = min(r.seconds for r in theirs) / min(r.seconds for r in ours)
    memory = max(r.megabytes for r in ours) / max(r.megabytes for r in theirs)
    verdicts = [
        verdict("  times as fast", speed, target),
        verdict("  peak memory over the peer's", memory, 1, at_most=True),
    ]
    if seeds > 1:
        a, b = [r.accuracy for r in ours], [r.accuracy for r in theirs]
        shortfall = (mean(b) - mean(a)) / math.sqrt((variance(a) + variance(b)) / seeds)
        verdicts.append(verdict("  accuracy lost, in standard errors", shortfall, 3, at_most=True))
    return all(verdicts)


def run() -> bool:
    data = data_folder()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small = some_images(data / "cifar10", folder / "small", 10_000, 2000)
        small |= IMAGES | {"image_size": 32, "batch_size": 64}
        large = some_images(data / "cifar10", folder / "large", 192, 32)
        large |= IMAGES | {"image_size": 224, "batch_size": 16}
        reviews = some_texts(data / "text" / "imdb.csv.gz", folder, 6400, 1600) | TEXTS
        verdicts = [
            compare("EfficientNet-B0, 10,000 images of 32x32", small, seeds=3, target=3),
            compare("EfficientNet-B0, 192 images of 224x224", large, seeds=1, target=1),
            compare("BiLSTM, 6,400 IMDb reviews", reviews, seeds=3, target=2),
        ]
    return all(verdicts)
