"""lw.meter."""

import asyncio
import pickle
import signal
import subprocess
import sys
import threading
import types

import pytest

import leanwatt as lw
from tests.measure.helpers import burn, eventually, python, script, sql


def about(seconds):
    return pytest.approx(seconds, abs=0.03)


def test_a_span_includes_the_jobs_that_meter_themselves_within_it():
    def train(trial):
        with lw.meter("trial"):
            burn(0.05)
        return trial.params["x"]

    learner = lw.ActiveLearner(["one", "two", "three"])
    with lw.meter("outer") as outer:
        tuned = lw.tune(train, {"x": lw.Float(0, 1)}, trials=4, verbose=False)
        learner.run(lambda ids: ids, labels=2)
    assert outer.cpu_seconds >= tuned.cpu_seconds >= 0.05 * len(tuned.trials)
    _, study, *trials, labelling = lw.runs()
    assert study["parent"] == labelling["parent"] == outer.id
    assert {trial["parent"] for trial in trials} == {study["id"]}


def test_spans_nest_and_overlap():
    with lw.meter("outer", country="fr") as outer:
        burn(0.05)
        first = lw.meter("first").start()
        burn(0.05)
        second = lw.meter("second").start()
        burn(0.1)
        first.stop()
        assert second.state == "running"
        burn(0.1)
        second.stop()
    assert [span.cpu_seconds for span in (outer, first, second)] == about([0.3, 0.15, 0.2])
    assert outer.energy_wh > second.energy_wh > 0
    assert outer.grid.startswith("France")
    assert [run["parent"] for run in lw.runs()] == [None, outer.id, first.id]
    assert pickle.loads(pickle.dumps(outer)).co2e_g == outer.co2e_g


def test_threads_split_the_energy_by_their_work():
    spans = [lw.meter(), lw.meter()]
    together = threading.Barrier(2)

    def work(span, seconds):
        with span:
            together.wait()
            burn(seconds)
            together.wait()

    threads = [
        threading.Thread(target=work, args=pair) for pair in zip(spans, [0.1, 0.3], strict=True)
    ]
    with lw.meter() as whole:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert [span.cpu_seconds for span in spans] == about([0.1, 0.3])
    assert 0.9 < sum(span.cpu_seconds for span in spans) / whole.cpu_seconds <= 1


def test_tasks_share_their_thread():
    @lw.meter
    async def task():
        await asyncio.sleep(0)
        burn(0.1)
        await asyncio.sleep(0)

    @lw.meter("both")
    async def both():
        await asyncio.gather(task(), task())

    asyncio.run(both())
    whole, *tasks = lw.runs()
    assert [run["parent"] for run in tasks] == [whole["id"]] * 2
    assert [run["cpu_seconds"] for run in tasks] == about([0.1, 0.1])


def test_a_decorator_meters_each_call_of_any_kind_of_function():
    latest = lw.meter()

    @latest
    def fit(depth):
        """Its own words."""
        return fit(depth - 1) + 1 if depth else 0

    @lw.meter("epochs")
    def epochs():
        yield burn(0.05)
        yield burn(0.05)

    assert (fit(2), fit.__doc__, list(epochs())) == (2, "Its own words.", [None, None])
    *fits, generator = lw.runs()
    assert [run["name"].rpartition(".")[2] for run in fits] == ["fit"] * 3
    assert latest.id == fits[-1]["id"]
    assert generator["cpu_seconds"] == about(0.1)


@pytest.mark.parametrize(
    ("error", "state"),
    [(KeyError(), "failed"), (KeyboardInterrupt(), "interrupted"), (SystemExit(0), "done")],
)
def test_an_exception_passes_and_sets_the_state(error, state):
    with pytest.raises(type(error)), lw.meter():
        raise error
    assert sql("SELECT state FROM runs") == [{"state": state}]


