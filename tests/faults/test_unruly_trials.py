"""Trials that print too much, fork, or will not end."""

import signal
from pathlib import Path

import pytest

from tests.measure.helpers import python, sql
from tests.tuning.scripts import refusal, running, score, script, traces, tune, wait_until

ONE = ["--trials", 1, "--start", "x=0.3", "--name", "study"]
PEAK = """
tuner = open(f"/proc/{os.getppid()}/stat").read().rpartition(")")[2].split()[1]
trace(kilobytes=int(open(f"/proc/{tuner}/status").read().split("VmHWM:")[1].split()[0]))
"""


def test_gigabytes_of_binary_take_little_memory_and_disk():
    flood = """
import random
noise = random.Random(0).randbytes(1 << 20)
for block in [noise] * 20 + [bytes(1 << 20)] * 2048:
    sys.stderr.buffer.write(block)
sys.stdout.buffer.write(noise * 4 + b"\\n")
"""
    result = tune(*ONE, *script(flood + PEAK + "train(1); train(2)"))
    assert result["top"]["value"] == pytest.approx(score(0.3, 2))
    assert traces()[0]["kilobytes"] < 100_000
    assert sum(log.stat().st_size for log in Path(".leanwatt").rglob("0.log*")) < 70 << 20


def test_a_report_at_every_step_does_not_flood_the_ledger():
    flood = "for e in (1, 2): sys.stderr.write(f'leanwatt: epoch={e} accuracy={e}\\n' * 50_000)"
    assert tune(*ONE, *script(flood))["top"]["value"] == 2
    assert len(sql("SELECT 1 FROM events")) < 2000


def test_a_failure_in_binary_is_shown_as_text():
    body = r"os.write(2, b'\x1b[2J\xff\x9b\x00 caf\xe9\nout of tea.\n'); sys.exit(3)"
    message = refusal(*ONE, *script(body), status=1)
    assert "Trial 0 exited with status 3: out of tea.\n" in message
    assert "caf\ufffd" in message
    assert not set(message) & set("\x1b\x00\x9b")


# Each child is deaf to polite signals, and one keeps moving to a new process.
BROOD = """
import signal
for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
    signal.signal(number, signal.SIG_IGN)
for child in range(6):
    if os.fork() == 0:
        os.setsid()
        for _ in range(1000 if child == 0 else 0):
            if os.fork():
                os._exit(0)
            time.sleep(0.01)
        time.sleep(600)
        os._exit(0)
train(1)
"""


@pytest.mark.parametrize(
    ("ending", "options", "state"),
    [
        ("", [], "done"),
        ("train(2); train(3); time.sleep(600)", ["--max-epochs", 2], "done"),
        ("print('leanwatt: epoch=2 accuracy=nan'); time.sleep(600)", [], "failed"),
    ],
)
def test_a_trial_that_forks_and_ignores_sigterm_is_ended(family, ending, options, state):
    body = f"{BROOD}if x == 0.3: {ending or 'pass'}"
    result = tune(*ONE[2:], "--trials", 2, "--algorithm", "random", *options, *script(body))
    assert result["trials"][0]["state"] == state
    family.await_end()


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_and_so_it_is_when_the_tuner_is_ended(family, how):
    with running(*ONE, *script(BROOD + "time.sleep(600)")) as tuner:
        wait_until(traces)
        tuner.send_signal(how)
        assert tuner.wait(60) == (130 if how == signal.SIGTERM else -how)
    family.await_end()


def test_a_pool_that_a_trial_forked_does_not_keep_the_study_locked():
    python("""
        import multiprocessing
        pools = []
        def train(trial):
            pools.append(multiprocessing.get_context("fork").Pool(1))
            try:
                lw.tune(train, space, name="study", trials=1)
            except ValueError as error:
                assert "already running" in str(error)
                return 1
        space = {"x": lw.Float(0, 1)}
        lw.tune(train, space, name="study", trials=1)
        assert len(lw.tune(train, space, name="study", trials=2).trials) == 2
    """)


@pytest.mark.parametrize(
    "work",
    [
        "lw.tune(lambda trial: time.sleep(0.01) or 1, space, trials=10**5, algorithm='random')",
        "lw.tune(epochs, space, max_epochs=9, trials=10**5, algorithm='asha')",
        "lw.tune(closes_slowly, space, max_epochs=1, trials=10**5, algorithm='random')",
        "lw.ActiveLearner(texts, classes=['a', 'b']).run(answer, labels=10**4, step=1)",
    ],
)
def test_work_in_a_daemon_thread_does_not_spoil_the_exit(work):
    done = python(f"""
        import random, threading
        space = {{"x": lw.Float(0, 1)}}
        def epochs(trial):
            while True:
                time.sleep(0.01)
                yield random.random()
        def closes_slowly(trial):
            try:
                yield 1
            finally:
                time.sleep(0.01)
        texts = [f"text {{number}}" for number in range(10**4)]
        def answer(some):
            time.sleep(0.01)
            return [random.choice("ab") for _ in some]
        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.05)
        sys.modules["slow"] = Slow()
        names = dict(globals(), Slow=None)
        threading.Thread(target=eval, args=[{work!r}, names], daemon=True).start()
        while not lw.runs():
            time.sleep(0.01)
    """)
    assert "leak" not in done.stderr
    assert sql("SELECT state FROM runs") == [{"state": "interrupted"}]
