"""The data sets of the benchmark, and `leanwatt simulate` on them."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.common import data_folder

# Simulations resume from here, so an interrupted benchmark goes on. Delete it to measure afresh.
LEDGER = Path(os.environ.get("LEANWATT_DIR", "build/bench/active"))

# The rows that are sampled of each set, or None for all.
HEADLINE = {"ag_news": None}
THRICE = {"claimbuster": None, "claim_detection": None, "imdb": 1000}
ONCE = {
    "cola": 3000,
    "goemotions": 3000,
    "liar": 2000,
    "twitter_sentiment": 2000,
    "yahoo_answers_2class": 600,
    "medical_abstracts": 400,
    "news_topic": 250,
}


def table(name: str) -> Path:
    return data_folder() / "text" / f"{name}.csv.gz"


def simulate(name: str, rows: int | None, *options: object) -> Any:
    """The command's JSON, with its own choice of encoder."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "result.json"
        command = ["leanwatt", "simulate", table(name), "--dir", LEDGER, "--json", result, *options]
        command += ["--rows", rows] if rows else []
        subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
        return json.loads(result.read_text())
