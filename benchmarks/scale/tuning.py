"""The searches, the tuner around them, and what is made of a finished study."""

import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks.scale import inputs
from benchmarks.scale.cost import Ladder, call, leanwatt
from benchmarks.scale.problem import AWK, EPOCHS, names

PARAMETERS = (3, 50)
TRIALS = (10, 100, 1000)


def search() -> Iterator[Ladder]:
    for algorithm in ("auto", "asha", "hyperband", "bohb", "pbt", "random", "grid"):
        for count in PARAMETERS[algorithm == "grid" :]:  # a small grid is soon used up
            yield Ladder(
                f"`lw.Study`, {algorithm}, {count} parameters",
                "epochs",
                (30, 200, 2000) if algorithm == "auto" else (100, 2000, 20_000),
                lambda n, a=algorithm, p=count: call("calls.study", a, p, n),
            )


def tune_a_command(parameters: int, trials: int, *more: str) -> None:
    space = [f"--param={name}=float:0:1" for name in names(parameters)]
    Path("trial.awk").write_text(AWK)
    command = ["awk", "-f", "trial.awk", *(f"{{{name}}}" for name in names(parameters))]
    leanwatt("tune", *space, "--max-epochs", EPOCHS, "--trials", trials, *more, "--", *command)


def two_studies(trials: int) -> Path:
    def make(folder: Path) -> None:
        for seed, name in enumerate("ab"):
            options = {"algorithm": "asha", "name": name, "seed": seed}
            call("calls.tune", 50, trials, EPOCHS, options)
        Path(".leanwatt").rename(folder)

    return inputs.once(f"studies-{trials}", make)


def tune() -> Iterator[Ladder]:
    for count in PARAMETERS:
        yield Ladder(
            f"`lw.tune`, {count} parameters",
            "trials",
            TRIALS,
            lambda n, p=count: call("calls.tune", p, n, EPOCHS, {}),
        )
        yield Ladder(
            f"`tune` of an awk script, {count} parameters",
            "trials",
            (5, 30, 300),
            lambda n, p=count: tune_a_command(p, n),
        )
    yield Ladder(
        "`lw.tune`, 10 trials",
        "epochs each",
        (10, 1000, 10_000),
        lambda n: call("calls.tune", 3, 10, n, {}),
    )
    yield Ladder(
        "`tune` resumed for a trial more, 50 parameters",
        "trials",
        (5, 30, 300),
        lambda n: tune_a_command(50, n + 1, "--name", "study"),
        lambda n: tune_a_command(50, n, "--name", "study"),
    )
    for command in (["report", "a"], ["compare", "a", "b"]):
        yield Ladder(
            f"`{command[0]}`, 50 parameters",
            "trials a study",
            (10, 500, 5000),
            lambda n, words=command: leanwatt(*words, "--dir", two_studies(n)),
            two_studies,
        )


def frameworks() -> Iterator[Ladder]:
    os.environ.update(
        MLFLOW_DISABLE_TELEMETRY="true",
        MLFLOW_ALLOW_FILE_STORE="true",
        MLFLOW_TRACKING_URI="mlruns",
    )
    for name, unit, sizes, function in [
        ("`LeanSearchCV`, with its fits", "candidates", (3, 30, 300), "search"),
        ("the Trainer with `LeanwattCallback`", "epochs of a step", (3, 50, 500), "trainer"),
        ("Lightning with `LeanwattCallback`", "epochs of a step", (3, 50, 500), "lightning"),
        ("`leanwatt.mlflow.log`, into files", "trials", (3, 20, 200), "mlflow_log"),
    ]:
        yield Ladder(name, unit, sizes, lambda n, f=function: call(f"framework_calls.{f}", n))
