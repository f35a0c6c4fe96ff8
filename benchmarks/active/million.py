"""How long a query takes on a pool of a million texts. It runs alone, for its peak memory."""

import csv
import gzip
import random
import resource
import sys
import time

import leanwatt as lw
from benchmarks.active.sets import table
from benchmarks.common import verdict

SIZE = 1_000_000
STEP = 50
ROUNDS = 40


def pool(name: str) -> tuple[list[str], list[str]]:
    """Each text is the first half of one real text and the second half of another of its class."""
    with gzip.open(table(name), "rt", newline="") as stream:
        rows = list(csv.DictReader(stream))
    of_class: dict[str, list[str]] = {}
    for row in rows:
        of_class.setdefault(row["label"], []).append(row["text"])
    chance = random.Random(0)
    labels = [row["label"] for row in chance.choices(rows, k=SIZE)]
    pairs = (chance.choices(of_class[label], k=2) for label in labels)
    return [one[: len(one) // 2] + other[len(other) // 2 :] for one, other in pairs], labels


def main(name: str) -> bool:
    texts, labels = pool(name)
    start = time.process_time()
    learner = lw.ActiveLearner(texts, sorted(set(labels)))
    ready = time.process_time() - start
    seconds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        ids = learner.query(STEP)
        seconds.append(time.process_time() - start)
        learner.teach(ids, [labels[i] for i in ids])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(
        f"a million texts made of {name}: ready in {ready:.1f} CPU s; {ROUNDS} queries of {STEP}, "
        f"refits included, median {1000 * sorted(seconds)[ROUNDS // 2]:.0f} ms"
    )
    quick = verdict("  slowest query, in ms", 1000 * max(seconds), 200, at_most=True)
    return verdict("  peak memory with Python's own texts, in GB", peak, 4, at_most=True) and quick


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
