"""Logs energy and trials to MLflow."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from leanwatt._epochs import EpochReporter
from leanwatt.metering import Meter
from leanwatt.tuning import Result

__all__ = ["log"]

_COSTS = ("energy_wh", "co2e_g", "seconds", "cpu_seconds")
_STATUS = {"done": "FINISHED", "failed": "FAILED"}


@contextmanager
def _without_telemetry() -> Iterator[None]:
    """MLflow reports its use to its makers, and reads this variable at import and at each call."""
    before = os.environ.get(name := "MLFLOW_DISABLE_TELEMETRY")
    os.environ[name] = "true"
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before


def log(work: Meter | EpochReporter | Result | Mapping[str, Any]) -> str:
    """Logs to MLflow's active run, or else to a new one, and returns that run's id.

    Args:
        work: A meter; a callback, whose epochs become steps; a study, whose trials become child
            runs; or what a command wrote with `--json`.
    """
    with _without_telemetry():
        import mlflow

        if isinstance(work, Meter):
            work = work.to_dict()
        elif isinstance(work, Mapping) and "pareto" in work:
            work = Result(work)
        if run := mlflow.active_run():
            _log(mlflow.MlflowClient(), run.info, work)
        else:
            name = work.get("name") if isinstance(work, Mapping) else work.name
            with mlflow.start_run(run_name=name) as run:
                _log(mlflow.MlflowClient(), run.info, work)
        return str(run.info.run_id)


def _log(client: Any, run: Any, work: EpochReporter | Result | Mapping[str, Any]) -> None:
    if isinstance(work, EpochReporter):
        costs = [epoch.to_dict() for epoch in work.epochs]
        for step, cost in enumerate(costs, 1):
            _write(client, run, {f"epoch_{key}": cost[key] for key in _COSTS}, step=step)
    else:
        costs = [vars(work) if isinstance(work, Result) else dict(work)]
    _write(client, run, {key: sum(cost[key] for cost in costs) for key in _COSTS})
    sources = {cost["source"] for cost in costs}
    source = sources.pop() if len(sources) == 1 else "mixed"
    client.set_tag(run.run_id, "energy_source", source)
    if not isinstance(work, Result):
        return
    for trial in work.trials:
        tags = {"mlflow.parentRunId": run.run_id, "energy_source": source, "state": trial.state}
        child = client.create_run(run.experiment_id, tags=tags, run_name=f"trial {trial.number}")
        metrics = {"score": trial.value, "epochs": trial.epochs, "energy_wh": trial.energy_wh}
        _write(client, child.info, metrics, trial.params)
        client.set_terminated(child.info.run_id, _STATUS.get(trial.state, "KILLED"))
    if work.pareto:
        params = {f"best_{name}": value for name, value in work.best.params.items()}
        _write(
            client, run, {"best_score": work.best.value, "best_epochs": work.best.epochs}, params
        )


def _write(
    client: Any,
    run: Any,
    metrics: Mapping[str, float | None],
    params: Mapping[str, Any] | None = None,
    step: int = 0,
) -> None:
    from mlflow.entities import Metric, Param

    def allowed(name: str) -> str:
        return "".join(c if c.isalnum() or c in "_-. " else "_" for c in name)

    now = int(time.time() * 1000)
    client.log_batch(
        run.run_id,
        [Metric(key, value, now, step) for key, value in metrics.items() if value is not None],
        [Param(allowed(key), str(value)) for key, value in (params or {}).items()],
    )
