"""The one route that needs no download. `./dev package` tries them all."""

import subprocess
import sys
from pathlib import Path

ROUTES = Path(__file__).parents[2] / "packaging/routes.py"


def test_an_installed_tree_works_and_serves_the_cpp_example():
    subprocess.run([sys.executable, ROUTES, "cmake"], check=True)
