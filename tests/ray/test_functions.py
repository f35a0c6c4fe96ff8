"""lw.tune on a cluster. Each driver is a script, as Ray is only imported inside its namespaces."""

import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import leanwatt as lw
from tests.ray.studies import NODES, history, result, score, script, traces, workers
from tests.tuning.scripts import wait_until

EXAMPLES = Path(__file__).parents[2] / "examples"

DRIVER = """
import leanwatt as lw

space = {"x": lw.Float(0, 1)}

def checkpointed(trial, before_epoch=lambda trial, epoch: None):
    history = load(trial.checkpoint)
    assert len(history) == trial.start
    while True:
        before_epoch(trial, len(history) + 1)
        work()
        history.append(trial.params["x"])
        save(trial.checkpoint, history)
        trace(trial=trial.number, epoch=len(history), start=trial.start)
        yield score(trial.params["x"], len(history))

def keep(result, name="result.json"):
    fields = {"best": result.best._asdict(), "trials": [t._asdict() for t in result.trials]}
    costs = {key: getattr(result, key) for key in ("energy_wh", "co2e_g", "cpu_seconds", "ended")}
    Path(name).write_text(json.dumps(fields | costs, default=repr))
"""


def driver(ray, body):
    return script(ray, DRIVER + textwrap.dedent(body), "driver.py")


def test_each_trial_is_metered_on_its_node_and_only_the_driver_keeps_a_ledger(ray):
    body = """
    def train(trial):
        assert not Path(%r, "driver.py").exists(), "the node shares the driver's disk"
        wait_for_both_nodes()
        for epoch in range(1, 10):  # no checkpoint, so it can only go on where it paused
            with lw.meter("inner"):
                work(0.02)
            trace(trial=trial.number, epoch=epoch, opt=trial.params["opt"](1, 2))
            yield score(trial.params["x"], epoch)

    space |= {"opt": [min, max], "y": lw.Int(1, 3, when={"opt": [max]})}
    with lw.meter("outer", intensity=0):
        options = {"max_epochs": 9, "trials": 8, "algorithm": "asha", "intensity": 0}
        keep(lw.tune(train, space, ray="auto", **options))
    """
    ray.run(*driver(ray, body % str(Path.cwd())))
    study, epochs = result(), traces(ray, "epoch")
    for trial in study["trials"]:
        ran = [line for line in epochs if line["trial"] == trial["number"]]
        assert [line["epoch"] for line in ran] == list(range(1, trial["epochs"] + 1))
        assert len({line["node"] for line in ran}) == 1
        assert ran[0]["opt"] == (2 if "y" in trial["params"] else 1)
        assert trial["value"] == pytest.approx(score(trial["params"]["x"], trial["epochs"]))
    assert {trial["epochs"] for trial in study["trials"]} >= {1, 9}

    runs = {run["name"] if run["kind"] == "meter" else run["kind"]: run for run in lw.runs()}
    assert sorted(run["intensity"] for run in workers()) == [grid for _, grid in NODES.values()]
    assert {(run["parent"], run["state"]) for run in workers()} == {(runs["tune"]["id"], "done")}
    carbon = sum(run["co2e_g"] for run in workers())
    for bill in study, runs["tune"], runs["outer"]:
        assert bill["co2e_g"] == pytest.approx(carbon)
        assert bill["energy_wh"] > sum(run["energy_wh"] for run in workers())
    assert sum(run["cpu_seconds"] for run in workers()) > 0.02 * len(epochs)
    assert 0 < sum(trial["energy_wh"] for trial in study["trials"]) < study["energy_wh"]
    assert [run["name"] for run in lw.runs()].count("inner") == len(epochs)
    wait_until(
        lambda: not [path for node in NODES for path in (ray.home / node).glob("*leanwatt*")]
    )


def test_pbt_copies_weights_between_nodes(ray):
    body = """
    def train(trial):
        wait_for_both_nodes()
        big = trial.checkpoint / "weights"
        assert trial.start == 0 or big.read_bytes() == bytes(range(256)) * 20_000
        big.write_bytes(bytes(range(256)) * 20_000)
        yield from checkpointed(trial)

    keep(lw.tune(train, space, max_epochs=5, algorithm="pbt", population=4, trials=8, ray="auto"))
    """
    ray.run(*driver(ray, body))
    study, epochs = result(), traces(ray, "epoch")
    assert "failed" not in {trial["state"] for trial in study["trials"]}
    assert any(line["trial"] >= 4 and line["start"] > 0 for line in epochs)
    best = study["best"]
    stages = [stage["params"]["x"] for stage in best["schedule"]]
    assert list(dict.fromkeys(history(best["checkpoint"]))) == list(dict.fromkeys(stages))


