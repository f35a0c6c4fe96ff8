"""The tuner against its peers: ./dev bench tune [yardstick] [real] [overhead]

`real` takes about an hour of CPU time. It keeps each study's result in build/bench/tune,
and runs only those that are missing there.
"""

import argparse
import importlib
import sys

PARTS = {"yardstick": "yardstick", "real": "real.report", "overhead": "overhead"}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", choices=PARTS, help="default: all")
parser.add_argument("--seeds", type=int, help="for every tuner and task")
arguments = parser.parse_args()

met = []
for part in arguments.parts or PARTS:
    print(f"\n{part}", flush=True)
    main = importlib.import_module(f"benchmarks.tune.{PARTS[part]}").main
    met.append(main(arguments.seeds) if arguments.seeds and part != "overhead" else main())
sys.exit(not all(met))
