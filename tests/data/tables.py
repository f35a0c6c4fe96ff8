"""What the tests of the readers share."""

import csv
import io
import json
import subprocess
from pathlib import Path

from tests.command import leanwatt, leanwatt_json

ROWS = [
    ("The soup was cold, and the bread was stale", "bad"),
    ('They call it "the best in town" and it is', "good"),
    ("Crème brûlée worth the 12 € that it costs", "good"),
    ("We waited an hour; nobody came to our table", "bad"),
    ("Friendly staff and a view over the harbour", "good"),
    ("Too loud to talk, too dark to read the menu", "bad"),
    ("I would come back for the dumplings alone", "good"),
    ("The bill had two dishes that we never got", "bad"),
]
TABLE = [("text", "label"), *ROWS]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def save(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def probe(*arguments, status=0):
    done = subprocess.run(
        ["data_probe", *map(str, arguments)], capture_output=True, text=True, check=False
    )
    assert done.returncode == status, done.stderr
    return done


def records(file, *options):
    """Every row as it was read, by column name."""
    probe("convert", file, "read.jsonl", *options)
    return [json.loads(line) for line in Path("read.jsonl").read_bytes().splitlines()]


def cells(file, *options):
    return [tuple(record.values()) for record in records(file, *options)]


def inspect(file, *options):
    return leanwatt_json("inspect", file, *options)


def refusal(file, *options):
    return leanwatt("inspect", file, *options, status=2).stderr
