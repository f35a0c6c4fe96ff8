import json
import sqlite3
from contextlib import closing

from tests.command import leanwatt_json
from tests.data.tables import delimited, save
from tests.modelling.samples import reviews

ROWS = [(f"{text} {i}", label) for i, (text, label) in enumerate(reviews(300))]
PAPER = ["--recipe", "paper", "--step", 8]


def table(rows=ROWS, name="reviews.csv"):
    return save(name, delimited([("text", "label"), *rows]))


def simulate(encoder, *options, rows=ROWS):
    return leanwatt_json("simulate", table(rows), "--model", encoder, *options)


def stored_rounds(folder=".leanwatt"):
    """Without their costs, which differ from run to run."""
    with closing(sqlite3.connect(f"{folder}/ledger.db")) as ledger:
        query = "SELECT course, number, chosen, f1, ending FROM rounds ORDER BY 1, 2"
        return [(*row[:2], json.loads(row[2]), *row[3:]) for row in ledger.execute(query)]
