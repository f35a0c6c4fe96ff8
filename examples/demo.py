"""Tunes train_digits.py by random search for a minute, then by `auto` on the same energy."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]


def tune(algorithm: str, budget: str) -> Any:
    command = ["leanwatt", "tune", "examples/digits.toml"]
    command += ["--algorithm", algorithm, "--budget", budget]
    print("\n$", *command, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder) / "results.json"
        # So small a network gains nothing from threads, and they would spin at both sides' cost.
        environment = os.environ | {"OMP_NUM_THREADS": "1", "LEANWATT_DIR": folder}
        subprocess.run([*command, "--json", results], cwd=ROOT, env=environment, check=True)
        return json.loads(results.read_text())


def main() -> None:
    studies = {"random": tune("random", "1min")}
    studies["auto"] = tune("auto", f"{studies['random']['energy_wh']:.3g}Wh")
    print(f"\n{'':8}{'top accuracy':>14}{'trials':>8}{'CPU s':>8}{'g CO2e':>9}{'Wh':>9}")
    for name, study in studies.items():
        print(
            f"{name:8}{study['top']['value']:14.4f}{len(study['trials']):8}"
            f"{study['cpu_seconds']:8.0f}{study['co2e_g']:9.3f}{study['energy_wh']:9.3f}"
            f" ({study['source']})"
        )
    print("\nThis is one run of each. `./dev bench tune` compares over many seeds, and with peers.")


if __name__ == "__main__":
    main()
