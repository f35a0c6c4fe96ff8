"""MLflow is only imported in a process that has no network, and a home of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.common import offline
from tests.command import leanwatt
from tests.frameworks.examples import FOLDER

SCRIPT = """
import json, os, runpy, sys
import leanwatt as lw
from leanwatt._epochs import EpochReporter
from leanwatt.mlflow import log

assert "mlflow" not in sys.modules
del os.environ["MLFLOW_DISABLE_TELEMETRY"]  # from here on, only leanwatt's own care stops it
study = runpy.run_path(sys.argv[1])["result"]
assert "MLFLOW_DISABLE_TELEMETRY" not in os.environ
os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"

import mlflow

assert mlflow.telemetry.get_telemetry_client() is None
with mlflow.start_run(run_name="mine"):
    with lw.meter("span") as span:
        sum(range(10**5))
    log(span)
callback = EpochReporter(name="fit")
for epoch in 1, 2:
    callback._begin_epoch(epoch)
    callback._end_epoch({})
steps = mlflow.MlflowClient().get_metric_history(log(callback), "epoch_energy_wh")
assert [(m.step, m.value) for m in steps] == [(n + 1, callback.epochs[n].energy_wh) for n in (0, 1)]
log(json.load(open("command.json")))

runs = [run.to_dictionary() for run in mlflow.search_runs(output_format="list")]
expected = dict(name=study.name, trials=study.trials, study=study.energy_wh, span=span.co2e_g)
json.dump([runs, expected], open("logged.json", "w"))
"""


def test_meters_epochs_and_studies_are_logged_without_telemetry():
    if subprocess.run(offline(["true"]), check=False).returncode != 0:
        pytest.skip("MLflow is only run cut off from the network, which this machine cannot do")
    options = ["--name", "command", "--param", "a+b=1,2", "--json", "command.json"]
    leanwatt("tune", *options, "--", "echo", "{a+b}")
    variables = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    variables |= {"HOME": str(Path.cwd()), "MLFLOW_DISABLE_TELEMETRY": "true"}
    variables["MLFLOW_TRACKING_URI"] = f"sqlite:///{Path.cwd()}/mlflow.db"
    command = [sys.executable, "-c", SCRIPT, str(FOLDER / "mlflow_logging.py")]
    subprocess.run(offline(command), env=variables, check=True, timeout=600)

    runs, expected = json.loads(Path("logged.json").read_text())
    named = {run["info"]["run_name"]: run for run in runs}

    def children(name):
        parent = named[name]["info"]["run_id"]
        found = [run for run in runs if run["data"]["tags"].get("mlflow.parentRunId") == parent]
        return [run["data"] for run in sorted(found, key=lambda run: run["info"]["run_name"])]

    study = named[expected["name"]]["data"]
    assert study["metrics"]["energy_wh"] == expected["study"]
    assert study["tags"]["energy_source"] in ("estimated", "mixed", "measured")
    assert "best_window" in study["params"]
    for child, trial in zip(children(expected["name"]), expected["trials"], strict=True):
        _, params, _, _, value, energy = trial
        assert child["params"] == {"window": str(params["window"])}
        assert (child["metrics"]["score"], child["metrics"]["energy_wh"]) == (value, energy)
    assert named["mine"]["data"]["metrics"]["co2e_g"] == expected["span"]
    assert {child["params"]["a_b"] for child in children("command")} == {"1", "2"}
    assert "RUNNING" not in {run["info"]["status"] for run in runs}
