"""A made-up training run, and a worker pool that drives a study and checks every job it gets."""

import math
import random

import leanwatt as lw

ALGORITHMS = ["auto", "asha", "hyperband", "bohb", "pbt", "random", "grid"]

SPACE = {
    "lr": lw.Float(1e-4, 1, log=True),
    "width": lw.Int(1, 16, log=True),
    "opt": lw.Choice(["sgd", "adam", "lion"]),
    "momentum": lw.Float(0, 0.9, step=0.3, when={"opt": ["sgd"]}),
}


def accuracy(params, epoch):
    """At most 0.9: for adam, lr 0.03 and the greatest width."""
    limit = 0.9 - 0.04 * math.log10(params["lr"] / 0.03) ** 2 - 0.05 * (params["opt"] != "adam")
    return (limit - 0.03 * math.log2(16 / params["width"])) * (1 - 0.4 / epoch)


def joules(params):
    return params["width"]


def drive(study, score=accuracy, cost=joules, *, workers=1, pausing="free", startup=0, seed=0):
    """Trains an epoch at a time, workers in random turns, to the study's end. Returns the jobs."""
    rng, jobs, out, held, params = random.Random(seed), [], {}, {}, {}

    def take(job):
        assert job.trial not in out
        assert params.setdefault(job.trial, job.params) == job.params
        source = job.trial if job.parent is None else job.parent
        assert job.start in (0, held.get(source)), "the state that it needs is gone"
        assert job.start < job.until
        jobs.append(job)
        out[job.trial], held[job.trial] = job, job.start

    while True:
        while len(out) < workers and (job := study.ask()):
            take(job)
        if not out:
            assert study.done
            return jobs
        job = out[rng.choice(list(out))]
        epoch = held[job.trial] = held[job.trial] + 1
        starts = epoch == 1 or (pausing == "restart" and epoch == job.start + 1)
        value = score(job.params, epoch)
        study.tell(job.trial, epoch, value, joules=cost(job.params) + startup * starts)
        if epoch == job.until or not math.isfinite(value):
            del out[job.trial]
            if pausing == "never" and (longer := study.extend(job.trial)):
                take(longer)
            elif pausing == "never":
                del held[job.trial]
        for trial in study.take_released():
            assert trial not in out
            held.pop(trial, None)


def run(space=SPACE, score=accuracy, cost=joules, *, workers=1, startup=0, **options):
    """A finished study, and its jobs."""
    options = {"max_epochs": 9, "pausing": "free", **options}
    study = lw.Study(space, workers=workers, **options)
    return study, drive(
        study, score, cost, workers=workers, pausing=options["pausing"], startup=startup
    )
