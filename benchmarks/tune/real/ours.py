"""leanwatt on real training, as a user would run it: lw.tune, and `leanwatt tune` for the script.

Both keep their ledger and meter, and that work is on the clock.
"""

import functools
import json
import re
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import leanwatt as lw
from benchmarks.tune.problem import declarations
from benchmarks.tune.real.referee import Referee, script_command

REPORT = r"accuracy ([0-9.]+)"


@functools.cache
def watts() -> float:
    """What a busy core draws, so that a budget in CPU time can be given in joules."""
    with tempfile.TemporaryDirectory() as folder, lw.meter("calibration", dir=folder) as meter:
        start = time.process_time()
        while time.process_time() < start + 0.3:
            pass
    return meter.energy_wh * 3600 / meter.cpu_seconds


def tune_function(referee: Referee, folder: str, budget: str) -> None:
    def train(trial: lw.Trial) -> Iterator[float]:
        model = referee.start(trial.params)
        while not referee.over():
            yield referee.epoch(model)
        raise KeyboardInterrupt

    try:
        lw.tune(
            train,
            declarations(referee.model.space),
            max_epochs=referee.model.epochs,
            score="best",
            budget=budget,
            seed=referee.seed,
            dir=folder,
            verbose=False,
        )
    except lw.Interrupted:
        return


def read_logs(referee: Referee, folder: str, sizes: dict[Path, int]) -> None:
    """Notes what the trials have printed. Looking is off the clock."""
    before = time.process_time()
    grown = [log for log in Path(folder).rglob("*.log") if log.stat().st_size > sizes.get(log, 0)]
    texts = {log: log.read_text() for log in grown}
    referee.offset -= time.process_time() - before
    referee.count_descendants()
    for log, text in texts.items():
        sizes[log] = len(text)
        command, _, output = text.rpartition("$ ")[2].partition("\n")
        settings = dict(word.split("=") for word in shlex.split(command) if "=" in word)
        params = {k: v if v.isalpha() else json.loads(v) for k, v in settings.items()}
        for epoch, accuracy in enumerate(re.findall(REPORT + r"\n", output), 1):
            referee.note(params, epoch, float(accuracy))


def tune_script(referee: Referee, folder: str, budget: str) -> None:
    space, sizes = referee.model.space, {}
    command = ["leanwatt", "tune", "--dir", folder, "--seed", str(referee.seed), "--budget", budget]
    command += ["--parse", REPORT, "--score", "best", "--max-epochs", str(referee.model.epochs)]
    command += ["--memory-cap", "0"]  # no trial may wait frozen, as when it holds a GPU
    command += [f"--param={name}={text}" for name, text in declarations(space).items()]
    command += ["--", *script_command({p.name: f"{{{p.name}}}" for p in space}, referee.seed)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as tuner:
        while tuner.poll() is None and not referee.over():
            time.sleep(0.05)
            read_logs(referee, folder, sizes)
        own = referee.seen[tuner.pid]
        tuner.send_signal(signal.SIGINT)
    referee.trials, referee.training = len(sizes), referee.seconds() - own


def auto(referee: Referee) -> None:
    before = time.process_time()
    budget = f"{watts() * referee.budget:f}J"
    referee.offset -= time.process_time() - before
    with tempfile.TemporaryDirectory() as folder:
        (tune_script if referee.model.is_script else tune_function)(referee, folder, budget)
