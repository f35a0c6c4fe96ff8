"""./dev bench active [arms [SET...] | more-labels [SET...] | small-text | million]

See docs/active-benchmark.md.
"""

import os
import subprocess
import sys

from benchmarks.active import arms, peers

os.environ.setdefault("OMP_NUM_THREADS", "1")


def million() -> bool:
    command = [sys.executable, "-m", "benchmarks.active.million"]
    runs = [
        subprocess.run([*command, name], check=False) for name in ("goemotions", "ag_news", "imdb")
    ]
    return not any(run.returncode for run in runs)


parts = {
    "million": million,
    "small-text": peers.run,
    "arms": lambda: arms.run(sys.argv[2:]),
    "more-labels": lambda: arms.with_more_labels(sys.argv[2:]),
}
if sys.argv[1:] and sys.argv[1] not in parts:
    sys.exit(__doc__)
met = [parts[name]() for name in sys.argv[1:2] or parts]
sys.exit(not all(met))
