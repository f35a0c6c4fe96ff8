"""Optuna and FLAML on real training, each set up as its manual advises."""

import contextlib
import itertools
from typing import Any

import flaml
import flaml.tune
import optuna

from benchmarks.tune.problem import Params, Space, active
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


def domains(module: Any, space: Space) -> dict[str, Any]:
    """The space in the words that Ray Tune and FLAML share. Their integers exclude the top."""
    return {
        p.name: module.choice(list(p.choices))
        if p.choices
        else getattr(module, "log" * p.log + ("randint" if p.integer else "uniform"))(
            p.low, p.high + p.integer
        )
        for p in space
    }


def flaml_blend(referee: Referee) -> None:
    """BlendSearch, FLAML's default, from the cheapest configuration, with its own scheduler of
    epochs. A trial that it takes up again goes on from where it was. A script, which cannot, is
    stopped by ASHA's rule instead."""
    space, last, is_script = referee.model.space, referee.model.epochs, referee.model.is_script
    epochs = {"resource_attr": "epoch", "min_resource": 1, "max_resource": last}
    search = flaml.BlendSearch(
        metric="error",
        mode="min",
        space=domains(flaml.tune, space),
        low_cost_partial_config={p.name: p.cheapest for p in space if p.cheapest},
        cost_attr="cost",
        cost_budget=referee.budget,
        seed=referee.seed + 20,
        **({} if is_script else {**epochs, "reduction_factor": 3}),
    )
    trials: dict[str, Any] = {}
    rungs: dict[int, list[float]] = {1: [], 4: []}
    for number in map(str, itertools.count()):
        if referee.over():
            return
        if (config := search.suggest(number)) is None:
            continue
        params, before = active(space, config), referee.seconds()
        model, best, cost = trials.get(str(params)) or (referee.start(params), 0.0, 0.0)
        while model.trained < round(config.get("epoch", last)) and not referee.over():
            best = max(best, referee.epoch(model))
            if is_script and (rung := rungs.get(model.trained)) is not None:
                rung.append(best)
                if best < sorted(rung, reverse=True)[(len(rung) - 1) // 4]:
                    break
        cost += referee.seconds() - before
        model.close()
        if not is_script:
            trials[str(params)] = model, best, cost
        search.on_trial_complete(number, {"error": 1 - best, "cost": cost, "config": config})
