"""Small data sets that a model learns in a second."""

import csv
import random
from pathlib import Path

from PIL import Image

from tests.data.tables import delimited, save

WORDS = {"bad": ["cold", "stale", "rude"], "good": ["warm", "fresh", "kind"], "odd": ["blue"]}
FILLERS = ["the", "soup", "bread", "waiter", "was", "and", "very", "our", "table", "today"]
QUICK = ["--model", "bilstm", "--epochs", 3, "--batch-size", 8, "--lr", 0.02]


def reviews(count, seed=0):
    chance = random.Random(seed)
    labels = [list(WORDS)[i % 3] for i in range(count)]
    return [
        (" ".join(chance.choices(FILLERS, k=4) + chance.choices(WORDS[c], k=2)), c) for c in labels
    ]


def table(name="reviews.csv", count=150, seed=0):
    return save(name, delimited([("text", "label"), *reviews(count, seed)]))


def pictures(folder, count=6):
    """Reddish and bluish images of several sizes."""
    for i in range(count):
        for name, colour in [("red", (250 - i, 9 * i, 0)), ("blue", (0, 9 * i, 250 - i))]:
            Path(folder, name).mkdir(parents=True, exist_ok=True)
            Image.new("RGB", (20 + 3 * i, 30), colour).save(Path(folder, name, f"{i}.png"))
    return folder


def read_csv(file):
    with Path(file).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def contents(folder):
    """Everything below a folder, hidden files too."""
    return {str(file): file.is_file() and file.read_bytes() for file in Path(folder).rglob("*")}
