"""One ledger for many processes, hosts and releases."""

import contextlib
import json
import subprocess
from pathlib import Path

import pytest

from tests.command import leanwatt, leanwatt_json
from tests.faults.rig import ENCODER, drafts, files
from tests.measure.helpers import FAKES, python, script, sql
from tests.modelling.samples import table
from tests.tuning import scripts

WRITER = """
    import leanwatt as lw
    print(flush=True)
    sys.stdin.read()
    for number in range(15):
        lw.meter(f"{os.getpid()} {number}").start().stop()
    lw.tune(lambda trial: trial.number, {"x": lw.Float(0, 1)}, name=f"study {os.getpid()}",
            trials=4, algorithm="random", verbose=False)
"""


@pytest.mark.parametrize("nfs", [False, True])
def test_16_processes_write_while_another_reads(nfs, monkeypatch, family):
    if nfs:
        monkeypatch.setenv("LD_PRELOAD", str(FAKES / "libfake_nfs.so"))
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with contextlib.ExitStack() as stack:
        writers = [
            stack.enter_context(subprocess.Popen(script(WRITER), **pipes)) for _ in range(16)
        ]
        for writer in writers:
            writer.stdout.readline()
        for writer in writers:
            writer.stdin.close()
        seen = set()
        while any(writer.poll() is None for writer in writers):
            runs = leanwatt_json("runs")
            assert {run["state"] for run in runs} <= {"running", "done"}
            assert seen <= (seen := {run["id"] for run in runs if run["state"] == "done"})
    assert [writer.returncode for writer in writers] == [0] * 16
    family.await_end()
    assert len(sql("SELECT DISTINCT name FROM runs WHERE state = 'done'")) == 16 * 16
    assert len(sql("SELECT 1 FROM events WHERE kind = 'tell'")) == 16 * 4
    assert sql("PRAGMA integrity_check") == [{"integrity_check": "ok"}]


def test_writers_of_one_file_leave_it_whole_and_as_private_as_it_was():
    Path("run.json").touch(0o600)
    command = ["leanwatt", "run", "-q", "--json", "run.json", "true"]
    writers = [subprocess.Popen(command, stderr=subprocess.PIPE) for _ in range(16)]
    assert not any(b"run.json" in writer.communicate()[1] for writer in writers)
    assert json.loads(Path("run.json").read_text())["state"] == "done"
    assert Path("run.json").stat().st_mode & 0o777 == 0o600
    assert not drafts()
    assert json.loads(leanwatt("run", "--json", "/dev/stdout", "true").stdout)["state"] == "done"


def test_a_ledger_goes_from_its_own_host_to_the_network_and_back(monkeypatch, family):
    study = ["--name", "study", *scripts.script()]
    first = scripts.tune("--trials", 1, *study)
    family.await_end()
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("LD_PRELOAD", str(FAKES / "libfake_nfs.so"))
        second = scripts.tune("--trials", 2, *study)
    third = scripts.tune("--trials", 3, *study)
    assert first["trials"][0]["params"] == third["trials"][0]["params"]
    assert second["trials"][1]["params"] == third["trials"][1]["params"]
    assert sql("PRAGMA journal_mode") == [{"journal_mode": "delete"}]


def test_a_network_filesystem_without_locks_is_named(monkeypatch, family):
    monkeypatch.setenv("LD_PRELOAD", str(FAKES / "libfake_nfs.so"))
    monkeypatch.setenv("FAKE_NFS_WITHOUT_LOCKS", "1")
    assert "without working file locks" in leanwatt("run", "true").stderr
    assert "without working file locks" in scripts.refusal(*scripts.script(), status=1)
    family.await_end()


def test_a_ledger_of_a_newer_release_is_named_and_left_untouched(family):
    leanwatt("run", "true")
    family.await_end()
    sql("PRAGMA user_version = 99")
    before = files(".leanwatt")["ledger.db"]
    for status, *command in [
        (0, "run", "true"),
        (0, "train", table(), "--model", ENCODER, "--epochs", 1),
        (1, "runs"),
        (1, "export"),
        (1, "report"),
        (1, "tune", *scripts.X, *scripts.script()),
        (1, "simulate", table(), "--model", ENCODER),
        (1, "label", table(), "--model", "bilstm"),
    ]:
        assert "has format 99" in leanwatt(*command, status=status).stderr
    family.await_end()
    assert Path(".leanwatt/ledger.db").read_bytes() == before
    assert not sql("SELECT 1 FROM runs WHERE kind != 'run'")


@pytest.mark.parametrize("share", [0.01, 0.6])
def test_a_ledger_that_is_cut_short_is_named(share, family):
    python("for _ in range(300): lw.meter().start().stop()")
    family.await_end()
    sql("PRAGMA wal_checkpoint(TRUNCATE)")
    content = Path(".leanwatt/ledger.db").read_bytes()
    Path(".leanwatt/ledger.db").write_bytes(content[: int(len(content) * share)])
    assert "malformed" in leanwatt("runs", status=1).stderr
    assert "not recorded" in leanwatt("run", "true").stderr


def test_rows_after_a_gap_never_join_the_study_again():
    study = ["--name", "study", "--algorithm", "random", *scripts.script()]
    scripts.tune("--trials", 6, *study)
    [[gap]] = map(dict.values, sql("SELECT min(step) FROM events WHERE kind = 'job' AND trial = 1"))
    sql(f"DELETE FROM events WHERE step = {gap}")
    resumed = scripts.tune("--trials", 2, *study)
    assert len(resumed["trials"]) == 2
    assert scripts.tune("--trials", 2, *study)["trials"] == resumed["trials"]
