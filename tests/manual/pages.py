"""The examples in the README and the manual, cut down to a test's size."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
NAMES = Path(__file__).with_name("names.py").read_text()

# Commands that no test can run from within the test suite, or that another test runs.
ELSEWHERE = [
    r"\./dev |build/|conda |pip |python3 -m venv",  # `./dev package` tries each way to install
    r"(\w+=\w+ )?ray start",  # the `ray` fixture, cut off from the network
    r"python examples/papers/",  # tests/papers
]
SMALLER = [
    (r"--budget \w+", r"\g<0> --trials 2"),
    (r'budget="\d+Wh"(?=\)\.best|\)\n|, ray)', r"\g<0>, trials=2"),
    (r"--algorithm pbt", r"\g<0> --population 2 --trials 2"),
    (r"--(max-epochs|epochs|repeats) \d+", r"--\1 2"),
    (r"n_iter=\d+", "n_iter=3"),
    (r"(?m)^budget = .*", r"\g<0>\ntrials = 2"),
    (r"0\.0\.0\.0", "127.0.0.2"),  # a test stays on loopback
    (r"^sqlite3 ", "python -m sqlite3 "),
]


class Example(NamedTuple):
    language: str
    code: str


def examples(page):
    """In the page's order: each shell command, and each other block whole."""
    found = []
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (ROOT / page).read_text()):
        lines = block.replace("\\\n", "").splitlines()
        for code in lines if language == "sh" else [block]:
            if code and not any(re.match(start, code) for start in ["#", *ELSEWHERE]):
                for pattern, smaller in SMALLER:
                    code = re.sub(pattern, smaller, code)
                found.append(Example(language, code))
    return found


def pages():
    """Those with examples to run."""
    every = ["README.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]
    return [page for page in every if examples(page)]
