"""`leanwatt inspect` beside pandas and PyArrow, and `leanwatt predict` on a million rows.

Times are CPU seconds on one thread, of the whole command.
"""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.common import verdict
from benchmarks.models.measure import Cost, measure

FILES = [
    "cola-1000.csv",
    "cola-1000000.csv",
    "imdb.csv",
    "imdb.csv.gz",
    "imdb.jsonl",
    "imdb.parquet",
    "liar.xlsx",
]
SPEED_TARGET = 2
MEMORY_GROWTH_TARGET = 1.25


def best_of_three(*command: object) -> Cost:
    return min((measure(*command) for _ in range(3)), key=lambda cost: cost.seconds)


def inspecting(file: Path) -> bool:
    ours = best_of_three("leanwatt", "inspect", file)
    print(f"{file.name}: leanwatt {ours.seconds:.3f} s, {ours.megabytes:.0f} MB")
    times = []
    for peer in ["pandas"] if file.suffix == ".xlsx" else ["pandas", "pyarrow"]:
        theirs = best_of_three(sys.executable, "-m", "benchmarks.tables.peer", peer, file)
        rows, working = theirs.stdout.split()
        if f"rows: {rows}\n" not in ours.stdout:
            sys.exit(f"{peer} counts {rows} rows, but leanwatt says:\n{ours.stdout}")
        print(
            f"  {peer} {theirs.seconds:.3f} s ({float(working):.3f} s after its imports), "
            f"{theirs.megabytes:.0f} MB"
        )
        times.append(theirs.seconds)
    return verdict("  times as fast as the best peer", min(times) / ours.seconds, SPEED_TARGET)


def predicting(folder: Path) -> bool:
    model = folder / "model"
    measure("leanwatt", "train", folder / FILES[0], "--model", "bilstm", "--out", model)
    peaks = []
    for name in FILES[:2]:
        cost = measure("leanwatt", "predict", model, folder / name, "--out", folder / "out.csv")
        print(f"predict {name}, BiLSTM: {cost.seconds:.2f} s, {cost.megabytes:.0f} MB")
        peaks.append(cost.megabytes)
    return verdict("  growth of memory", peaks[1] / peaks[0], MEMORY_GROWTH_TARGET, at_most=True)


def main() -> bool:
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(OMP_NUM_THREADS="1", LEANWATT_DIR=f"{name}/ledger")
        measure(sys.executable, "-m", "benchmarks.tables.files", name)
        verdicts = [inspecting(Path(name, file)) for file in FILES]
        return all([*verdicts, predicting(Path(name))])


sys.exit(0 if main() else 1)
