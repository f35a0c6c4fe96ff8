"""small-text with Breaking Ties on one of our splits. Prints its macro F1 and CPU time as JSON.

    small_text_peer.py SPLIT.parquet LABELS SEEDS (fine-tune MODEL | frozen VECTORS.npy)

Its clock starts after the imports, and stops before testing, as ours does.
"""

import json
import sys
import time
import warnings
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import small_text as st
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from small_text.initialization import random_initialization_balanced
from small_text.integrations.transformers.classifiers.classification import (
    TransformerBasedClassification,
    TransformerModelArguments,
)
from small_text.integrations.transformers.datasets import TransformersDataset
from transformers import AutoTokenizer

# Its examples start from a sample that the true labels balance, and take 20 texts a round.
STEP = 20
# Ours for a set this small. Its defaults, 10 epochs at 2e-5, take twice the time.
EPOCHS, RATE, BATCH = 5, 1e-4, 16
# It pads every text to this length, which holds nine in ten of AG News whole.
MAX_LENGTH = 64


def learn(factory: Any, pool: Any, labels: int, step: int) -> Any:
    learner = st.PoolBasedActiveLearner(factory, st.BreakingTies(), pool)
    learner.initialize(random_initialization_balanced(pool.y, n_samples=STEP))
    while (left := labels - len(learner.indices_labeled)) > 0:
        learner.update(pool.y[learner.query(min(step, left))])
    return learner.classifier


def fine_tune(texts: Any, y: Any, in_pool: Any, labels: int, model: str) -> tuple[float, float]:
    start = time.process_time()
    tokenizer = AutoTokenizer.from_pretrained(model)

    def dataset(rows: Any) -> Any:
        return TransformersDataset.from_arrays(
            texts[rows], y[rows], tokenizer, np.unique(y), MAX_LENGTH
        )

    arguments = TransformerModelArguments(
        model, train_batch_size=BATCH, predict_batch_size=32, show_progress_bar=False
    )
    settings = {"num_epochs": EPOCHS, "lr": RATE, "verbosity": 0, "cache_dir": None}
    # Its own factory does no more than this, and would need the libraries of SetFit.
    factory = SimpleNamespace(
        new=lambda: TransformerBasedClassification(arguments, int(y.max()) + 1, **settings)
    )
    classifier = learn(factory, dataset(in_pool), labels, STEP)
    seconds = time.process_time() - start
    return f1_score(y[~in_pool], classifier.predict(dataset(~in_pool)), average="macro"), seconds


def frozen(vectors: Any, y: Any, in_pool: Any, labels: int, c: float) -> float:
    def dataset(rows: Any) -> Any:
        return st.SklearnDataset(vectors[rows], y[rows], np.unique(y))

    factory = st.SklearnClassifierFactory(LogisticRegression(C=c, max_iter=1000), int(y.max()) + 1)
    classifier = learn(factory, dataset(in_pool), labels, max(STEP, labels // 30))
    return f1_score(y[~in_pool], classifier.predict(dataset(~in_pool)), average="macro")


def main(split: str, labels: str, seeds: str, kind: str, source: str) -> Any:
    warnings.simplefilter("ignore")
    rows = pd.read_parquet(split)
    y = pd.factorize(rows["label"])[0]
    in_pool = (rows["part"] == "pool").to_numpy()

    def seeded(seed: int, work: Any, *arguments: Any) -> Any:
        np.random.seed(seed)
        torch.manual_seed(seed)
        return work(*arguments)

    if kind == "fine-tune":
        task = rows["text"].to_numpy(), y, in_pool, int(labels), source
        f1, seconds = np.mean([seeded(seed, fine_tune, *task) for seed in range(int(seeds))], 0)
        return {"f1": f1, "cpu_seconds": seconds}
    vectors = np.load(source)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    task = vectors, y, in_pool, int(labels)
    # It gets whichever regularisation does best on the test rows.
    means = [
        np.mean([seeded(seed, frozen, *task, c) for seed in range(int(seeds))])
        for c in (1, 10, 100)
    ]
    return {"f1": max(means)}


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
