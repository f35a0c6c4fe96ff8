"""Predicts with transformers in fp32: MODEL TABLE OUT sorted|unsorted."""

import sys
from pathlib import Path

import torch
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
)

from benchmarks.models.measure import clock, threads
from benchmarks.models.peers.batches import predict
from benchmarks.models.peers.families import import_families

import_families()
start = clock()
folder, table, out = map(Path, sys.argv[1:4])
tokenizer = AutoTokenizer.from_pretrained(folder)
model = AutoModelForSequenceClassification.from_pretrained(folder)
with torch.inference_mode():
    predict(
        folder,
        table,
        out,
        lambda texts: tokenizer(texts, truncation=True)["input_ids"],
        lambda ids, mask: model(torch.from_numpy(ids), torch.from_numpy(mask)).logits.numpy(),
        512 * threads() if sys.argv[4] == "sorted" else None,  # the fastest of 64 to 2048
    )
print(clock() - start)
