"""Red against Green tuning, and leanwatt's default beside them, for any model and data.

Each seed belongs to one algorithm, and gets four studies on the same data and space:

    single   one training of the middle of the space, with no tuning
    red      the algorithm ranks trials by accuracy
    green    the algorithm ranks trials by energy
    lean     `auto` with the goal `lean`

Every pick is then scored on a test part that no study has seen.
"""

import hashlib
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path

from picks import Pick, summarise
from workspace import Workspace, command_line

PARTS = ("training", "validation", "test")


@dataclass(frozen=True)
class Size:
    training: int
    validation: int
    test: int
    trials: int
    repeats: int
    # In single trainings. None leaves leanwatt's default, which is at most 20.
    lean_budget: float | None
    options: Sequence[str] = ()


@dataclass(frozen=True)
class Experiment[Example]:
    description: str | None
    # A file of options for `leanwatt tune`, with the model and the space.
    space: Path
    middle: str
    # The options that each algorithm's seeds add, for all four studies.
    algorithms: Mapping[str, Sequence[str]]
    exchange_epochs: int
    sizes: Mapping[str, Size]
    # Returns the examples in the order in which the parts take them, the test part from the end.
    read: Callable[[Path], list[Example]]
    # Returns the content of one part's files, by the suffix to the part's path.
    encode: Callable[[list[Example]], Mapping[str, bytes]]


def split[Example](examples: list[Example], size: Size) -> list[list[Example]]:
    used = size.training + size.validation
    if len(examples) < used + size.test:
        sys.exit(
            f"This size needs {used + size.test:,} examples, and the data has {len(examples):,}. "
            "Give the whole data set, or a smaller --size."
        )
    return [examples[: size.training], examples[size.training : used], examples[-size.test :]]


class Studies[Example]:
    def __init__(self, experiment: Experiment[Example], size: Size, data: Path, out: Path) -> None:
        parts = split(experiment.read(data), size)
        files = {
            f"data/{name}{suffix}": content
            for name, part in zip(PARTS, parts, strict=True)
            for suffix, content in experiment.encode(part).items()
        }
        space = experiment.space.read_text()
        design = {
            "size": asdict(size) | {"repeats": None},
            "space": [line for line in space.splitlines() if line and not line.startswith("#")],
            "data": hashlib.sha256(b"".join(files.values())).hexdigest(),
        }
        self.experiment, self.size = experiment, size
        self.workspace = Workspace(out, design)
        self.workspace.write("space.toml", space)
        for name, content in files.items():
            self.workspace.write(name, content)
        self.data = {name: next((out / "data").glob(f"{name}*")).relative_to(out) for name in PARTS}

    def pick(self, arm: str, algorithm: str, seed: int, name: str, *options: object) -> Pick:
        model = f"models/{name}"
        study = self.workspace.step(
            name,
            *("tune", "space.toml", "--name", name, "--seed", seed, "--out", model),
            *("--data", self.data["training"], "--validation", self.data["validation"]),
            *self.experiment.algorithms[algorithm],
            *self.size.options,
            *options,
        )
        test = self.workspace.step(
            f"{name}.test", "predict", model, self.data["test"], "--out", "steps/predictions.csv"
        )
        return Pick.of(arm, algorithm, seed, study, test)

    def of_seed(
        self, algorithm: str, repeat: int, seed: int, lean_budget: float | None
    ) -> list[Pick]:
        one = ["--algorithm", "random", "--trials", 1, "--start", self.experiment.middle]
        single = self.pick("single", algorithm, seed, f"single-{seed + 1}", *one)
        search = ["--algorithm", algorithm, "--trials", self.size.trials]
        if algorithm == "pbt":
            # A copy counts as a trial, so the population leaves room for them.
            search += ["--population", max(2, round(0.7 * self.size.trials))]
            search += ["--min-epochs", self.experiment.exchange_epochs]
        classics = []
        for goal in ("red", "green"):
            name = f"{goal}-{algorithm}-{repeat}"
            classics.append(self.pick(goal, algorithm, seed, name, "--goal", goal, *search))
        trainings = lean_budget or self.size.lean_budget
        name = f"lean-{seed + 1}" + (f"-budget{lean_budget:g}" if lean_budget else "")
        budget = ["--budget", f"{trainings * single.energy_wh:.6f}Wh"] if trainings else []
        return [single, *classics, self.pick("lean", algorithm, seed, name, *budget)]


def conclude(picks: Sequence[Pick], workspace: Workspace) -> None:
    """Has leanwatt compare the arms and write the report, and ends with the picks' test scores."""

    def group(label: str, arm: str, algorithm: str | None = None) -> str:
        own = [p.study for p in picks if p.arm == arm and algorithm in (None, p.algorithm)]
        return f"{label}={','.join(own)}"

    for arm in ("green", "lean"):
        groups = group("red", "red"), group(arm, arm)
        workspace.run("compare", *groups, "--json", f"{arm}-against-red.json")
    algorithms = dict.fromkeys(p.algorithm for p in picks)
    for arm in ("red", "green") if len(algorithms) > 1 else ():
        groups = (group(algorithm, arm, algorithm) for algorithm in algorithms)
        workspace.run("compare", *groups, "--json", f"{arm}-by-algorithm.json")
    studies = [p.study for p in picks if p.arm != "single"]
    workspace.run("report", *studies, "--out", "report.html")
    summarise(picks, workspace)


def main[Example](experiment: Experiment[Example]) -> None:
    parser = command_line(experiment.description, experiment.sizes)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument(
        "--algorithm", choices=list(experiment.algorithms), action="append", help="default: all"
    )
    parser.add_argument(
        "--lean-budget", type=float, metavar="TRAININGS", help="default: as the size says"
    )
    arguments = parser.parse_args()
    size = experiment.sizes[arguments.size]
    studies = Studies(experiment, size, arguments.data, arguments.out)
    repeats = range(1, (arguments.repeats or size.repeats) + 1)
    picks = [
        pick
        for seed, (repeat, algorithm) in enumerate(product(repeats, experiment.algorithms))
        if algorithm in (arguments.algorithm or experiment.algorithms)
        for pick in studies.of_seed(algorithm, repeat, seed, arguments.lean_budget)
    ]
    conclude(picks, studies.workspace)
