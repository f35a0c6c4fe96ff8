"""Runs the built leanwatt command, as a user would."""

import json
import subprocess
import tempfile
from pathlib import Path


def leanwatt(*arguments, status=0, **options):
    """The finished process, whose exit status must be `status`."""
    options.setdefault("timeout", 120)
    done = subprocess.run(
        ["leanwatt", *map(str, arguments)], capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def leanwatt_json(command, *arguments, **options):
    """What the command writes with --json."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "result.json"
        leanwatt(command, "--json", file, *arguments, **options)
        return json.loads(file.read_text())
