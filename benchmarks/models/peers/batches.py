"""What both predicting peers do around their model."""

import csv
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.models.texts import column


def predict(
    model: Path,
    table: Path,
    out: Path,
    encode: Callable[[list[str]], list[list[int]]],
    logits: Callable[[np.ndarray, np.ndarray], np.ndarray],
    tokens: int | None,
) -> None:
    """`logits` takes padded ids and their mask. With `tokens`, texts are sorted by length into
    batches of that many padded tokens. Without, they go 32 at a time in the table's order."""
    texts = column(table, "text")
    ids = encode(texts)
    order = sorted(range(len(ids)), key=lambda i: -len(ids[i]) if tokens else i)
    best = np.empty(len(ids), int)
    while order:
        count = max(1, tokens // len(ids[order[0]])) if tokens else 32
        batch, order = order[:count], order[count:]
        lengths = np.array([[len(ids[i])] for i in batch])
        mask = np.arange(lengths.max()) < lengths
        padded = np.zeros(mask.shape, np.int32)
        padded[mask] = np.concatenate([ids[i] for i in batch])
        best[batch] = logits(padded, mask.astype(np.int32)).argmax(1)
    classes = json.loads((model / "config.json").read_text())["id2label"]
    with out.open("w", encoding="utf-8", newline="") as file:
        rows = zip(texts, (classes[str(i)] for i in best), strict=True)
        csv.writer(file).writerows([("text", "prediction"), *rows])
