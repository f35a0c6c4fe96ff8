"""Active learning against a random sample and the full pool, with the second paper's strategies,
step sizes and pool sizes, and with leanwatt's recipe. Each DATA is a table of labelled texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from workspace import Json, Workspace, command_line

XLM_ROBERTA = "FacebookAI/xlm-roberta-base"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
# The paper's, for Germany in 2021.
GRAMS_A_KWH = 485

# A simulation's options, by the end of its name.
Settings = dict[str, list[object]]
LEAN: Settings = {"lean": ["--recipe", "lean"]}


def paper(strategy: str, step: int = 50, pool: int = 100) -> Settings:
    options = ["--recipe", "paper", "--strategy", strategy, "--step", step, "--pool", f"{pool}%"]
    return {f"{strategy}-step{step}-pool{pool}": options}


def table_a2(strategy: str, step: int = 50) -> Settings:
    steps = paper(strategy, step) | paper(strategy, 2 * step) | paper(strategy, 5 * step)
    return steps | paper(strategy, step, pool=70) | paper(strategy, step, pool=50)


def in_int8(settings: Settings) -> Settings:
    return {name: [*options, "--int8"] for name, options in settings.items()}


@dataclass(frozen=True)
class Size:
    model: str
    settings: Settings
    repeats: int = 1
    options: Sequence[object] = ()


SIZES = {
    "full": Size(XLM_ROBERTA, table_a2("breaking-ties") | table_a2("entropy") | LEAN, repeats=3),
    # The smallest pool whose 10% hold the 1% start and a step of 250.
    "reduced": Size(
        MINILM, table_a2("breaking-ties") | paper("entropy") | LEAN, options=("--rows", 3965)
    ),
    # A fifth of that pool, and of each step.
    "small": Size(
        MINILM,
        in_int8(table_a2("breaking-ties", 10) | paper("entropy", 10)) | LEAN,
        options=("--rows", 790),
    ),
    "xlm-roberta": Size(XLM_ROBERTA, paper("breaking-ties", step=5), options=("--rows", 100)),
    "tiny": Size(
        MINILM, paper("breaking-ties", 2, 70) | paper("entropy", 4) | LEAN, options=("--rows", 90)
    ),
}
HEADER = [
    *("simulation", "labels", "F1, full", "active", "random"),
    *("mg CO2e, full", "active", "random", "active ÷ full", "querying"),
]


def row(simulation: Json) -> list[str]:
    full, active, random = (simulation["arms"][arm] for arm in ("full", "active", "random"))
    return [
        simulation["name"],
        f"{active['labels']:.0f}",
        *(f"{arm['weighted_f1']:.3f}" for arm in (full, active, random)),
        *(f"{1000 * arm['co2e_g']:.1f}" for arm in (full, active, random)),
        f"{active['co2e_g'] / full['co2e_g']:.2f}",
        f"{active['query_wh'] / active['energy_wh']:.0%}",
    ]


def main() -> None:
    parser = command_line(__doc__, SIZES)
    parser.add_argument("data", type=Path, nargs="+", metavar="DATA")
    parser.add_argument("--model", help="an encoder's name or folder; default: as the size says")
    parser.add_argument("--labels", default="10%", help="a number or a share; default: 10%%")
    parser.add_argument("--setting", action="append", help="such as lean; default: all")
    arguments = parser.parse_args()
    size = SIZES[arguments.size]
    settings = arguments.setting or list(size.settings)
    if unknown := set(settings) - set(size.settings):
        parser.error(f"this size has no {', '.join(unknown)}. It has {', '.join(size.settings)}.")
    model = arguments.model or size.model
    if Path(model).is_dir():
        model = Path(model).resolve()
    for data in arguments.data:
        if not data.is_file():
            parser.error(f"there is no file {data}.")
    # A simulation resumes by itself, and refuses other data or settings under its name.
    workspace = Workspace(arguments.out, {"size": arguments.size})
    simulations = []
    for data in arguments.data:
        for setting in settings:
            name = f"{data.name.partition('.')[0]}-{setting}"
            simulation = workspace.record(
                name,
                *("simulate", data.resolve(), "--name", name, "--model", model),
                *("--labels", arguments.labels, "--repeats", arguments.repeats or size.repeats),
                *("--intensity", GRAMS_A_KWH, *size.options, *size.settings[setting]),
            )
            simulations.append(simulation)
    workspace.run("report", *(found["name"] for found in simulations), "--out", "report.html")
    sources = {arm["source"] for found in simulations for arm in found["arms"].values()}
    footnote = f"F1 is weighted. Energy is {' and '.join(sorted(sources))}."
    workspace.summarise([[HEADER, *map(row, simulations)]], footnote)


if __name__ == "__main__":
    main()
