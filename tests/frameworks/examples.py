"""Runs an example in this process, where its libraries are loaded only once."""

import runpy
import sys
from pathlib import Path
from unittest.mock import patch

FOLDER = Path(__file__).parents[2] / "examples" / "frameworks"


def run_example(name, *arguments):
    """Its global variables."""
    with patch.object(sys, "argv", [name, *map(str, arguments)]):
        return runpy.run_path(str(FOLDER / name), run_name="__main__")
