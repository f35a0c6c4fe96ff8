"""A ledger that the scribe sends in many pieces."""

import json
import random
import sqlite3
from contextlib import closing

import pytest

import leanwatt as lw
from tests.command import leanwatt
from tests.measure.helpers import sql

COUNT = 1000
NAMES = ["plain", 'a "b", c', "ü\n", "7"]


@pytest.fixture
def ids():
    """Oldest first, which is the order of neither their keys nor their rows."""
    leanwatt("run", "--", "true")
    [model], chance = sql("SELECT * FROM runs"), random.Random(0)
    rows = [
        model | {"id": f"{chance.getrandbits(64):016x}", "name": NAMES[i % 4], "started": 1e9 + i}
        for i in range(COUNT)
    ]
    with closing(sqlite3.connect(".leanwatt/ledger.db")) as ledger, ledger:
        ledger.execute("DELETE FROM runs")
        values = ", ".join(f":{column}" for column in model)
        ledger.executemany(f"INSERT INTO runs VALUES({values})", chance.sample(rows, COUNT))
    return [row["id"] for row in rows]


def listed(done):
    return [line.split()[0] for line in done.stdout.splitlines()[1:]]


def test_every_run_comes_once_and_in_order(ids):
    runs = lw.runs()
    assert [(run["id"], run["name"]) for run in runs] == list(zip(ids, NAMES * 250, strict=True))
    assert json.loads(leanwatt("export", "--format", "json").stdout) == runs
    assert listed(leanwatt("runs", "--all")) == ids


def test_the_latest_are_listed_and_the_rest_counted(ids):
    done = leanwatt("runs")
    assert listed(done) == ids[-50:]
    assert f"shows {COUNT - 50} earlier runs" in done.stderr
    assert f"{COUNT} runs" in leanwatt("doctor").stdout


@pytest.mark.parametrize("which", range(len(NAMES)))
def test_a_run_that_is_named_twice_comes_once(ids, which):
    other = (which + 1) % 4
    chosen = leanwatt("runs", "--all", NAMES[which], ids[which], ids[other], NAMES[which])
    assert listed(chosen) == [one for i, one in enumerate(ids) if i % 4 == which or i == other]
