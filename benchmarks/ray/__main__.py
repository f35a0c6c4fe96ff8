"""Many workers: ./dev bench ray [scaling] [reports]"""

import argparse
import importlib
import sys

PARTS = ["scaling", "reports"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", choices=PARTS, help="default: both")
met = []
for part in parser.parse_args().parts or PARTS:
    print(f"\n{part}", flush=True)
    met.append(importlib.import_module(f"benchmarks.ray.{part}").main())
sys.exit(not all(met))
