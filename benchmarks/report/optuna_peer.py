"""Optuna's five plots that match ours, from a study in memory and with its fastest importances."""

import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import optuna
from optuna import visualization
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

import leanwatt as lw

DISTRIBUTIONS = {
    "lr": FloatDistribution(1e-5, 1e-1, log=True),
    "l2": FloatDistribution(1e-6, 1, log=True),
    "dropout": FloatDistribution(0, 0.5),
    "units": IntDistribution(16, 512),
    "layers": IntDistribution(1, 4),
    "optimizer": CategoricalDistribution(["adam", "sgd", "rmsprop"]),
}


def same_study(result: lw.Result, curve: Callable[[Any], Iterator[float]]) -> optuna.Study:
    """With two objectives: the score and the energy."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(directions=["maximize", "minimize"])
    study.add_trials(
        optuna.trial.create_trial(
            params=trial.params,
            distributions=DISTRIBUTIONS,
            values=[trial.value, trial.energy_wh],
            intermediate_values=dict(enumerate(islice(curve(trial.params), trial.epochs), 1)),
        )
        for trial in result.trials
    )
    return study


def write_plots(study: optuna.Study, file: Path) -> None:
    warnings.simplefilter("ignore")
    score = {"target": lambda trial: trial.values[0], "target_name": "score"}
    figures = [
        visualization.plot_optimization_history(study, **score),
        visualization.plot_pareto_front(study),
        visualization.plot_intermediate_values(study),
        visualization.plot_param_importances(
            study, evaluator=optuna.importance.PedAnovaImportanceEvaluator()
        ),
        visualization.plot_parallel_coordinate(study, **score),
    ]
    parts = (
        figure.to_html(full_html=False, include_plotlyjs=figure is figures[0]) for figure in figures
    )
    file.write_text("".join(parts))
