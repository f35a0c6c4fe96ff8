"""How many reports one driver takes for each second of its CPU time, beside Ray Tune's driver."""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.common import verdict
from benchmarks.ray.cluster import cluster

DRIVERS = Path(__file__).with_name("drivers.py")


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder, cluster(hidden=Path(folder)) as ray:
        ray.start("head", cpus=4)
        ray.run("env", f"--chdir={folder}", sys.executable, DRIVERS, "rates.json")
        rates = json.loads(Path(folder, "rates.json").read_text())
    met = []
    for case, (ours, theirs) in rates.items():
        print(f"{case}: leanwatt {ours:,.0f} reports a second, Ray Tune {theirs:,.0f}")
        met.append(verdict("  times as many", ours / theirs, 2))
    return all(met)
