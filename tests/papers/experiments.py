"""Runs the files of examples/papers, as a researcher would."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples/papers"


def start(script, *arguments):
    return subprocess.Popen(
        [sys.executable, EXAMPLES / script, *map(str, arguments), "--out", "out"],
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def experiment(*command, status=0):
    with start(*command) as process:
        stdout, stderr = process.communicate()
    assert process.returncode == status, stdout + stderr
    return subprocess.CompletedProcess(process.args, status, stdout, stderr)


def interrupt(*command, once):
    """Ends the experiment as a job scheduler would, once a file of that name is in its folder."""
    with start(*command) as process:
        while process.poll() is None and not Path("out", once).exists():
            time.sleep(0.02)
        process.terminate()
        stderr = process.communicate()[1]
    assert Path("out", once).exists(), stderr
    assert not Path("out/summary.md").exists()


def commands_in(output):
    return re.findall(r"^\$ leanwatt (\w+)", output, re.MULTILINE)
