"""FLAML on real training, set up as its manual advises."""

import itertools
from typing import Any

import flaml
import flaml.tune

from benchmarks.tune.problem import active, domains
from benchmarks.tune.real.referee import Referee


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
