"""What holds for the Python package as a whole: types, docstrings, the GIL and exceptions."""

import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import leanwatt as lw
from tests.measure.helpers import python

USER = """
from collections.abc import Iterator
from typing import assert_type
import leanwatt as lw

@lw.meter
def fit(rate: float) -> int: return 1

def train(trial: lw.Trial) -> Iterator[float]:
    yield trial.params["lr"]

space = {"lr": lw.Float(1e-4, 1, log=True), "opt": lw.Choice(["adam", "sgd"])}
with lw.meter("fit", country="DE") as span:
    assert_type(fit(0.1), int)
assert_type(span.energy_wh, float)
assert_type(lw.tune(train, space, max_epochs=3, pue=1.2).best.value, float)
assert_type(lw.Study(space, budget="9J", starts=[{"lr": 0.1}]).ask(), lw.Job | None)
assert_type(lw.ActiveLearner(["text"]).query(), list[int])

fit("fast")  # type: ignore[arg-type]
lw.meter(pue="high")  # type: ignore[call-overload]
lw.Study(space, max_epoch=3)  # type: ignore[call-arg]
lw.Study(space, trials="many")  # type: ignore[arg-type]
"""


def test_a_strict_type_checker_passes_right_calls_and_finds_wrong_ones():
    Path("user.py").write_text(USER)
    command = [sys.executable, "-m", "mypy", "--strict", "user.py"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def described(thing):
    """nanobind puts the signature first."""
    lines = (thing.__doc__ or "").splitlines()
    return any(line.strip() and not line.endswith(("-> None", ")")) for line in lines)


@pytest.mark.parametrize("name", [name for name in lw.__all__ if not name.startswith("_")])
def test_everything_public_has_a_docstring(name):
    public = getattr(lw, name)
    members = vars(public).items() if inspect.isclass(public) else []
    calls = {key: m for key, m in members if callable(m) or isinstance(m, property)}
    assert described(public)
    assert [key for key in calls if key[0] != "_" and not described(calls[key])] == []


def test_a_study_takes_every_keyword_that_is_declared():
    wrong = object()
    for name in lw.StudyOptions.__annotations__:
        with pytest.raises(ValueError, match=name.removesuffix("s")):
            lw.Study({"x": lw.Float(0, 1)}, **{name: wrong})


def test_other_threads_run_while_the_ledger_is_read():
    """The scribe is stopped, and only another thread can wake it."""
    python("""
        import threading
        from pathlib import Path
        lw.meter("first").start().stop()
        def is_our_scribe(file):
            try:
                return f":{os.getpid()}:".encode() in file.read_bytes()
            except OSError:
                return False
        (scribe,) = filter(is_our_scribe, Path("/proc").glob("[0-9]*/cmdline"))
        pid = int(scribe.parent.name)
        os.kill(pid, signal.SIGSTOP)
        threading.Timer(0.1, os.kill, [pid, signal.SIGCONT]).start()
        assert [run["name"] for run in lw.runs()] == ["first"]
    """)


@pytest.mark.parametrize("call", ["lw.runs()", "lw.flush()", "learner.query(0)"])
def test_a_daemon_thread_in_a_long_call_does_not_spoil_the_exit(call):
    python(f"""
        import threading
        learner = lw.ActiveLearner(["one text", "another"])
        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.05)
        sys.modules["slow"] = Slow()
        def work():
            while True:
                {call}
        threading.Thread(target=work, daemon=True).start()
        time.sleep(0.05)
    """)
