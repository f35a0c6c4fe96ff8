"""What is too slow for a test: token ids on all the real texts, accuracy against PyTorch's, and
int8 against fp32 with fine-tuned weights.
"""

import statistics
import tempfile
from pathlib import Path

from benchmarks.common import data_folder, verdict
from benchmarks.models.texts import (
    MINILM,
    SST2,
    XLMR,
    Sample,
    agreement,
    column,
    download,
    peer,
    predict,
    train,
)

RECIPE = ["--epochs", 2, "--lr", 1e-4, "--batch-size", 16, "--max-length", 64]


def same_tokens(folder: Path) -> bool:
    sets = sorted(data_folder().glob("text/*.csv.gz"))
    tables = [Sample(path.name.split(".")[0], None).write(folder) for path in sets]
    verdicts = []
    for name in [MINILM, "FacebookAI/roberta-base", XLMR]:
        texts, wrong, _ = peer("tokens", download(name, weights=False), *tables).stdout.split()
        what = f"of {texts} texts, those with other ids from {name}"
        verdicts.append(verdict(what, int(wrong), 0, at_most=True))
    return all(verdicts)


def same_accuracy(folder: Path) -> bool:
    table, test = (
        Sample("goemotions", 480).write(folder),
        Sample("goemotions", 800, 480).write(folder),
    )
    # Both start from one classifier, whose head is as good as untrained.
    train(folder, download(MINILM), table, "--epochs", 1, "--lr", 1e-10, "--max-length", 3)
    start = (folder / "ours").rename(folder / "start")
    scores: dict[str, list[float]] = {"ours": [], "theirs": []}
    for seed in range(5):
        train(folder, start, table, *RECIPE, "--seed", seed)
        peer("train", start, table, folder / "theirs", *RECIPE, "--seed", seed)
        for who, own in scores.items():
            own.append(agreement(predict(folder, folder / who, test)[1], column(test, "label")))
    print(f"accuracy on goemotions: leanwatt {scores['ours']}, transformers {scores['theirs']}")
    means = [statistics.mean(own) for own in scores.values()]
    error = sum(statistics.variance(own) / len(own) for own in scores.values()) ** 0.5
    return verdict("shortfall, in standard errors", (means[1] - means[0]) / error, 3, at_most=True)


def same_predictions(folder: Path, title: str, model: object, sample: Sample) -> bool:
    table = sample.write(folder)
    rounded, exact = (
        predict(folder, model, table),
        predict(folder, model, table, "--full-precision"),
    )
    what = f"{title} on {sample.count} texts of {sample.name}, int8 as fp32 in %"
    return verdict(what, 100 * agreement(rounded[1], exact[1]), 99)


def run() -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        verdicts = [
            same_tokens(folder),
            same_accuracy(folder),
            same_predictions(folder, "MiniLM", folder / "ours", Sample("goemotions", 2000, 2000)),
            same_predictions(
                folder, "DistilBERT", download(SST2), Sample("twitter_sentiment", 1000)
            ),
        ]
    return all(verdicts)
