"""What holds of the schedulers for seeded random studies, whatever happens to their trials."""

import math
import random
from collections import Counter, defaultdict

import pytest

import leanwatt as lw
from tests.tune.rig import ALGORITHMS, SPACE, accuracy, joules, run


def settings(seed):
    chance = random.Random(seed)
    return {
        "seed": seed,
        "max_epochs": chance.choice([1, 4, 9, 20]),
        "eta": chance.choice([2, 3, 4]),
        "population": chance.choice([2, 5]),
        "workers": chance.choice([1, 2, 7]),
    }


def trace(jobs):
    return [(job.trial, job.params, job.start, job.until, job.parent) for job in jobs]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_mishaps_lose_no_joule_and_start_nothing_past_the_budget(algorithm, seed):
    chance, options, budget = random.Random(seed), settings(seed), 300
    study = lw.Study(SPACE, algorithm=algorithm, budget=f"{budget}J", **options)
    out, held, over, told, scores = {}, {}, {}, Counter(), defaultdict(set)

    def tell(job, epoch):
        value, cost = accuracy(job.params, epoch) + chance.gauss(0, 0.1), chance.randint(0, 6)
        study.tell(job.trial, epoch, value, joules=cost)
        told[job.trial] += cost
        scores[job.trial].add(value)

    while out or not study.done:
        while job := study.ask():
            assert told.total() < budget
            assert job.trial not in out
            assert job.trial not in over
            assert job.start in (0, held.get(job.trial if job.parent is None else job.parent))
            assert job.start < job.until <= options["max_epochs"]
            out[job.trial], held[job.trial] = job, job.start
        assert 1 <= len(out) <= options["workers"]
        job = out[chance.choice(list(out))]
        event = chance.choices(["epoch", "again", "finish", "fail", "lost"], [20, 1, 1, 1, 1])[0]
        if event == "epoch":
            held[job.trial] += 1
            tell(job, held[job.trial])
        elif event == "again" and held[job.trial] > job.start:
            tell(job, held[job.trial])
        elif event != "again":
            getattr(study, event)(job.trial)
            held[job.trial] = 0
            if event != "lost":
                over[job.trial] = event
        if held[job.trial] == job.until or event not in ("epoch", "again"):
            del out[job.trial]
        if chance.random() < 0.05 and (resting := [trial for trial in held if trial not in out]):
            study.lost(victim := chance.choice(resting))
            del held[victim]
        for trial in study.take_released():
            assert trial not in out
            held.pop(trial, None)

    assert study.joules == told.total()
    for trial in study.trials:
        assert trial.state != "running"
        assert trial.state == "failed" or over.get(trial.trial) != "fail"
        if trial.parent is None:
            assert trial.joules == told[trial.trial]
            assert trial.value is None or trial.value in scores[trial.trial]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("algorithm", ["asha", "hyperband", "bohb", "pbt"])
def test_only_the_order_of_scores_matters_to_the_classics(algorithm, seed):
    options = {"algorithm": algorithm, "goal": "red", "trials": 30, **settings(seed)}
    warped = run(score=lambda *at: math.exp(5 * accuracy(*at)) - 7, **options)[1]
    assert trace(warped) == trace(run(**options)[1])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS if name != "auto"])
def test_the_unit_of_energy_does_not_matter(algorithm, seed):
    options = {"algorithm": algorithm, "goal": ["lean", "green"][seed % 2], **settings(seed)}
    scaled = run(cost=lambda params: 1024 * joules(params), budget=f"{1024 * 600}J", **options)[1]
    assert trace(scaled) == trace(run(budget="600J", **options)[1])


@pytest.mark.parametrize("seed", range(20))
def test_asha_does_what_its_paper_says(seed):
    """Against Algorithm 2 of Li et al. (2020): promote from the highest rung that can, or grow."""
    chance = random.Random(seed)
    eta, levels = chance.choice([2, 3, 4]), chance.randint(1, 3)
    study = lw.Study(
        SPACE, algorithm="asha", goal="red", eta=eta, max_epochs=eta**levels, budget="1MJ"
    )
    rungs, promoted, out = [{} for _ in range(levels + 1)], set(), []

    def expected():
        for level in reversed(range(levels)):
            best = sorted(rungs[level], key=rungs[level].get, reverse=True)
            for trial in best[: len(best) // eta]:
                if (trial, level) not in promoted:
                    promoted.add((trial, level))
                    return trial, level + 1
        return len(study.trials), 0

    for _ in range(150):
        if not out or chance.random() < 0.5:
            trial, level = expected()
            job = study.ask()
            assert (job.trial, job.until) == (trial, eta**level)
            out.append((job, level))
        else:
            job, level = out.pop(chance.randrange(len(out)))
            rungs[level][job.trial] = chance.random()
            study.tell(job.trial, job.until, rungs[level][job.trial], joules=1)
