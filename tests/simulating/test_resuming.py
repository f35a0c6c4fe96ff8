"""A simulation that is cut short ends where an unbroken one does."""

import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.command import leanwatt
from tests.simulating.runs import PAPER, simulate, stored_rounds, table


def cut(encoder, options, is_due, how):
    """Gives the exit status. The process is held still while `is_due` looks."""
    command = ["leanwatt", "simulate", table(), "--model", encoder, *options]
    with subprocess.Popen(map(str, command), stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        while process.poll() is None and not is_due():
            process.send_signal(signal.SIGCONT)
            time.sleep(0.005)
            process.send_signal(signal.SIGSTOP)
        process.send_signal(how)
        process.send_signal(signal.SIGCONT)
        process.communicate()
        return process.returncode


def checkpoints():
    return list(Path(".leanwatt").rglob("state.json"))


@pytest.mark.parametrize("options", [["--labels", "40%"], [*PAPER, "--pool", "70%"]])
def test_after_ctrl_c_and_kill(encoder, options):
    simulate(encoder, *options, "--dir", "unbroken")
    assert cut(encoder, options, lambda: len(stored_rounds()) >= 2, signal.SIGINT) == 130
    assert cut(encoder, options, checkpoints, signal.SIGKILL) == -signal.SIGKILL
    assert simulate(encoder, *options)["finished"]
    assert stored_rounds() == stored_rounds("unbroken")
    assert not checkpoints()


def test_damaged_files_in_the_cache_are_made_again(encoder):
    simulate(encoder, "--dir", "unbroken")
    cut(encoder, [], checkpoints, signal.SIGKILL)
    for file in Path(".leanwatt/simulations/cache").glob("*/*/*"):
        if file.name != "state.json":
            file.write_bytes(file.read_bytes()[:-100])
    simulate(encoder)
    assert stored_rounds() == stored_rounds("unbroken")


def test_a_name_takes_more_repeats_but_no_other_settings(encoder):
    once = simulate(encoder, "--name", "mine")["arms"]["active"]["runs"]
    twice = simulate(encoder, "--name", "mine", "--repeats", 2)["arms"]["active"]["runs"]
    assert (len(twice), twice[0]) == (2, once[0])
    command = ["simulate", table(), "--model", encoder, "--name", "mine", "--labels", 30]
    assert "most_labels was 21, and is now 30" in leanwatt(*command, status=2).stderr
