"""The meter on a real GPU, against the power that nvidia-smi samples."""

import contextlib
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from tests.command import leanwatt, leanwatt_json

LOAD = [sys.executable, Path(__file__).with_name("load.py")]
SMI = ["nvidia-smi", "--id=0", "--format=csv,noheader,nounits"]


@pytest.fixture
def board():
    """Gives the board's Wh between two times of the calendar."""
    command = [*SMI, "--query-gpu=timestamp,power.draw.instant", "--loop-ms=25"]

    def energy(start, end):
        time.sleep(0.2)
        rows = [line.split(", ") for line in Path("power.csv").read_text().splitlines()[:-1]]
        times = [datetime.strptime(when, "%Y/%m/%d %H:%M:%S.%f").timestamp() for when, _ in rows]
        watts = np.interp(np.linspace(start, end, 10_000), times, [float(w) for _, w in rows])
        return watts.mean() * (end - start) / 3600

    with Path("power.csv").open("w") as log, subprocess.Popen(command, stdout=log) as sampler:
        yield energy
        sampler.terminate()


def gpu_wh(run):
    return run["components"]["gpu"]["energy_wh"]


def assert_near(ours, theirs, share):
    print(f"{ours:.4f} Wh against {theirs:.4f}: {ours / theirs - 1:+.1%}")
    assert ours == pytest.approx(theirs, rel=share)


def spans(code):
    """The runs of a program that has `lw` and `load`, by name. Each has exact `times` too."""
    program = f"""
import contextlib, json, sys, time
sys.path.append({str(LOAD[1].parent)!r})
import leanwatt as lw, load
runs = {{}}
@contextlib.contextmanager
def span(name):
    with lw.meter(name) as meter:
        start = time.time()
        yield
    runs.setdefault(name, []).append(meter.to_dict() | {{"times": [start, time.time()]}})
{code}
print(json.dumps(runs))"""
    return json.loads(subprocess.check_output([sys.executable, "-c", program]))


@contextlib.contextmanager
def stranger():
    with subprocess.Popen([*LOAD, "600"], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield
        process.kill()


def test_the_doctor_finds_the_energy_counter():
    assert "energy counter" in leanwatt("doctor").stdout


def test_busy_and_idle_spans_are_what_the_board_drew(board):
    runs = spans("""
with span("busy"): load.work(5)
with span("half"): load.work(3, 0.5)
with span("idle"): time.sleep(3)""")
    for (run,) in runs.values():
        assert run["components"]["gpu"]["source"] == "measured"
        assert_near(gpu_wh(run), board(*run["times"]), 0.1)


def test_queued_kernels_are_billed_to_the_span_that_queued_them(board):
    runs = spans("""
with span("queued"):
    for _ in range(900): load.torch.bmm(*[load.MATRIX.expand(12, -1, -1)] * 2)
with span("after"): time.sleep(1)""")
    (queued,), (after,) = runs.values()
    assert gpu_wh(queued) / queued["seconds"] > 1.5 * gpu_wh(after) / after["seconds"]
    assert_near(gpu_wh(queued), board(*queued["times"]), 0.15)


def test_brief_spans_add_up_to_the_one_around_them(board):
    runs = spans("""
with span("all"):
    for _ in range(200):
        with span("step"): load.work(0.02)""")
    (whole,) = runs["all"]
    assert_near(gpu_wh(whole), board(*whole["times"]), 0.05)
    assert_near(sum(map(gpu_wh, runs["step"])), gpu_wh(whole), 0.15)


def test_a_wrapped_command_pays_from_when_it_takes_the_gpu(board):
    done = leanwatt("run", "--json", "run.json", "--", *LOAD, 8)
    end, run = time.time(), json.loads(Path("run.json").read_text())
    assert_near(gpu_wh(run), board(float(done.stdout.split()[1]), end), 0.1)


def test_a_job_that_leaves_the_gpu_to_another_pays_nothing_for_it():
    with stranger():
        run = leanwatt_json("run", "--", "sleep", 3)
    assert gpu_wh(run) == 0


def test_a_job_that_only_holds_the_gpu_does_not_pay_for_anothers_work(board):
    with stranger():
        (run,) = spans('time.sleep(2)\nwith span("idle"): time.sleep(5)')["idle"]
    assert gpu_wh(run) < 0.1 * board(*run["times"])


def test_two_jobs_share_the_board_by_their_work(board):
    start = time.time() + 12
    code = f'time.sleep({start} - time.time())\nwith span("job"): load.work(8, {{}})'
    with ThreadPoolExecutor() as pool:
        heavy, light = (runs["job"][0] for runs in pool.map(spans, map(code.format, (1, 0.2))))
    assert_near(gpu_wh(heavy) + gpu_wh(light), board(*heavy["times"]), 0.1)
    assert gpu_wh(heavy) > 2 * gpu_wh(light) > 0


def test_trials_that_share_the_gpu_are_billed_by_their_work():
    options = ["--algorithm", "grid", "--param", "share=1,0.2", "--gpus-per-trial", 0.5]
    study = leanwatt_json("tune", *options, "--max-epochs", 1, "--", *LOAD, 8, "{share}")
    heavy, light = (trial["energy_wh"] for trial in study["trials"])
    assert heavy > 2 * light > 0
    assert_near(heavy + light, study["energy_wh"], 0.1)


def test_a_budget_ends_the_job_within_a_second_of_being_spent():
    run = leanwatt_json("run", "--budget", "1Wh", "--", *LOAD, 100, status=-15)
    watts = float(subprocess.check_output([*SMI, "--query-gpu=power.limit"]))
    print(run["energy_wh"], watts)
    assert run["state"] == "stopped"
    assert 1 <= run["energy_wh"] < 1 + watts / 3600
