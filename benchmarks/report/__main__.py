"""How long a study's report takes to write and to draw, beside Optuna's plots of the same study."""

import math
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import leanwatt as lw
from benchmarks.common import verdict
from benchmarks.report import optuna_peer
from tests.browser import launch

SIZES = [100, 10_000]
SPACE = {
    "lr": lw.Float(1e-5, 1e-1, log=True),
    "l2": lw.Float(1e-6, 1, log=True),
    "dropout": lw.Float(0, 0.5),
    "units": lw.Int(16, 512),
    "layers": lw.Int(1, 4),
    "optimizer": lw.Choice(["adam", "sgd", "rmsprop"]),
}


def curve(params: dict[str, float]) -> Iterator[float]:
    ceiling = 0.95 - 0.04 * (math.log10(params["lr"]) + 3) ** 2 - 0.1 * params["dropout"]
    for epoch in range(1, 28):
        yield ceiling * (1 - 0.5 * math.exp(-epoch / (1 + params["layers"])))


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def seconds_to_draw(page: Path) -> float:
    with launch() as browser:
        tab = browser.new_page(viewport={"width": 1400, "height": 900})
        tab.set_content("<p>A browser that is already open has loaded its fonts.</p>")

        def draw() -> None:
            tab.goto(page.as_uri())
            tab.wait_for_selector("body[data-ready]")
            tab.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

        return seconds(draw)


def measure(trials: int, folder: Path) -> list[bool]:
    result = lw.tune(
        lambda trial: (yield from curve(trial.params)),
        SPACE,
        algorithm="asha",
        max_epochs=27,
        trials=trials,
        dir=folder,
        verbose=False,
    )
    page = folder / "report.html"
    command = ["leanwatt", "report", "--dir", str(folder), "--out", str(page)]
    ours = seconds(lambda: subprocess.run(command, check=True, capture_output=True), repeats=3)
    drawn = seconds_to_draw(page)
    study = optuna_peer.same_study(result, curve)
    theirs = seconds(lambda: optuna_peer.write_plots(study, folder / "optuna.html"))
    print(f"\n{trials} trials: {page.stat().st_size / 1e6:.1f} MB, written in {ours:.2f} s", end="")
    print(f" and drawn in {drawn:.1f} s. Optuna writes its plots in {theirs:.2f} s.")
    return [
        verdict("seconds to write and draw", ours + drawn, 5, at_most=True),
        verdict("times faster to write than Optuna", theirs / ours, 2),
    ]


def main() -> None:
    met = []
    for trials in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            met += measure(trials, Path(folder))
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
