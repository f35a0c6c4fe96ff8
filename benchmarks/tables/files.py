"""Saves real data in each format: python -m benchmarks.tables.files FOLDER"""

import shutil
import sys
from pathlib import Path

import pandas as pd

from benchmarks.common import data_folder

folder = Path(sys.argv[1])
texts = data_folder() / "text"
shutil.copy(texts / "imdb.csv.gz", folder)
reviews = pd.read_csv(texts / "imdb.csv.gz")
reviews.to_csv(folder / "imdb.csv", index=False)
reviews.to_json(folder / "imdb.jsonl", orient="records", lines=True)
reviews.to_parquet(folder / "imdb.parquet")
pd.read_csv(texts / "liar.csv.gz").to_excel(folder / "liar.xlsx", index=False)
sentences = pd.read_csv(texts / "cola.csv.gz")
for rows in (1000, 1_000_000):
    sample = sentences.sample(rows, replace=True, random_state=0)
    sample.to_csv(folder / f"cola-{rows}.csv", index=False)
