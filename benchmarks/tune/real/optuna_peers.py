"""Optuna on real training."""

import contextlib
from typing import Any

import optuna

from benchmarks.tune.problem import Params, Space
from benchmarks.tune.real.referee import Referee

optuna.logging.set_verbosity(optuna.logging.ERROR)


def suggest(trial: optuna.Trial, space: Space) -> Params:
    params: Params = {}
    for p in space:
        if p.active(params) and p.choices:
            params[p.name] = trial.suggest_categorical(p.name, p.choices)
        elif p.active(params):
            draw = trial.suggest_int if p.integer else trial.suggest_float
            params[p.name] = draw(p.name, p.low, p.high, log=p.log)
    return params


def run_optuna(referee: Referee, sampler: Any, pruner: Any) -> None:
    def objective(trial: optuna.Trial) -> float:
        model, best = referee.start(suggest(trial, referee.model.space)), 0.0
        with contextlib.closing(model):
            while model.trained < referee.model.epochs and not referee.over():
                best = max(best, referee.epoch(model))
                trial.report(best, model.trained)
                if model.trained < referee.model.epochs and trial.should_prune():
                    raise optuna.TrialPruned
        return best

    study = optuna.create_study(direction="maximize", sampler=sampler, pruner=pruner)
    while not referee.over():
        study.optimize(objective, n_trials=1)


def optuna_tpe(referee: Referee) -> None:
    """Multivariate TPE with successive halving: Optuna's strongest set-up on the yardstick."""
    sampler = optuna.samplers.TPESampler(seed=referee.seed, multivariate=True, group=True)
    run_optuna(referee, sampler, optuna.pruners.SuccessiveHalvingPruner(min_resource=1))


def optuna_gp(referee: Referee) -> None:
    """What Optuna's AutoSampler picks for short studies. It ignores pruned trials."""
    run_optuna(referee, optuna.samplers.GPSampler(seed=referee.seed), optuna.pruners.NopPruner())
