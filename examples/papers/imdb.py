"""Red, Green and lean tuning of the BiLSTM. DATA is IMDb's aclImdb folder, or a CSV file (it may
be gzipped) with a header, and then a review and its label in each row."""

import csv
import gzip
import io
import random
import sys
from pathlib import Path

from red_green import Experiment, Size, main

Review = tuple[str, str]


def rows_of(path: Path) -> list[Review]:
    if path.is_dir():
        files = sorted(file for label in ("neg", "pos") for file in path.glob(f"*/{label}/*.txt"))
        return [(file.read_text(encoding="utf-8"), file.parent.name) for file in files]
    try:
        with (gzip.open if path.suffix == ".gz" else open)(
            path, "rt", encoding="utf-8", newline=""
        ) as file:
            return [(text, label) for text, label in filter(any, csv.reader(file))][1:]
    except (OSError, ValueError, csv.Error) as error:
        sys.exit(f"{path} must be a UTF-8 CSV file with two columns, review and label: {error}")


def read(path: Path) -> list[Review]:
    """Each review once, so that no copy of a test review is trained on."""
    reviews = list(dict(rows_of(path)).items())
    random.Random(0).shuffle(reviews)
    return reviews


def encode(reviews: list[Review]) -> dict[str, bytes]:
    text = io.StringIO()
    csv.writer(text).writerows([("text", "label"), *reviews])
    return {".csv": text.getvalue().encode()}


IMDB = Experiment(
    description=__doc__,
    space=Path(__file__).with_suffix(".toml"),
    middle="vocabulary_size=20000,max_length=300,epochs=5,optimizer=adam,batch_size=64",
    # The paper's BOHB trials, in Tables 9 and 10, have other lengths than its PBT trials.
    algorithms={"bohb": ("--param", "max_length=100,300,2000"), "pbt": ()},
    exchange_epochs=2,
    sizes={
        "full": Size(32_000, 8000, 9000, trials=30, repeats=3, lean_budget=None),
        "all-trials": Size(1000, 400, 3000, trials=30, repeats=1, lean_budget=None),
        "reduced": Size(1000, 400, 3000, trials=10, repeats=2, lean_budget=2),
        "tiny": Size(32, 16, 16, trials=3, repeats=1, lean_budget=1),
    },
    read=read,
    encode=encode,
)

if __name__ == "__main__":
    main(IMDB)
