"""leanwatt run, as a transparent wrapper and as a meter."""

import json
import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest

from tests.command import leanwatt, leanwatt_json
from tests.measure.helpers import FAKES, eventually, process_state, script, sql

# Prints each signal that it gets, without merging two of a kind.
LISTENER = """
    watched = {signal.SIGINT, signal.SIGRTMIN, signal.SIGRTMAX}
    signal.pthread_sigmask(signal.SIG_BLOCK, watched)
    print(os.getpid(), flush=True)
    while (number := signal.sigwait(watched)) != signal.SIGRTMAX:
        print(number, flush=True)
"""


def start(command, *flags, **options):
    return subprocess.Popen(
        ["leanwatt", "run", *flags, "--", *command], stdout=subprocess.PIPE, text=True, **options
    )


def test_streams_and_status_pass_through():
    done = leanwatt("run", "--", "sh", "-c", "cat; echo oops >&2; exit 7", input="in\n", status=7)
    assert done.stdout == "in\n"
    assert done.stderr.startswith("oops\nleanwatt: sh: ")
    assert "world average" in done.stderr
    assert sql("SELECT state, exit_status FROM runs") == [{"state": "failed", "exit_status": 7}]


@pytest.mark.parametrize("separator", [["--"], []])
def test_arguments_arrive_untouched(separator):
    arguments = ["[a,b]", "--name", "", "--", "$HOME", "-h", "runs"]
    done = leanwatt("run", "-q", "--name", "x", *separator, "printf", r"%s\n", *arguments)
    assert done.stdout.split("\n")[:-1] == arguments
    assert done.stderr == ""


def test_the_command_inherits_what_it_would_have_without_us():
    probe = "grep -E 'SigBlk|SigIgn' /proc/self/status; ls /proc/self/fd"
    wrapped, bare = (
        subprocess.check_output(["sh", "-c", f'trap "" HUP; exec {wrapper} sh -c "{probe}"'])
        for wrapper in ("leanwatt run --", "")
    )
    assert wrapped == bare


def test_a_command_that_cannot_start_gives_the_shells_status():
    assert "could not be started" in leanwatt("run", "--", "./absent", status=127).stderr
    Path("plain").touch()
    assert "interpreter" in leanwatt("run", "--", "./plain", status=126).stderr
    assert "interpreter" in leanwatt("run", "plain", status=127).stderr
    assert "without quotes" in leanwatt("run", "python train.py", status=127).stderr
    assert "give a command" in leanwatt("run", status=2).stderr


