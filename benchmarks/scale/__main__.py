"""Every command and Python entry point, on a small job, a usual one and one ten times larger."""

import argparse
import contextlib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import data_folder, offline, verdict
from benchmarks.scale import learning, metering, modelling, tuning
from benchmarks.scale.cost import Ladder, cost_of

PARTS = {
    "meter": metering.meter,
    "ledger": metering.ledger,
    "search": tuning.search,
    "tune": tuning.tune,
    "frameworks": tuning.frameworks,
    "tables": modelling.tables,
    "models": modelling.models,
    "active": learning.active,
    "label": learning.label,
    "simulate": learning.simulate,
}
# Ten times the job may cost ten times as much. The rest allows for caches, sorting and noise.
GROWTH_TARGET = 13


def climb(ladder: Ladder) -> float:
    """Prints the ladder's row, and gives the faster growth of its time and its memory."""
    costs = []
    for size in ladder.sizes:
        with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder, contextlib.chdir(folder):
            costs.append(cost_of(ladder, size))
    seconds, megabytes = zip(*costs, strict=True)
    growth = max(seconds[-1] / seconds[-2], megabytes[-1] / megabytes[-2])
    cells = [
        ladder.name,
        f"{', '.join(f'{size:,}'.replace(',', '') for size in ladder.sizes)} {ladder.unit}",
        ", ".join(f"{one:#.2g}".rstrip(".") if one < 10 else f"{one:.0f}" for one in seconds),
        ", ".join(f"{one:.0f}" for one in megabytes),
        f"{growth:.1f}" + ", MISSED" * (growth > GROWTH_TARGET),
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    return growth


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench scale", description=__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS)
    parser.add_argument("--only", default="", metavar="REGEX", help="the rows that match")
    parser.add_argument("--inputs", type=Path, metavar="FOLDER", help="keeps the inputs for reuse")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = str(Path(__file__).resolve().parents[2])
        os.environ.update(
            LEANWATT_TEST_DATA=str(data_folder().resolve()),
            OMP_NUM_THREADS="1",
            PYTHONPATH=os.pathsep.join([root, os.environ["PYTHONPATH"]]),
        )
        os.environ.pop("LEANWATT_DIR", None)
        if not options.isolated:
            with contextlib.chdir(scratch):
                modelling.fetch_minilm()
            again = [sys.executable, "-m", "benchmarks.scale", "--isolated", *sys.argv[1:]]
            return subprocess.call(offline(again))
        folder = options.inputs or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        growths = []
        with contextlib.chdir(folder):
            for part in options.parts or PARTS:
                print(f"\n{part}\n| work | sizes | CPU seconds | peak MB | growth |", flush=True)
                ladders = [one for one in PARTS[part]() if re.search(options.only, one.name)]
                growths += map(climb, ladders)
    if not growths:
        parser.error(f"no row matches '{options.only}'")
    met = verdict("\nworst growth for ten times the job", max(growths), GROWTH_TARGET, at_most=True)
    return 0 if met else 1


sys.exit(main())
