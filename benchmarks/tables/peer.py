"""Counts a table's labels as a user of pandas or PyArrow would, and prints the rows and the time.

python -m benchmarks.tables.peer pandas|pyarrow FILE
"""

import sys
import time


def with_pandas(file: str) -> tuple[float, int]:
    import pandas as pd

    start = time.process_time()
    if file.endswith(".jsonl"):
        table = pd.read_json(file, lines=True)
    elif file.endswith(".parquet"):
        table = pd.read_parquet(file)
    elif file.endswith(".xlsx"):
        table = pd.read_excel(file)
    else:
        table = pd.read_csv(file)
    return start, int(table["label"].value_counts().sum())


def with_pyarrow(file: str) -> tuple[float, int]:
    from pyarrow import compute, csv, json, parquet

    start = time.process_time()
    if file.endswith(".jsonl"):
        table = json.read_json(file)
    elif file.endswith(".parquet"):
        table = parquet.ParquetFile(file).read()
    else:
        table = csv.read_csv(file, parse_options=csv.ParseOptions(newlines_in_values=True))
    return start, compute.sum(table["label"].value_counts().field("counts")).as_py()


start, rows = {"pandas": with_pandas, "pyarrow": with_pyarrow}[sys.argv[1]](sys.argv[2])
print(rows, time.process_time() - start)
