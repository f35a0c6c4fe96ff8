"""Whole labellings of real texts, answered from their true labels: do the intervals cover?"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from benchmarks.common import verdict
from tests.command import leanwatt
from tests.labelling.rig import Person, Server, write_table

POOL = 2000
LABELS = 400


def one_labelling(texts: pd.DataFrame, seed: int) -> tuple[bool, list[bool], float]:
    """Whether the intervals held for F1 and for each share, and how skewed the labels were."""
    drawn = texts.sample(POOL, random_state=seed)
    truth = dict(zip(drawn.text, drawn.label, strict=True))
    shares = drawn.label.value_counts(normalize=True)
    file = write_table(truth, name=f"{seed}.csv")
    cheap = ["--model", "bilstm", "--epochs", 5]
    server = Server(file, "--classes", ",".join(shares.index), "--seed", seed, *cheap)
    try:
        person = Person(server)
        person.label(truth, LABELS)
        classes = server.overview()["classes"]
        finished = server.finish()["finished"]
    finally:
        server.kill()

    # The true F1 is on texts that the labelling could not choose from.
    write_table(texts.text.drop(drawn.index), name="rest.csv")
    leanwatt("predict", finished["model"], "rest.csv", "--out", "predicted.csv")
    predicted = pd.read_csv("predicted.csv").prediction
    f1 = f1_score(texts.label.drop(drawn.index), predicted, average="macro")
    return (
        finished["f1"]["low"] <= f1 <= finished["f1"]["high"],
        [one["share"]["low"] <= shares[one["name"]] <= one["share"]["high"] for one in classes],
        max(abs(one["labels"] / LABELS - shares[one["name"]]) for one in classes),
    )


def measure(data: Path, repeats: int) -> bool:
    texts = pd.read_csv(data / "text" / "claimbuster.csv.gz")
    texts = texts[~texts.text.str.lower().duplicated()].head(3 * POOL)
    f1, shares, skew = zip(*(one_labelling(texts, seed) for seed in range(repeats)), strict=True)
    print(f"  the labels' worst share was off by {100 * np.mean(skew):.0f} points on average")
    # Chance alone takes a true 95% this low in one run of twenty.
    least = round(95 - 164 * np.sqrt(0.95 * 0.05 / repeats))
    met = verdict(f"F1 covered, % of {repeats} labellings", 100 * np.mean(f1), least)
    return verdict("class shares covered, %", 100 * np.mean(shares), least) and met
