"""The real workloads' inputs, prepared once so that a study spends its time on training."""

import functools
import pickle
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.common import data_folder

CACHE = Path(__file__).resolve().parents[3] / "build" / "bench" / "tune"

Splits = list[tuple[Any, np.ndarray]]  # inputs and labels to train, validate and test on


def cut(x: Any, y: np.ndarray, train: int, validate: int) -> Splits:
    edges = [0, train, train + validate, min(train + validate + 4000, len(y))]
    return [(x[edges[i] : edges[i + 1]], y[edges[i] : edges[i + 1]]) for i in range(3)]


def cifar(side: int) -> tuple[np.ndarray, np.ndarray]:
    rows = np.fromfile(data_folder() / "cifar10/data_batch_1.bin", np.uint8).reshape(-1, 3073)
    blocks = rows[:, 1:].reshape(-1, 3, side, 32 // side, side, 32 // side)
    x = blocks.mean(axis=(3, 5), dtype=np.float32)
    return (x - x.mean()) / x.std(), rows[:, 0].astype(np.int64)


def texts(name: str, count: int) -> tuple[list[str], np.ndarray]:
    import pandas as pd

    table = pd.read_csv(data_folder() / f"text/{name}.csv.gz", nrows=count)
    return list(table["text"]), pd.factorize(table["label"])[0].astype(np.int64)


def cifar_pixels() -> Splits:
    return cut(*cifar(8), train=2500, validate=1500)


def cifar_components() -> Splits:
    from sklearn.decomposition import PCA

    x, y = cifar(16)
    x = x.reshape(len(x), -1)
    x = PCA(48, whiten=True, random_state=0).fit(x[:4000]).transform(x)
    return cut(x.astype(np.float32), y, train=4000, validate=2000)


def cifar_table() -> Splits:
    """Whether an image shows a cat, dog, deer, bird or horse, from 16 principal components."""
    return [(x[:, :16].copy(), np.isin(y, (2, 3, 4, 5, 7))) for x, y in cifar_components()]


def tweet_ngrams() -> Splits:
    from sklearn.feature_extraction.text import TfidfVectorizer

    x, y = texts("twitter_sentiment", 14000)
    splits = cut(x, y, train=7000, validate=3000)
    kinds = {
        "words": TfidfVectorizer(min_df=2),
        "pairs": TfidfVectorizer(min_df=2, ngram_range=(1, 2)),
        "letters": TfidfVectorizer(min_df=5, ngram_range=(4, 4), analyzer="char_wb"),
    }
    for vectorizer in kinds.values():
        vectorizer.fit(splits[0][0])
    return [({kind: v.transform(x) for kind, v in kinds.items()}, y) for x, y in splits]


def news_tokens() -> Splits:
    """The first 24 known words of each text, as numbers from 1 to 3000."""
    from sklearn.feature_extraction.text import CountVectorizer

    x, y = texts("ag_news", 10000)
    counter = CountVectorizer(max_features=3000, stop_words="english").fit(x[:4000])
    words, known = counter.build_analyzer(), counter.vocabulary_
    tokens = [([known[w] + 1 for w in words(text) if w in known] + [0] * 24)[:24] for text in x]
    return cut(np.array(tokens), y, train=4000, validate=2000)


@functools.cache
def load(name: str) -> Splits:
    file = CACHE / f"{name}.pickle"
    if not file.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps(globals()[name]()))
    return pickle.loads(file.read_bytes())
