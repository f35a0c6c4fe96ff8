"""Fine-tunes as transformers' Trainer does, in a bare loop that has none of its overhead."""

import argparse
from pathlib import Path

import torch
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    get_linear_schedule_with_warmup,
)
from transformers.trainer_pt_utils import get_length_grouped_indices

from benchmarks.models.measure import clock
from benchmarks.models.peers.families import import_families
from benchmarks.models.texts import column

parser = argparse.ArgumentParser()
for name in ["model", "table", "out"]:
    parser.add_argument(name, type=Path)
for name in ["--epochs", "--batch-size", "--max-length", "--seed"]:
    parser.add_argument(name, type=int, default=0)
parser.add_argument("--lr", type=float)
parser.add_argument("--group-by-length", action="store_true")
options = parser.parse_args()

import_families()
start = clock()
torch.manual_seed(options.seed)
names = column(options.table, "label")
classes = sorted(set(names))
labels = torch.tensor([classes.index(name) for name in names])
tokenizer = AutoTokenizer.from_pretrained(options.model, model_max_length=options.max_length)
ids = tokenizer(column(options.table, "text"), truncation=True)["input_ids"]
model = AutoModelForSequenceClassification.from_pretrained(
    options.model, id2label=dict(enumerate(classes))
).train()
groups = [
    {"params": [w for w in model.parameters() if w.dim() > 1], "weight_decay": 0.01},
    {"params": [w for w in model.parameters() if w.dim() == 1], "weight_decay": 0},
]
optimizer = torch.optim.AdamW(groups, options.lr, fused=True)
steps = options.epochs * -(-len(ids) // options.batch_size)
schedule = get_linear_schedule_with_warmup(optimizer, steps // 10, steps)

for _ in range(options.epochs):
    order = torch.randperm(len(ids))
    if options.group_by_length:
        lengths = list(map(len, ids))
        order = torch.tensor(get_length_grouped_indices(lengths, options.batch_size, 50))
    for batch in order.split(options.batch_size):
        inputs = tokenizer.pad({"input_ids": [ids[i] for i in batch]}, return_tensors="pt")
        model(**inputs, labels=labels[batch]).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
model.save_pretrained(options.out)
tokenizer.save_pretrained(options.out)
print(clock() - start)
