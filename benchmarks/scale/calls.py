"""Uses of the Python package, for probe.py. The user's own work in them is next to nothing."""

import contextlib
import csv
from collections.abc import Iterator
from pathlib import Path

import leanwatt as lw
from benchmarks.scale.problem import EPOCHS, names, score

type Steps = Iterator[None]


def spans(count: int) -> Steps:
    """A ledger as use leaves it: one run in ten holds nine spans."""
    yield
    for number in range(count // 10):
        with lw.meter(f"job {number}"):
            for epoch in range(9):
                with lw.meter(f"epoch {epoch}"):
                    pass


def nested_spans(depth: int) -> Steps:
    yield
    with contextlib.ExitStack() as stack:
        for level in range(depth):
            stack.enter_context(lw.meter(f"level {level}"))


def runs(folder: str) -> Steps:
    yield
    assert lw.runs(dir=folder)


def space(parameters: int) -> dict[str, object]:
    kinds = [lw.Float(0, 1), lw.Float(1e-3, 1, log=True), lw.Choice([0, 0.25, 0.5, 1])]
    return {name: kinds[i % 3] for i, name in enumerate(names(parameters))}


def study(algorithm: str, parameters: int, epochs: int) -> Steps:
    """Under a budget of so many epochs."""
    yield
    asked = lw.Study(
        space(parameters), algorithm=algorithm, max_epochs=EPOCHS, budget=f"{100 * epochs}J"
    )
    while job := asked.ask():
        for epoch in range(job.start + 1, job.until + 1):
            asked.tell(job.trial, epoch, score(job.params.values(), epoch), joules=100)
    assert asked.best


def tuned(parameters: int, trials: int, epochs: int = EPOCHS, **options: object) -> lw.Result:
    def train(trial: lw.Trial) -> Iterator[float]:
        for epoch in range(1, epochs + 1):
            yield score(trial.params.values(), epoch)

    return lw.tune(train, space(parameters), max_epochs=epochs, trials=trials, **options)


def tune(parameters: int, trials: int, epochs: int, options: dict[str, object]) -> Steps:
    yield
    tuned(parameters, trials, epochs, **options)


def read(table: str) -> tuple[list[str], list[str]]:
    with Path(table).open(newline="", encoding="utf-8") as file:
        _, *rows = csv.reader(file)
    return [text for text, _ in rows], [label for _, label in rows]


def learn(table: str, count: int) -> Steps:
    texts, labels = read(table)
    yield
    learner = lw.ActiveLearner(texts)
    learner.run(lambda ids: [labels[i] for i in ids], labels=count)
    assert len(learner.labels) == count


def predict(table: str) -> Steps:
    texts, labels = read(table)
    learner = lw.ActiveLearner(texts[:200])
    learner.teach(range(200), labels[:200])
    learner.fit()
    yield
    assert len(learner.predict(texts)) == len(texts)


def sift(table: str) -> Steps:
    """Texts arrive 50 at a time, and one in twenty is labelled."""
    texts, labels = read(table)
    yield
    learner = lw.ActiveLearner([])
    for start in range(0, len(texts), 50):
        ids = learner.sift(texts[start : start + 50], share=0.05)
        learner.teach(ids, [labels[i] for i in ids])
