"""Active learning: in Python, on the labelling page, and simulated."""

import csv
from collections.abc import Iterator
from pathlib import Path

from benchmarks.scale import inputs
from benchmarks.scale.cost import Ladder, call, leanwatt
from benchmarks.scale.inputs import LONG, MANY, SHORT, Texts
from tests.labelling.rig import Person, Server, read_table

POOLS = {SHORT: (300, 10_000, 100_000), MANY: (300, 10_000, 100_000), LONG: (300, 2000, 20_000)}


def active() -> Iterator[Ladder]:
    for texts, pools in POOLS.items():
        yield Ladder(
            f"`run` to 200 labels, {texts}",
            "texts",
            pools,
            lambda n, t=texts: call("calls.learn", str(t.table(n)), 200),
            texts.table,
        )
        yield Ladder(
            f"`run` on {pools[1]:,} texts, {texts}",
            "labels",
            (30, 150, 1500),
            lambda n, t=texts: call("calls.learn", str(t.table(POOLS[t][1])), n),
            lambda _, t=texts: t.table(POOLS[t][1]),
        )
        yield Ladder(
            f"`predict`, {texts}",
            "texts",
            pools,
            lambda n, t=texts: call("calls.predict", str(t.table(n))),
            texts.table,
        )
    yield Ladder(
        f"`sift`, {SHORT}",
        "texts",
        (300, 3000, 30_000),
        lambda n: call("calls.sift", str(SHORT.table(n))),
        SHORT.table,
    )


def unlabelled(texts: Texts, rows: int) -> None:
    inputs.small_encoder()
    with texts.table(rows).open(newline="") as source, Path("texts.csv").open("w") as out:
        csv.writer(out).writerows(row[:1] for row in csv.reader(source))


def label_options(texts: Texts) -> list[object]:
    classes = ",".join(texts.class_names())
    return ["texts.csv", "--classes", classes, "--model", inputs.small_encoder()]


def sit(texts: Texts, rows: int, labels: int) -> None:
    """As a person does, this gives the quick model time to catch up: here, every fifth label."""
    server = Server(*label_options(texts))
    try:
        truth = {row["text"]: row["label"] for row in read_table(texts.table(rows))}
        person = Person(server)
        for _ in range(labels // 5):
            assert len(person.label(truth, 5)) == 5
            server.overview()
        server.overview()
        server.stop()
    finally:
        server.kill()


def label() -> Iterator[Ladder]:
    for texts, pools in POOLS.items():
        yield Ladder(
            f"50 labels, {texts}",
            "texts",
            pools,
            lambda n, t=texts: sit(t, n, 50),
            lambda n, t=texts: unlabelled(t, n),
        )
    yield Ladder(
        f"10,000 texts, {SHORT}",
        "labels",
        (10, 100, 1000),
        lambda n: sit(SHORT, 10_000, n),
        lambda _: unlabelled(SHORT, 10_000),
    )

    def begun(rows: int) -> None:
        unlabelled(SHORT, rows)
        sit(SHORT, rows, 50)

    pools = (300, 3000, 30_000)
    yield Ladder(
        "starting again after 50 labels", "texts", pools, lambda n: sit(SHORT, n, 0), begun
    )
    for more in (["--export", "out.csv"], ["--finish"]):
        yield Ladder(
            f"`{more[0]}` after 50 labels",
            "texts",
            pools,
            lambda _, words=more: leanwatt("label", *label_options(SHORT), *words),
            begun,
        )


def simulate() -> Iterator[Ladder]:
    def ladder(texts: Texts, sizes: tuple[int, int, int], recipe: str) -> Ladder:
        def work(rows: int) -> None:
            # The paper's rounds each train afresh, so its cost is linear only at a fixed number.
            step = ["--step", rows // 50] * (recipe == "paper")
            model = ["--model", inputs.small_encoder(), "--recipe", recipe, *step]
            leanwatt("simulate", texts.table(rows), *model, "--repeats", 1)

        def prepare(rows: int) -> None:
            texts.table(rows)
            inputs.small_encoder()

        return Ladder(f"{recipe}, {texts}", "texts", sizes, work, prepare)

    yield ladder(SHORT, (100, 400, 4000), "lean")
    yield ladder(MANY, (300, 400, 4000), "lean")
    yield ladder(LONG, (30, 50, 500), "lean")
    yield ladder(SHORT, (100, 200, 2000), "paper")
