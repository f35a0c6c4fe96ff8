"""Tunes the learning rate of a Hugging Face Trainer, and meters each epoch.

python examples/frameworks/huggingface_trainer.py reviews.csv    # columns: text, label
"""

import argparse
import csv
import tempfile
from collections.abc import Iterator
from pathlib import Path

from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    EvalPrediction,
    Trainer,
    TrainingArguments,
)

import leanwatt as lw
from leanwatt.transformers import LeanwattCallback

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("table", type=Path)
parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
parser.add_argument("--trials", type=int, default=6)
args = parser.parse_args()

rows = list(csv.DictReader(args.table.read_text("utf-8-sig").splitlines(keepends=True)))
classes = sorted({row["label"] for row in rows})
tokenizer = AutoTokenizer.from_pretrained(args.model)
examples = [
    {**tokenizer(row["text"], truncation=True), "label": classes.index(row["label"])}
    for row in rows
]


def accuracy(prediction: EvalPrediction) -> dict[str, float]:
    return {"accuracy": (prediction.predictions.argmax(1) == prediction.label_ids).mean()}


def train(trial: lw.Trial) -> Iterator[float]:
    callback = LeanwattCallback("eval_accuracy", name=f"trial {trial.number}")
    with tempfile.TemporaryDirectory() as folder:
        trainer = Trainer(
            AutoModelForSequenceClassification.from_pretrained(args.model, num_labels=len(classes)),
            TrainingArguments(
                folder,
                num_train_epochs=trial.max_epochs,
                save_strategy="no",
                report_to="none",
                disable_tqdm=True,
                **trial.params,
            ),
            train_dataset=[example for i, example in enumerate(examples) if i % 5],
            eval_dataset=examples[::5],
            processing_class=tokenizer,
            compute_metrics=accuracy,
            callbacks=[callback],
        )
        yield from callback.scores(trainer.train)


space = {"learning_rate": lw.Float(1e-5, 1e-3, log=True)}
result = lw.tune(train, space, max_epochs=3, trials=args.trials)
print(f"accuracy {result.best.value:.3f} with {result.best.params}")
print(f"{result.energy_wh:.3g} Wh ({result.source}), {result.co2e_g:.3g} g CO2e")