def test_mistakes_are_named():
    for options, words in [
        ({"pue": 0.5}, "PUE 0.5"),
        ({"pue": "x"}, "number"),
        ({"country": "XX"}, "XX"),
    ]:
        with pytest.raises(ValueError, match=words):
            lw.meter(**options).start()
    with pytest.raises(TypeError, match="'contry' is not a setting"):
        lw.meter(contry="DE").start()
    with pytest.raises(RuntimeError, match="not started"):
        lw.meter().to_dict()
    with lw.meter() as span, pytest.raises(RuntimeError, match="already running"):
        span.start()


def test_children_count_whether_they_have_ended_or_not():
    with lw.meter() as span:
        subprocess.run(script("burn(0.1)"), check=True)
        living = subprocess.Popen(
            script("burn(0.2); print(flush=True); input()"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        living.stdout.readline()
    with lw.meter() as later:
        living.communicate(b"\n")
    assert span.cpu_seconds > 0.3
    assert later.cpu_seconds < 0.1


def test_it_waits_for_pytorchs_gpu_at_both_ends(monkeypatch):
    calls = []
    cuda = types.SimpleNamespace(is_initialized=lambda: True, synchronize=lambda: calls.append(1))
    monkeypatch.setitem(sys.modules, "torch.cuda", cuda)
    with lw.meter(), lw.meter(synchronize=False):
        assert len(calls) == 1
    assert len(calls) == 2


def test_forks_meter_themselves_and_leave_their_parents_spans_alone():
    python("""
        import multiprocessing
        def work(_):
            with lw.meter("worker") as span:
                burn(0.05)
            return span
        with lw.meter("parent") as parent:
            if os.fork() == 0:
                sys.exit(3)
            os.wait()
            assert lw.runs()[0]["state"] == "running"
            with multiprocessing.get_context("fork").Pool(2) as pool:
                spans = pool.map(work, range(4))
        assert parent.cpu_seconds > sum(span.cpu_seconds for span in spans) > 0.2
    """)
    parent, *workers = lw.runs()
    assert parent["state"] == "done"
    assert [(run["parent"], run["state"]) for run in workers] == [(parent["id"], "done")] * 4


def test_forking_while_threads_meter_never_hangs():
    python("""
        import threading
        def spin():
            while True:
                with lw.meter("thread"):
                    time.sleep(0.001)
        for _ in range(3):
            threading.Thread(target=spin, daemon=True).start()
        for _ in range(10):
            if os.fork() == 0:
                lw.meter("child").start().stop()
                os._exit(0)
            assert os.wait()[1] == 0
    """)
    assert len(sql("SELECT 1 FROM runs WHERE name = 'child' AND state = 'done'")) == 10


def test_it_leaves_signals_children_and_exit_alone():
    done = python(
        """
        def dispositions():
            # glibc takes signal 33 for itself when the first thread starts.
            lines = [line.split() for line in open("/proc/self/status")]
            masks = [line[1] for line in lines if line[0] in ("SigBlk:", "SigIgn:", "SigCgt:")]
            return [int(mask, 16) & ~(3 << 31) for mask in masks]
        signal.signal(signal.SIGCHLD, lambda *_: print("a child ended"))
        before = dispositions()
        span = lw.meter().start()
        assert dispositions() == before
        try:
            os.wait()
        except ChildProcessError:
            raise KeyError("the job crashed") from None
        """,
        status=1,
    )
    assert done.stdout == ""
    assert done.stderr.endswith("KeyError: 'the job crashed'\n")
    assert sql("SELECT state FROM runs") == [{"state": "interrupted"}]


def test_a_killed_process_leaves_its_span_interrupted():
    python("with lw.meter(): os.kill(os.getpid(), signal.SIGKILL)", status=-signal.SIGKILL)
    eventually(lambda: sql("SELECT state FROM runs") == [{"state": "interrupted"}])


def test_no_span_of_a_burst_is_lost():
    python("for _ in range(2000):\n    with lw.meter(): pass")
    assert sql("SELECT count(*) AS n FROM runs WHERE state = 'done'") == [{"n": 2000}]


def test_importing_loads_no_database_and_starts_nothing():
    python("""
        assert "sqlite" not in open("/proc/self/maps").read()
        assert len(os.listdir("/proc/self/task")) == 1
        assert os.listdir() == []
    """)