def test_trials_outlive_their_node_and_its_energy_stays_on_the_bill(ray):
    body = """
    def hang_once_on_second(trial, epoch):
        stuck = any("stuck" in line for line in traces())
        if os.environ["NODE"] == "head":
            while epoch > 1 and not stuck:
                time.sleep(0.02)
                stuck = any("stuck" in line for line in traces())
        elif epoch == 3:
            trace(stuck=trial.number)
            time.sleep(1000)

    def train(trial):
        wait_for_both_nodes()
        yield from checkpointed(trial, hang_once_on_second)

    options = {"algorithm": "asha", "eta": 2, "trials": 16}
    keep(lw.tune(train, space, max_epochs=4, ray="auto", intensity=0, **options))
    """
    with ray.running(*driver(ray, body)) as process:
        wait_until(lambda: traces(ray, "stuck") or process.poll() is not None)
        ray.kill("second")
        output = process.communicate(timeout=300)[0]
    assert process.returncode == 0 and "A worker was lost" in output, output
    study, [stuck] = result(), traces(ray, "stuck")
    ran = [line for line in traces(ray, "epoch") if line["trial"] == stuck["stuck"]]
    assert [line["epoch"] for line in ran] == [1, 2, 3, 4]
    assert (ran[2]["node"], ran[2]["start"]) == ("head", 2)
    assert (study["ended"], len(study["trials"])) == ("trials", 16)
    assert "failed" not in {trial["state"] for trial in study["trials"]}

    [dead] = [run for run in workers() if run["intensity"] == 700]
    on_second = [line for line in traces(ray, "epoch") if line["node"] == "second"]
    assert dead["state"] == "interrupted" and dead["cpu_seconds"] > 0.01 * len(on_second)
    assert study["co2e_g"] == pytest.approx(sum(run["co2e_g"] for run in workers()))


def test_ctrl_c_in_a_long_epoch_keeps_its_energy_and_the_study_resumes_from_its_checkpoint(ray):
    body = """
    def hang_once(trial, epoch):
        if epoch == 2 and not any("stuck" in line for line in traces()):
            work(0.5)
            trace(stuck=trial.number)
            time.sleep(1000)

    def train(trial):
        trace(gpus=os.environ.get("CUDA_VISIBLE_DEVICES"))
        yield from checkpointed(trial, hang_once)

    options = {"max_epochs": 4, "trials": 2, "eta": 2, "algorithm": "asha", "name": "long"}
    try:
        keep(lw.tune(train, space, ray="127.0.0.1:6379", gpus_per_trial=1, **options))
    except lw.Interrupted as interrupted:
        keep(interrupted.result, "interrupted.json")
    """
    command = driver(ray, body)
    with ray.running(*command) as process:
        wait_until(lambda: traces(ray, "stuck") or process.poll() is not None)
        seen = max((run["seconds"] for run in workers()), default=0)
        wait_until(lambda: any(run["seconds"] > seen + 5 for run in workers()))
        os.killpg(process.pid, signal.SIGINT)
        output = process.communicate(timeout=300)[0]
    assert Path("interrupted.json").exists(), output
    first, [stuck] = result("interrupted.json"), traces(ray, "stuck")
    energies = [trial["energy_wh"] for trial in first["trials"]]
    assert energies[stuck["stuck"]] > 5 * energies[1 - stuck["stuck"]]

    ray.run(*command)
    ran = [line for line in traces(ray, "epoch") if line["trial"] == stuck["stuck"]]
    assert [(line["epoch"], line["start"]) for line in ran] == [(1, 0), (2, 1), (3, 1), (4, 1)]
    assert result()["energy_wh"] > first["energy_wh"]
    assert {(line["node"], line["gpus"]) for line in traces(ray, "gpus")} == {("second", "0")}


def test_failures_and_mistakes_on_one_connection(ray):
    body = """
    import pytest, ray

    def tune(function, **options):
        return lw.tune(function, space, **{"ray": "auto", "workers": 1} | options)

    with pytest.raises(ValueError, match="no Ray cluster answers at 127.0.0.1:1"):
        tune(abs, ray="127.0.0.1:1")
    with pytest.raises(ValueError, match="Give auto or HOST:PORT"):
        tune(abs, ray="local")
    ray.init("auto")
    with pytest.raises(ValueError, match="no node of the cluster has 1 CPU and 2 GPU"):
        tune(abs, gpus_per_trial=2, workers=None)
    with pytest.raises(ValueError, match="a share such as 0.5"):
        tune(abs, cpus_per_trial=1.5)
    with pytest.raises(RuntimeError, match=r"(?s)all failed.*in <lambda>.*ZeroDivisionError"):
        tune(lambda trial: 1 / 0)

    def crashes(trial):
        if trial.number == 0:
            os._exit(1)
        yield from checkpointed(trial)

    keep(tune(crashes, algorithm="random", max_epochs=1000, target=0.1, goal="red"))
    assert ray.is_initialized()
    """
    assert "Trial 0 ended its worker 3 times" in ray.run(*driver(ray, body))
    study = result()
    assert (study["ended"], study["trials"][0]["state"]) == ("target", "failed")
    assert len(history(study["best"]["checkpoint"])) == study["best"]["epochs"] < 1000


def test_workers_below_the_driver_are_billed_once(namespaces):
    body = """
    import ray

    ray.init("local", num_cpus=1, include_dashboard=False, object_store_memory=10**8)
    keep(lw.tune(lambda trial: work(3) or 1, space, trials=1, ray="auto"))
    """
    namespaces.run("env", f"RAY_TMPDIR={namespaces.home}/own", *driver(namespaces, body))
    [worker] = workers()
    assert 3 < worker["cpu_seconds"] < result()["cpu_seconds"] < 2 * worker["cpu_seconds"]


def test_importing_leanwatt_imports_no_framework():
    names = "ray", "mlflow", "sklearn", "transformers", "lightning", "torch", "numpy", "asyncio"
    check = f"import sys, leanwatt; print(sorted(sys.modules.keys() & {names}))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "[]\n"


def test_ray_options_without_ray_are_refused():
    with pytest.raises(ValueError, match="are for ray="):
        lw.tune(abs, {"x": [1]}, gpus_per_trial=1)


def test_the_example(ray):
    assert "accuracy 0.9" in ray.run(sys.executable, EXAMPLES / "tune_on_ray.py", "--trials", 4)
