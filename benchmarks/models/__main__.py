"""The built-in models beside their peers, on real data and the same number of threads.

./dev bench models [PART...] [--threads N]
"""

import argparse
import importlib
import os
import sys

# Each is a module whose run() prints its rows, and says whether they met their targets.
PARTS = ["fine_tuning", "predicting", "parity", "networks"]


def main() -> bool:
    parser = argparse.ArgumentParser(prog="./dev bench models", description=__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument(
        "--threads",
        type=int,
        default=len(os.sched_getaffinity(0)),
        help="with 1, CPU time is compared instead of wall time, which suits a busy machine",
    )
    arguments = parser.parse_args()
    for name in ["OMP_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"]:
        os.environ[name] = str(arguments.threads)
    print(f"threads: {arguments.threads}")
    parts = [importlib.import_module(f"{__package__}.{part}") for part in arguments.parts or PARTS]
    verdicts = [part.run() for part in parts]
    return all(verdicts)


sys.exit(0 if main() else 1)
