"""The meter, and the commands that read the ledger."""

from collections.abc import Iterator

from benchmarks.scale import inputs
from benchmarks.scale.cost import Ladder, call, leanwatt

RUNS = (100, 10_000, 100_000)


def meter() -> Iterator[Ladder]:
    sleepers = "for i in $(seq $0); do sleep 3 & done; wait"
    yield Ladder(
        "`run`, with the processes' own starts",
        "processes for 3 s",
        (1, 50, 500),
        lambda n: leanwatt("run", "--", "sh", "-c", sleepers, n),
    )
    yield Ladder("`lw.meter`", "spans", RUNS, lambda n: call("calls.spans", n))
    yield Ladder(
        "`lw.meter`, nested", "levels", (3, 100, 1000), lambda n: call("calls.nested_spans", n)
    )


def ledger() -> Iterator[Ladder]:
    def command(shown: str, *words: str) -> Ladder:
        return Ladder(
            f"`{shown}`",
            "runs",
            RUNS,
            lambda n: leanwatt(words[0], "--dir", inputs.ledger(n), *words[1:]),
            inputs.ledger,
        )

    yield command("run -- true", "run", "--", "true")
    yield command("doctor", "doctor")
    yield command("runs", "runs")
    yield command("runs NAME", "runs", "job 3")
    yield command("runs --all", "runs", "--all")
    for form in ("csv", "json", "codecarbon", "model-card"):
        yield command(f"export --format {form}", "export", "--format", form, "--out", "out")
    yield command("report", "report")
    yield command("report NAME", "report", "job 3")
    yield Ladder(
        "`lw.runs`",
        "runs",
        RUNS,
        lambda n: call("calls.runs", str(inputs.ledger(n))),
        inputs.ledger,
    )
