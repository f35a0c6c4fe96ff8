"""The lean recipe against small-text, on the same split and to the same number of labels."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.active.sets import LEDGER, simulate
from benchmarks.common import offline, verdict

# The first is small enough for small-text to fine-tune on.
SETS = {"ag_news": 2000, "claimbuster": None, "claim_detection": None}
# Each takes it several minutes.
FINE_TUNING_SEEDS = 1


def small_text(*arguments: object) -> Any:
    command = [sys.executable, "-m", "benchmarks.active.small_text_peer", *map(str, arguments)]
    environment = os.environ | {"HF_HUB_OFFLINE": "1"}
    done = subprocess.run(offline(command), env=environment, check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout.splitlines()[-1])


def compare(name: str, rows: int | None, folder: Path) -> list[bool]:
    split, vectors = folder / "split.parquet", folder / "vectors.npy"
    result = simulate(name, rows, "--repeats", 3, "--split", split)
    ours, model = result["arms"]["active"], result["model"]
    print(
        f"{name}, {ours['labels']} of {result['pool']} labels: macro F1 {ours['f1']:.4f} "
        f"± {ours['f1_sd']:.4f} in {ours['cpu_seconds']:.1f} CPU s"
    )
    embed = ["leanwatt", "embed", split, "--model", model, "--out", vectors, "--dir", LEDGER]
    subprocess.run([str(word) for word in embed], check=True, stdout=subprocess.DEVNULL)
    cheap = small_text(split, ours["labels"], 3, "frozen", vectors)
    met = [verdict(f"  F1 above frozen embeddings' {cheap['f1']:.4f}", ours["f1"] - cheap["f1"], 0)]
    if rows:
        peer = small_text(split, ours["labels"], FINE_TUNING_SEEDS, "fine-tune", model)
        ratio = peer["cpu_seconds"] / ours["cpu_seconds"]
        met += [
            verdict(f"  F1 above fine-tuning's {peer['f1']:.4f}", ours["f1"] - peer["f1"], -0.005),
            verdict(f"  times less CPU than its {peer['cpu_seconds']:.0f} s", ratio, 10),
        ]
    return met


def run() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        met = [compare(name, rows, Path(folder)) for name, rows in SETS.items()]
    return all(map(all, met))
