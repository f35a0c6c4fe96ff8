"""What `leanwatt tune` gives to its trials, what it spends, and what it shows."""

import contextlib
import os
import pty
import subprocess
from pathlib import Path

import pytest

from tests.command import leanwatt, leanwatt_json
from tests.measure.helpers import FAKES
from tests.tuning.scripts import X, refusal, running, script, traces, tune

ARGUMENTS = "trace(argv=sys.argv[1:]); print(x)"


def test_values_reach_the_command_as_whole_arguments():
    values = ["$(touch owned)", "a b; touch owned", "{x}", "'\"*"]
    options = ["--param", "v=" + ",".join(values), "--algorithm", "grid"]
    leanwatt("tune", *options, *script(ARGUMENTS, "--v", "{v}", "--json", '{"a": 1}'))
    assert sorted(trace["argv"] for trace in traces()) == sorted(
        ["--v", value, "--json", '{"a": 1}'] for value in values
    )
    assert not Path("owned").exists()


def test_an_inactive_parameter_is_left_out_with_its_flag():
    space = ["--param", "opt=adam,sgd", "--param", "momentum=0.9,0.5 if opt=sgd"]
    leanwatt("tune", *space, "--algorithm", "grid", *script(ARGUMENTS, "-m", "{momentum}"))
    assert sorted(" ".join(trace["argv"]) for trace in traces()) == [
        "--opt adam",
        "-m 0.5 --opt sgd",
        "-m 0.9 --opt sgd",
    ]


def test_the_printed_command_trains_the_pick():
    body = "trace(args=args); print(x)"
    done = leanwatt(
        "tune", *X, "--trials", 3, "--goal", "red", *script(body, "--note", "it's $HOME")
    )
    (line,) = [line for line in done.stdout.splitlines() if line.startswith("Command")]
    subprocess.run(line.removeprefix("Command"), shell=True, check=True)
    *tried, again = traces()
    assert again["args"] == max(tried, key=lambda trace: trace["x"])["args"]
    assert "CO2e" in done.stdout


def test_a_pick_from_before_the_last_epoch_says_where_to_stop():
    body = "for e in (1, 2, 3): work(0.01); print(f'leanwatt: accuracy={min(e, 2)}')"
    done = leanwatt("tune", *X, "--trials", 1, "--algorithm", "random", *script(body))
    assert "stop it after epoch 2" in done.stdout


def test_one_seed_governs_parameters_and_trial_seeds():
    def run(name, seed):
        Path("trace.jsonl").write_text("")
        options = ["--name", name, "--seed", seed, "--trials", 3, "--algorithm", "random"]
        tune(*options, *script(ARGUMENTS, "--seed", "{seed}"))
        return [trace["argv"] for trace in traces()]

    assert run("a", 1) == run("b", 1) != run("c", 2)


def test_workers_share_out_the_cores_that_the_job_was_given():
    cores = sorted(os.sched_getaffinity(0))[:2]
    body = """
        trace(cores=list(os.sched_getaffinity(0)), threads=os.environ["OMP_NUM_THREADS"])
        while len(open("trace.jsonl").readlines()) < 2:
            time.sleep(0.01)
        print(x)
    """
    options = ["--workers", 2, "--trials", 2, "--algorithm", "random"]
    tune(*options, *script(body), preexec_fn=lambda: os.sched_setaffinity(0, cores))
    assert sorted(trace["cores"] for trace in traces()) == [[cores[0]], [cores[-1]]]
    assert {trace["threads"] for trace in traces()} == {"1"}


def test_the_machines_gpus_are_shared_out_when_none_are_listed(monkeypatch):
    for board in ("gpus/0", "gpus/1"):
        Path(board).mkdir(parents=True)
    monkeypatch.setenv("FAKE_NVML_DEVICES", str(Path("gpus").resolve()))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(FAKES))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    body = """
        trace(gpus=os.environ["CUDA_VISIBLE_DEVICES"])
        while len(open("trace.jsonl").readlines()) < 2:
            time.sleep(0.01)
        print(x)
    """
    tune("--gpus-per-trial", 1, "--trials", 2, "--algorithm", "random", *script(body))
    assert sorted(trace["gpus"] for trace in traces()) == ["0", "1"]


def test_gpus_that_are_not_there_are_refused():
    assert "GPU(s) in sight" in refusal("--gpus-per-trial", 64, *script())


@pytest.mark.parametrize("algorithm", ["auto", "random"])
@pytest.mark.parametrize(("unit", "key"), [("Wh", "energy_wh"), ("gCO2e", "co2e_g")])
def test_a_budget_is_overshot_by_at_most_the_epoch_in_flight(algorithm, unit, key):
    command = script("for epoch in range(1, 11): train(epoch, 0.03)")
    options = ["--max-epochs", 10, "--algorithm", algorithm, "--allow-duplicates"]
    training = tune("--trials", 1, "--algorithm", "random", *command)[key]
    result = tune(*options, "--budget", f"{1.5 * training}{unit}", *command)
    assert result["ended"] == "budget"
    assert 1.2 < result[key] / training < 1.5 + 0.35


def test_a_time_budget_ends_a_study():
    result = tune("--budget", "1s", "--algorithm", "random", *script())
    assert result["ended"] == "budget"
    assert result["seconds"] >= 0.9


def test_without_a_budget_it_says_what_it_spends():
    done = leanwatt("tune", *X, "--algorithm", "random", *script("work(0.01); print(x); trace()"))
    assert "about 20 full trainings" in done.stderr
    assert 5 <= len(traces()) <= 30


def test_a_target_ends_the_study():
    result = tune("--target", 0.8, "--trials", 100, "--max-epochs", 9, *script())
    assert result["ended"] == "target"
    assert result["top"]["value"] >= 0.8


def test_repeats_are_whole_studies_with_their_own_seeds():
    result = tune("--repeats", 3, "--trials", 2, "--algorithm", "random", *script("print(x)"))
    repeats = result["repeats"]
    assert len({repeat["top"]["value"] for repeat in repeats}) == 3
    assert result["best"]["value"] == max(repeat["best"]["value"] for repeat in repeats)
    assert result["energy_wh"] == pytest.approx(sum(repeat["energy_wh"] for repeat in repeats))


def test_a_study_is_in_the_ledger():
    result = tune("--name", "s", "--trials", 1, *script())
    (run,) = leanwatt_json("runs")
    assert (run["name"], run["state"]) == ("s", "done")
    assert run["energy_wh"] == pytest.approx(result["energy_wh"])


def test_a_terminal_is_redrawn_and_a_pipe_gets_plain_lines(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    command = script("train(1); time.sleep(1.1); train(2)")
    ours, theirs = pty.openpty()
    shown = b""
    with running("--trials", 1, *command, stdout=theirs, stderr=theirs):
        os.close(theirs)
        with contextlib.suppress(OSError):  # how a terminal ends
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"running  trial 0" in shown
    assert b"\x1b[J" in shown
    plain = leanwatt("tune", *X, "--trials", 1, *command).stderr
    assert "Top is trial 0" in plain
    assert "\x1b" not in plain
