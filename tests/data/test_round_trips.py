"""Seeded random tables of every kind of value, written by leanwatt and read by other libraries."""

import csv
import json
import random
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest

from tests.data.tables import probe, records, save

LETTERS = [
    *",;\t|\"'\\\n<&= ",
    "\r\n",
    "é",
    "語",
    "🙂",
    "\u2028",
    "1",
    "NA",
    "null",
    "word",
    " word",
]


def words(chance):
    return "w" + "".join(chance.choices(LETTERS, k=chance.randint(0, 12)))


KINDS = {
    "words": words,
    "digits": lambda chance: chance.choice(["007", "1.50", "1e5", "true", "2024-01-31"]),
    "whole": lambda chance: chance.randint(-(10 ** chance.randint(0, 13)), 10**13),
    "real": lambda chance: chance.uniform(-1, 1) * 10.0 ** chance.randint(-300, 300),
    "truth": lambda chance: chance.random() < 0.5,
}


def random_table(seed):
    """Saved as t.jsonl. A tenth of the values are missing, but never a row's text."""
    chance = random.Random(seed)
    kinds = chance.choices(list(KINDS.values()), k=chance.randint(0, 8))
    columns = {f"{words(chance)}{number}": kind for number, kind in enumerate(kinds)}
    rows = [
        {"text": "some more " + words(chance)}
        | {name: kind(chance) if chance.random() < 0.9 else None for name, kind in columns.items()}
        for _ in range(chance.choice([1, 2, 40, 600]))
    ]
    escaped = chance.random() < 0.5
    save("t.jsonl", "\n".join(json.dumps(row, ensure_ascii=escaped) for row in rows))
    return rows


def spelt(rows):
    def text(value):
        return value if isinstance(value, str) else "" if value is None else json.dumps(value)

    return [list(rows[0]), *([text(value) for value in row.values()] for row in rows)]


@pytest.mark.parametrize("seed", range(8))
def test_other_libraries_read_what_was_written(seed):
    rows = random_table(seed)
    for name in ("o.parquet", "o.xlsx", "o.csv", "o.tsv"):
        probe("convert", "t.jsonl", name)
    assert pq.read_table("o.parquet").to_pylist() == rows
    names, *values = openpyxl.load_workbook("o.xlsx").active.values
    assert [dict(zip(names, row, strict=True)) for row in values] == rows
    for name, separator in (("o.csv", ","), ("o.tsv", "\t")):
        with Path(name).open(newline="", encoding="utf-8") as file:
            assert list(csv.reader(file, delimiter=separator)) == spelt(rows)


@pytest.mark.parametrize("seed", range(8, 20))
def test_a_table_survives_any_chain_of_formats(seed):
    rows, last = random_table(seed), "t.jsonl"
    typed = ["parquet", "xlsx", "jsonl.gz"]
    chain = random.Random(seed).choices(typed + ["csv", "tsv.gz"] * (seed % 2), k=4)
    for step, extension in enumerate(chain):
        probe("convert", last, last := f"{step}.{extension}")
    if set(chain) <= set(typed):
        assert records(last) == rows
    else:
        assert spelt(records(last)) == spelt(rows)
