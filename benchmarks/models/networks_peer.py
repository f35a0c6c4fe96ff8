"""EfficientNet-B0 and the BiLSTM in PyTorch, with leanwatt's recipe and PyTorch's fastest settings.

As a program it takes a job as JSON, and prints the time of training and validating, and the
accuracy. Imports, reading and tokenising are not timed.
"""

import csv
import json
import math
import re
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.models.measure import clock

Job = dict[str, Any]
Inputs = Callable[[Tensor], tuple[Tensor, ...]]


def efficientnet(classes: int, dropout: float) -> nn.Module:
    """torchvision's, with leanwatt's first weights and without stochastic depth."""
    from torchvision.models import efficientnet_b0

    model = efficientnet_b0(num_classes=classes, dropout=dropout, stochastic_depth_prob=0)
    for part in model.modules():
        if isinstance(part, nn.Conv2d):
            fan_out = math.prod(part.kernel_size) * part.out_channels / part.groups
            nn.init.uniform_(part.weight, -math.sqrt(6 / fan_out), math.sqrt(6 / fan_out))
        if getattr(part, "use_res_connect", False):
            nn.init.zeros_(part.block[-1][1].weight)
    nn.init.uniform_(model.classifier[1].weight, -(1280**-0.5), 1280**-0.5)
    return model


class BiLstm(nn.Module):
    """Unless `exact`, the reverse direction reads the padding too, which is much faster."""

    def __init__(self, words: int, classes: int, dropout: float, *, exact: bool = False) -> None:
        super().__init__()
        self.exact = exact
        self.embedding = nn.Embedding(words, 128)
        self.lstm = nn.LSTM(128, 64, bidirectional=True)
        self.dropout = nn.Dropout(dropout)
        self.classifier = nn.Linear(128, classes)
        nn.init.uniform_(self.embedding.weight, -0.1, 0.1)
        nn.init.zeros_(self.embedding.weight[0])

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        vectors = self.embedding(words[:, : lengths.max()].T)
        if self.exact:
            packed = nn.utils.rnn.pack_padded_sequence(vectors, lengths, enforce_sorted=False)
            states = nn.utils.rnn.pad_packed_sequence(self.lstm(packed)[0])[0]
        else:
            states = self.lstm(vectors)[0]
        padding = torch.arange(len(states))[:, None, None] >= lengths[:, None]
        return self.classifier(self.dropout(states.masked_fill(padding, -math.inf).max(0).values))


def split(text: str) -> list[str]:
    """leanwatt's words, for English."""
    return re.findall(r"[^\W_]+|\S", text.lower())


def encode(texts: list[str], vocabulary: list[str], max_length: int) -> tuple[Tensor, Tensor]:
    numbers = {word: number for number, word in enumerate(vocabulary)}
    rows = [torch.tensor([numbers.get(w, 0) for w in split(t)[:max_length]] or [0]) for t in texts]
    return nn.utils.rnn.pad_sequence(rows, batch_first=True), torch.tensor(list(map(len, rows)))


def rate(done: float) -> float:
    """The share of the peak learning rate, when a share `done` of training is over."""
    return done / 0.05 if done < 0.05 else (1 + math.cos(math.pi * (done - 0.05) / 0.95)) / 2


def fit(model: nn.Module, inputs: Inputs, labels: Tensor, count: int, job: Job) -> Job:
    """Trains on the first `count` examples, and validates on the rest."""
    start = clock()
    groups = [
        {"params": [p for p in model.parameters() if p.dim() > 1], "weight_decay": job["l2"]},
        {"params": [p for p in model.parameters() if p.dim() == 1]},
    ]
    optimizer = torch.optim.Adam(groups, fused=True)
    steps = math.ceil(count / job["batch_size"])
    batches = [b for _ in range(job["epochs"]) for b in torch.randperm(count).tensor_split(steps)]
    for step, batch in enumerate(batches):
        for group in optimizer.param_groups:
            group["lr"] = job["lr"] * rate((step + 0.5) / len(batches))
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(*inputs(batch)), labels[batch]).backward()
        optimizer.step()
    model.eval()
    with torch.inference_mode():
        rest = torch.arange(count, len(labels)).split(job["batch_size"])
        right = sum((model(*inputs(b)).argmax(1) == labels[b]).sum().item() for b in rest)
    return {"seconds": clock() - start, "accuracy": right / (len(labels) - count)}


def fit_images(job: Job) -> Job:
    files = [Path(job["data"]) / name for name in ("data_batch_1.bin", "test_batch.bin")]
    parts = [np.fromfile(file, np.uint8).reshape(-1, 3073) for file in files]
    records = torch.from_numpy(np.concatenate(parts))
    images = records[:, 1:].reshape(-1, 3, 32, 32).float()
    images = nn.functional.interpolate(images, job["image_size"], mode="bilinear")
    images -= images.mean((0, 2, 3), keepdim=True)
    images /= images.std((0, 2, 3), keepdim=True)
    images = images.contiguous(memory_format=torch.channels_last)
    model = efficientnet(10, job["dropout"]).to(memory_format=torch.channels_last)
    return fit(model, lambda batch: (images[batch],), records[:, 0].long(), len(parts[0]), job)


def read_rows(path: str) -> list[dict[str, str]]:
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def fit_texts(job: Job) -> Job:
    rows = read_rows(job["data"])
    count = len(rows)
    rows += read_rows(job["validation"])
    texts = [row["text"] for row in rows]
    classes, labels = np.unique([row["label"] for row in rows], return_inverse=True)
    counts = Counter(word for text in texts[:count] for word in split(text))
    vocabulary = ["[unknown]", *(w for w, _ in counts.most_common(job["vocabulary_size"] - 1))]
    words, lengths = encode(texts, vocabulary, job["max_length"])
    model = BiLstm(len(vocabulary), len(classes), job["dropout"])
    return fit(model, lambda b: (words[b], lengths[b]), torch.tensor(labels), count, job)


if __name__ == "__main__":
    given = json.loads(sys.argv[1])
    torch.manual_seed(given["seed"])
    torch.set_flush_denormal(True)
    print(json.dumps((fit_texts if given["model"] == "bilstm" else fit_images)(given)))