def test_death_by_a_signal_passes_through():
    leanwatt("run", "--", "sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)
    assert sql("SELECT state FROM runs") == [{"state": "interrupted"}]


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_each_signal_arrives_once(send):
    with start(script(LISTENER), start_new_session=True) as wrapper:
        wrapper.stdout.readline()
        send(wrapper.pid, signal.SIGRTMIN)
        wrapper.send_signal(signal.SIGRTMAX)
        assert wrapper.stdout.read().split() == [str(signal.SIGRTMIN.value)]
    assert wrapper.returncode == 0


def test_a_signal_to_the_group_before_the_command_starts_is_not_lost():
    os.mkfifo("grid.csv")
    with start(["sleep", "100"], "--intensity", "grid.csv", start_new_session=True) as wrapper:
        with Path("grid.csv").open("w") as grid:
            os.killpg(wrapper.pid, signal.SIGTERM)
            grid.write("time,intensity\n2024-01-01,100")
        assert wrapper.wait(60) == -signal.SIGTERM


def test_the_terminal_and_its_ctrl_c_pass_through():
    ours, theirs = pty.openpty()
    command = script("    assert os.tcgetpgrp(0) == os.getpgrp()" + LISTENER)
    with subprocess.Popen(
        ["setsid", "--ctty", "leanwatt", "run", "--", *command],
        stdin=theirs,
        stdout=subprocess.PIPE,
    ) as wrapper:
        wrapper.stdout.readline()
        os.write(ours, b"\x03")
        assert wrapper.stdout.readline() == b"2\n"
        wrapper.send_signal(signal.SIGRTMAX)
        assert wrapper.stdout.read() == b""
    os.close(ours)
    os.close(theirs)


def test_it_stops_and_continues_with_its_command():
    with start(script(LISTENER), process_group=0) as wrapper:
        child = int(wrapper.stdout.readline())
        wrapper.send_signal(signal.SIGTSTP)
        eventually(lambda: process_state(child) == process_state(wrapper.pid) == "T")
        wrapper.send_signal(signal.SIGCONT)
        wrapper.send_signal(signal.SIGRTMAX)
    assert wrapper.returncode == 0


def test_cpu_time_matches_the_kernels_with_brief_and_orphaned_children():
    code = """
        ended, alive = os.pipe()
        for number in range(30):
            if os.fork() == 0:
                if number % 2 and os.fork():
                    os._exit(0)
                burn(0.04)
                os._exit(0)
            os.wait()
        os.close(alive)
        os.read(ended, 1)
    """
    # A budget makes it sample often, so that it meets children at every stage of their lives.
    with start(script(code), "--json", "run.json", "--budget", "1kWh") as wrapper:
        usage = os.wait4(wrapper.pid, 0)[2]
    counted = json.loads(Path("run.json").read_text())["cpu_seconds"]
    assert counted > 1.2
    assert counted == pytest.approx(usage.ru_utime + usage.ru_stime, rel=0.02, abs=0.05)


def test_carbon_and_the_model_follow_the_equations(monkeypatch):
    monkeypatch.setenv("LEANWATT_SYSTEM_ROOT", "nowhere")
    flags = [
        "--cpu-tdp",
        100,
        "--cpu-threads",
        10,
        "--intensity",
        190,
        "--pue",
        1.5,
        "--tpu",
        "5:2:1",
    ]
    run = leanwatt_json("run", *flags, "--", *script("burn(0.05)"))
    parts = {name: part["energy_wh"] * 3600 for name, part in run["components"].items()}
    assert parts["cpu"] == pytest.approx(10 * run["cpu_seconds"])
    assert parts["tpu"] == pytest.approx(11 * run["seconds"])
    assert parts["memory"] == pytest.approx(0.375 * sql("SELECT * FROM runs")[0]["gb_seconds"])
    assert run["co2e_g"] == pytest.approx(run["energy_wh"] / 1000 * 190 * 1.5)
    assert run["energy_range_wh"][0] < run["energy_wh"] < run["energy_range_wh"][1]
    assert run["machine_wh"] >= run["energy_wh"]


def test_a_gpu_is_measured_and_its_failure_is_marked(monkeypatch):
    board = Path("gpus/0")
    board.mkdir(parents=True)
    for name, text in {"name": "NVIDIA H100", "milliwatts": "200000", "limit": "700000"}.items():
        (board / name).write_text(text)
    monkeypatch.setenv("FAKE_NVML_DEVICES", "gpus")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(FAKES))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    work = "echo $PPID 90 > gpus/0/processes; sleep 0.2"
    run = leanwatt_json("run", "--", "sh", "-c", work)
    assert run["components"]["gpu"]["source"] == "measured"
    assert 0 < run["components"]["gpu"]["energy_wh"] * 3600 <= 200.1 * run["seconds"]
    assert "1 x NVIDIA H100" in run["hardware"]

    run = leanwatt_json("run", "--", "sh", "-c", f"rm gpus/0/milliwatts; {work}")
    assert run["gap_seconds"] > 0
    assert run["components"]["gpu"]["energy_wh"] > 0
    assert "sensor failed" in run["notes"][0]


def test_a_budget_ends_the_whole_tree_even_if_it_resists():
    code = """
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if os.fork() == 0:
            os.setsid()
            print(os.getpid(), flush=True)
            burn(0.3)
        time.sleep(100)
    """
    flags = ["--cpu-tdp", 1e5, "--cpu-threads", 1, "--budget", "25kJ", "--grace", "0.1"]
    environment = {**os.environ, "LEANWATT_SYSTEM_ROOT": "nowhere"}
    done = leanwatt("run", *flags, "--", *script(code), status=-signal.SIGKILL, env=environment)
    assert "spent its budget" in done.stderr
    assert process_state(int(done.stdout)) == "Z"
    [run] = sql("SELECT state, joules FROM runs")
    assert run["state"] == "stopped"
    assert run["joules"] >= 25e3


def test_a_killed_run_keeps_its_record_and_takes_its_command_along():
    with start(script("burn(0.2); print(os.getpid(), flush=True); time.sleep(100)")) as wrapper:
        child = int(wrapper.stdout.readline())
        eventually(lambda: sql("SELECT 1 FROM runs WHERE cpu_seconds > 0.2 AND state = 'running'"))
        wrapper.kill()
    [run] = leanwatt_json("runs")
    assert run["state"] == "interrupted"
    assert run["cpu_seconds"] > 0.2
    eventually(lambda: process_state(child) == "Z")


def test_work_that_it_cannot_see_is_named():
    Path("srun").symlink_to("/bin/true")
    assert "srun leanwatt run" in leanwatt("run", "--", "./srun").stderr
    done = leanwatt("run", "--", "sh", "-c", "sleep 100 >/dev/null 2>&1 & echo $!")
    os.kill(int(done.stdout), signal.SIGKILL)
    assert "left a process running" in done.stderr


def test_spans_inside_belong_to_the_run():
    leanwatt("run", "--", *script("import leanwatt\nwith leanwatt.meter('inner'): pass"))
    outer, inner = leanwatt_json("runs")
    assert inner["parent"] == outer["id"]
    assert outer["notes"] == []
