"""Runs in other processes name the run that includes them, so that no sum counts them twice."""

import csv
import os
import subprocess
from pathlib import Path

import pytest

import leanwatt as lw
from tests.command import leanwatt
from tests.measure.helpers import python, script

CHILD = script("import leanwatt as lw; lw.meter('child').start().stop()")


def parents():
    runs = lw.runs()
    names = {run["id"]: run["name"] for run in runs}
    return {run["name"]: names.get(run["parent"], run["parent"]) for run in runs}


@pytest.mark.parametrize(
    "command",
    [CHILD, ["sh", "-c", '"$@"; true', "sh", *CHILD], ["leanwatt", "run", "--name=child", "true"]],
    ids=["python", "through a shell", "leanwatt run"],
)
def test_a_subprocess_names_the_innermost_span_and_is_exported_once(command):
    with lw.meter("outer"), lw.meter("inner"):
        lw.meter("ended").start().stop()
        subprocess.run(command, env=dict(os.environ), check=True)
    assert parents() == {"outer": None, "inner": "outer", "ended": "inner", "child": "inner"}
    exported = leanwatt("export", "--format", "codecarbon").stdout.splitlines()
    assert [row["project_name"] for row in csv.DictReader(exported)] == ["outer"]


def test_a_span_within_a_wrapper_is_nearer_than_the_wrapper():
    code = f"""
        import subprocess, leanwatt as lw
        with lw.meter("span"):
            subprocess.run({CHILD!r}, check=True)
    """
    leanwatt("run", "--name", "wrapper", "--", *script(code))
    assert parents() == {"wrapper": None, "span": "wrapper", "child": "span"}


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_a_pools_worker_names_the_span_of_the_moment(method):
    Path("work.py").write_text(
        "import leanwatt as lw\ndef task(name): lw.meter(name).start().stop()"
    )
    python(f"""
        import multiprocessing
        from work import task
        with multiprocessing.get_context("{method}").Pool(1) as pool:
            pool.apply(task, ["before"])
            for name in "ab":
                with lw.meter(name):
                    pool.apply(task, ["in " + name])
            pool.apply(task, ["after"])
    """)
    outermost = dict.fromkeys(["before", "a", "b", "after"])
    assert parents() == {**outermost, "in a": "a", "in b": "b"}


def test_the_variable_chooses_among_open_spans():
    with lw.meter("outer") as outer, lw.meter("inner"):
        subprocess.run(CHILD, env={**os.environ, "LEANWATT_PARENT": outer.id}, check=True)
    assert parents()["child"] == "outer"


def test_the_variable_names_a_parent_that_is_out_of_sight():
    subprocess.run(CHILD, env={**os.environ, "LEANWATT_PARENT": "far away"}, check=True)
    assert parents() == {"child": "far away"}
