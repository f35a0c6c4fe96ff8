"""The labelling page: whether anybody waits, and whether its intervals hold on real texts."""

import argparse
import contextlib
import sys
import tempfile

from benchmarks.common import data_folder
from benchmarks.label import coverage, waiting


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench label", description=__doc__)
    parser.add_argument("parts", nargs="*", choices=["waiting", "coverage"])
    parser.add_argument("--repeats", type=int, default=40, help="labellings for coverage")
    options = parser.parse_args()
    data = data_folder().resolve()
    parts = options.parts or ["waiting", "coverage"]
    met = True
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        if "waiting" in parts:
            met &= waiting.measure(data)
        if "coverage" in parts:
            met &= coverage.measure(data, options.repeats)
    return 0 if met else 1


sys.exit(main())
