"""Uses an installed leanwatt as a user would, from an empty folder and with nothing of it on PATH.

Run it with the Python that leanwatt is installed for.
"""

import argparse
import csv
import importlib.metadata
import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

import leanwatt as lw

TRAINING = """
import math, random, sys

def epochs(rate):
    "A logistic regression's accuracy after each epoch."
    draw = random.Random(0)
    points = [[draw.gauss(0, 1) for _ in range(4)] for _ in range(600)]
    labels = [x[0] - x[1] + draw.gauss(0, 0.2) > 0 for x in points]
    weights = [-1.0, 1.0, 1.0, 1.0]
    while True:
        for x, y in zip(points[:400], labels):
            error = (1 + math.tanh(math.sumprod(weights, x) / 2)) / 2 - y
            weights = [w - rate * error * v for w, v in zip(weights, x)]
        tests = zip(points[400:], labels[400:])
        yield sum((math.sumprod(weights, x) > 0) == y for x, y in tests) / 200

if __name__ == "__main__":
    for epoch, score in zip(range(1, 6), epochs(float(sys.argv[1]))):
        print(f"leanwatt: epoch={epoch} accuracy={score}", flush=True)
"""


class Command:
    """The installed `leanwatt`."""

    def __init__(self, prefix: Path) -> None:
        self._file = prefix / "bin/leanwatt"

    def __call__(self, *arguments: str, status: int = 0) -> str:
        done = subprocess.run([self._file, *arguments], capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def json(self, command: str, *arguments: str) -> Any:
        self(command, "--json", "result.json", *arguments)
        return json.loads(Path("result.json").read_text())


def reviews() -> tuple[list[str], list[str]]:
    draw = random.Random(0)
    words = {"good": ["fine", "great", "lovely"], "bad": ["awful", "dull", "poor"]}
    labels = [*words] * 40
    texts = [" ".join([*draw.choices(words[y], k=4), f"film {n}"]) for n, y in enumerate(labels)]
    return texts, labels


def check_the_package(prefix: Path, leanwatt: Command) -> None:
    package = Path(lw.__file__).parent
    assert package.is_relative_to(prefix), package
    assert {"py.typed", "_core.pyi"} <= {file.name for file in package.iterdir()}
    assert leanwatt("--version").split()[1] == lw.__version__
    assert importlib.metadata.version("leanwatt") == lw.__version__
    assert any(line.startswith("ray") for line in importlib.metadata.requires("leanwatt") or [])


def check_the_command(leanwatt: Command) -> None:
    script = ["--", sys.executable, "-S", "training.py"]
    assert leanwatt.json("run", "--name", "wrapped", *script, "0.1")["energy_wh"] > 0
    search = ["--param", "rate=log:1e-5:1", "--max-epochs", "5", "--trials", "8"]
    tuned = leanwatt.json("tune", "--name", "script", *search, *script, "{rate}")
    assert tuned["top"]["value"] > 0.85, tuned
    parse = ["--parse", r"accuracy=(\S+)", "--param", "rate=0.1", "--max-epochs", "5"]
    assert leanwatt.json("tune", *parse, *script, "{rate}")["top"]["value"] > 0.85
    assert {"wrapped", "script"} <= {run["name"] for run in leanwatt.json("runs")}
    assert "Narnia" in leanwatt("run", "--country", "Narnia", "true", status=2)


def check_the_report(leanwatt: Command) -> None:
    leanwatt("report", "--out", "report.html")
    page = Path("report.html").read_text()
    assert "plotly.js v" in page and "wrapped" in page


def check_python() -> None:
    from training import epochs

    with lw.meter("block", country="DE") as block:
        space = {"rate": lw.Float(1e-5, 1, log=True)}
        result = lw.tune(
            lambda trial: epochs(**trial.params), space, max_epochs=5, trials=8, verbose=False
        )
    assert result.top.value > 0.85, result
    assert block.energy_wh >= result.energy_wh > 0
    assert block.id in [run["id"] for run in lw.runs()]
    try:
        lw.Float(0, 1, log=True)
    except ValueError:
        return
    raise AssertionError("an error in C++ did not reach Python")


def check_active_learning() -> None:
    texts, labels = reviews()
    learner = lw.ActiveLearner(texts, classes=["good", "bad"])
    learner.run(lambda ids: [labels[i] for i in ids], labels=20)
    assert learner.predict(["great fine", "dull poor"]) == ["good", "bad"]


def check_the_heavy_half(leanwatt: Command) -> None:
    assert leanwatt.json("inspect", "reviews.csv")["classes"] == {"good": 40, "bad": 40}
    quick = ["--model", "bilstm", "--epochs", "3", "--batch-size", "8", "--lr", "0.02"]
    leanwatt("train", "reviews.csv", *quick, "--out", "model")
    leanwatt("predict", "model", "reviews.csv", "--out", "out.csv")
    with Path("out.csv").open() as file:
        assert sum(row["prediction"] == row["label"] for row in csv.DictReader(file)) > 70


def check_beside_torch() -> None:
    """Each has a C++ runtime of its own, and either may load first."""
    use = """
import contextlib
with lw.meter() as span, contextlib.suppress(RuntimeError):
    torch.ones(2) @ torch.ones(3)
with contextlib.suppress(ValueError):
    lw.meter(country="Narnia").start()
assert span.energy_wh > 0 and torch.ones(2).sum() == 2
"""
    for imports in ("import torch, leanwatt as lw", "import leanwatt as lw, torch"):
        subprocess.run([sys.executable, "-c", imports + use], check=True)


def check_the_example(example: Path) -> None:
    printed = subprocess.check_output(example, text=True)
    assert float(printed.split()[1]) > 0.85, printed
    (run,) = [run for run in lw.runs() if run["kind"] == "tune_from_cpp"]
    assert run["state"] == "done" and run["energy_wh"] > 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="the folder that holds bin/leanwatt")
    parser.add_argument("--heavy", action="store_true", help="it has the heavy half")
    parser.add_argument("--beside-torch", action="store_true", help="this Python has PyTorch")
    parser.add_argument("--example", type=Path, help="examples/cpp, built against it")
    arguments = parser.parse_args()
    leanwatt = Command(arguments.prefix)
    Path("training.py").write_text(TRAINING)
    rows = [f"{text},{label}\n" for text, label in zip(*reviews(), strict=True)]
    Path("reviews.csv").write_text("".join(["text,label\n", *rows]))

    check_the_package(arguments.prefix, leanwatt)
    check_the_command(leanwatt)
    check_python()
    check_active_learning()
    check_the_report(leanwatt)
    if arguments.heavy:
        check_the_heavy_half(leanwatt)
    else:
        for command in ("inspect", "train"):
            assert "conda package" in leanwatt(command, "reviews.csv", status=2)
    if arguments.beside_torch:
        check_beside_torch()
    if arguments.example:
        check_the_example(arguments.example)


if __name__ == "__main__":
    main()
