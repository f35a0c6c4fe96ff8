"""leanwatt tune --ray and leanwatt embed --ray."""

import os
import signal
import sys
from pathlib import Path

import numpy as np
import pytest

import leanwatt as lw
from benchmarks.ray.cluster import ADDRESS
from tests.command import leanwatt, leanwatt_json
from tests.manual.files import fill_cache, write_files
from tests.manual.pages import NAMES, examples
from tests.modelling.samples import reviews, table
from tests.ray.studies import history, result, score, script, traces, workers
from tests.tuning.scripts import wait_until

TUNE = ["leanwatt", "tune", "--ray", ADDRESS, "--param", "x=float:0:1", "--json", "result.json"]

CHECKPOINTED = """
from helpers.scores import say

x, folder, until = float(sys.argv[1]), sys.argv[2], int(sys.argv[3])
wait_for_both_nodes()
history = load(folder)
while len(history) < until:
    if len(history) == 2 and os.environ["NODE"] == "second":
        trace(stuck=x)
        time.sleep(1000)
    if len(history) == 2:
        while not any("stuck" in line for line in traces()):
            time.sleep(0.02)
    history.append(x)
    save(folder, history)
    trace(x=x, epoch=len(history))
    say(len(history) - 1, score(x, len(history)))
"""


def test_a_checkpointed_script_is_sent_to_the_nodes_and_outlives_one(ray):
    Path("helpers").mkdir()
    Path("helpers/scores.py").write_text(
        "def say(epoch, value): print(f'leanwatt: epoch={epoch} f1={value}')"
    )
    command = [*script(ray, CHECKPOINTED), "{x}", "{checkpoint}", "{until}"]
    search = ["--algorithm", "pbt", "--population", 2, "--min-epochs", 2, "--max-epochs", 4]
    with ray.running(*TUNE, *search, "--trials", 2, "--send", ".", "--", *command) as process:
        wait_until(lambda: traces(ray, "stuck") or process.poll() is not None)
        ray.kill("second")
        output = process.communicate(timeout=300)[0]
    assert process.returncode == 0, output
    study, [stuck] = result(), traces(ray, "stuck")
    ran = [line for line in traces(ray, "epoch") if line["x"] == stuck["stuck"]]
    assert [line["epoch"] for line in ran] == [1, 2, 3, 4]
    assert ran[2]["node"] == "head"
    best = study["best"]
    assert (study["metric"], best["epochs"], len(history(best["checkpoint"]))) == ("f1", 4, 4)
    assert best["value"] == pytest.approx(score(best["params"]["x"], 4))
    assert sorted(run["state"] for run in workers()) == ["done", "interrupted"]
    log = Path(best["checkpoint"]).parents[1] / "logs" / f"{best['trial']}.log"
    assert log.read_text().count("leanwatt: epoch=") == 4


def test_frozen_trials_go_on_where_they_are_until_the_carbon_budget_is_spent(ray):
    body = """
    if os.environ["LEANWATT_TRIAL"] == "0":
        sys.exit("no such layer")
    for epoch in range(1, 10):
        work(0.03)
        trace(trial=os.environ["LEANWATT_TRIAL"], pid=os.getpid(), epoch=epoch)
        print(f"leanwatt: epoch={epoch} f1={score(float(sys.argv[2]), epoch)}")
    """
    # The driver's own grid is free, so only the workers can spend this.
    costs = ["--budget", "0.003gCO2e", "--intensity", 0, "--cpu-tdp", 10, "--cpu-threads", 1]
    search = ["--algorithm", "asha", "--max-epochs", 9, "--name", "frozen"]
    output = ray.run(*TUNE, *costs, *search, "--", *script(ray, body))
    study = result()
    assert study["ended"] == "budget" and study["co2e_g"] >= 0.003
    assert "Trial 0 exited with status 1" in output
    assert "no such layer" in Path(".leanwatt/studies/frozen/logs/0.log").read_text()
    for trial in study["trials"][1:]:
        ran = [line for line in traces(ray, "epoch") if line["trial"] == str(trial["number"])]
        assert len({(line["node"], line["pid"]) for line in ran}) <= 1
        assert len(ran) >= trial["epochs"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_nothing_of_a_trial_outlives_the_driver(ray, how):
    body = """
    import fcntl
    if os.fork() == 0:
        os.setsid()
        lock = open(os.path.expanduser("~/lock"), "w")
        fcntl.flock(lock, fcntl.LOCK_EX)
        trace(locked=True)
    time.sleep(1000)
    """
    with ray.running(*TUNE, "--workers", 1, "--", *script(ray, body)) as process:
        wait_until(lambda: traces(ray, "locked") or process.poll() is not None)
        os.killpg(process.pid, how)
        output = process.communicate(timeout=300)[0]
    assert how == signal.SIGKILL or "was interrupted" in output
    ray.run("flock", "--timeout", 60, ray.home / "lock", "true")
    wait_until(lambda: "running" not in [run["state"] for run in lw.runs()])


def test_a_command_that_cannot_start_is_the_users_mistake(ray):
    output = ray.run(*TUNE, "--workers", 1, "--", "no-such-program", status=2)
    assert "'no-such-program' could not be started" in output


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (["--ray", "auto", "--workers", 0], "from 1 to 10000"),
        (["--ray", "auto", "--send", "../x"], "inside this folder"),
        (["--cpus-per-trial", 2], "are for --ray"),
    ],
)
def test_a_mistake_is_found_before_ray_is_loaded(options, told):
    assert told in leanwatt("tune", "--param", "x=1,2", *options, "--", "true", status=2).stderr


def test_a_built_in_model_is_tuned_on_data_that_only_the_driver_has(ray):
    model = ["--model", "bilstm", "--data", table(), "--max-epochs", 2, "--out", "best"]
    ray.run("leanwatt", "tune", "--ray", "auto", *model, "--trials", 2, "--json", "result.json")
    saved = leanwatt_json("predict", "best", "reviews.csv", "--out", "predictions.csv")
    assert "failed" not in {trial["state"] for trial in result()["trials"]}
    assert saved["rows"] == 150 and workers()


def test_sharded_embeddings_are_those_of_one_machine(ray):
    from tests.models.encoder import tiny

    tiny.save_model(Path("encoder"))
    texts = [text if row % 1000 else "" for row, (text, _) in enumerate(reviews(8300))]
    Path("pool.csv").write_text("id,text\n" + "".join(f"{i},{t}\n" for i, t in enumerate(texts)))
    embed = ["embed", "pool.csv", "--model", "encoder", "--intensity", 0]
    leanwatt(*embed, "--out", "here.npy", env=os.environ | {"OMP_NUM_THREADS": "1"})
    ray.run("leanwatt", *embed, "--out", "ray.npy", "--ray", "auto", "--json", "result.json")
    np.testing.assert_array_equal(np.load("ray.npy"), np.load("here.npy"))
    assert result()["co2e_g"] == pytest.approx(sum(run["co2e_g"] for run in workers()))
    assert result()["co2e_g"] > 0
    assert not list(Path().glob("*shards"))
    (name,) = {run["name"] for run in workers()}
    assert name == f"worker on {os.uname().nodename}"
    leanwatt("report")
    page = Path("report.html").read_text()
    assert "worker on node 1" in page and name not in page


def test_the_manuals_examples_run(ray):
    write_files()
    fill_cache(ray.home / ".cache/huggingface/hub")
    for language, code in examples("docs/ray.md"):
        ray.run(
            *(["bash", "-c", code] if language == "sh" else [sys.executable, "-c", NAMES + code])
        )
