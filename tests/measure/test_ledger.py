"""The ledger, where it is hard to keep."""

import contextlib
import os
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest

import leanwatt as lw
from tests.command import leanwatt, leanwatt_json
from tests.measure.helpers import FAKES, eventually, python, sql


def test_the_same_process_may_read_it_with_sqlite3():
    with lw.meter("outer"):
        for count in range(1, 6):
            lw.meter("inner").start().stop()
            lw.flush()
            assert len(sql("SELECT 1 FROM runs WHERE state = 'done'")) == count
    assert [run["state"] for run in leanwatt_json("runs")] == ["done"] * 6


@pytest.mark.parametrize("nfs", [False, True])
def test_racing_writers_all_get_in(nfs, monkeypatch):
    if nfs:
        monkeypatch.setenv("LD_PRELOAD", str(FAKES / "libfake_nfs.so"))
    racers = [subprocess.Popen(["leanwatt", "run", "-q", "true"]) for _ in range(12)]
    assert [racer.wait() for racer in racers] == [0] * 12
    eventually(lambda: len(sql("SELECT 1 FROM runs WHERE state = 'done'")) == 12)
    assert sql("PRAGMA journal_mode") == [{"journal_mode": "delete" if nfs else "wal"}]


@pytest.mark.parametrize("fault", ["file", "junk", "newer"])
def test_a_ledger_that_cannot_be_written_never_takes_the_job_down(fault):
    if fault == "file":
        Path(".leanwatt").touch()
    else:
        Path(".leanwatt").mkdir()
    if fault == "junk":
        Path(".leanwatt/ledger.db").write_text("not a database" * 100)
    if fault == "newer":
        sql("PRAGMA user_version = 99")
    done = leanwatt("run", "--", "sh", "-c", "echo worked; exit 3", status=3)
    assert done.stdout == "worked\n"
    assert done.stderr.count("is not recorded") == 1
    done = python(
        "for _ in range(3):\n    with lw.meter() as m: burn(0.001)\nassert m.energy_wh > 0"
    )
    assert done.stderr.count("is not recorded") == 1
    assert not leanwatt_json("doctor")["setup"][-1]["works"]


def test_a_locked_ledger_delays_the_record_and_not_the_job():
    leanwatt("run", "true")
    with contextlib.closing(sqlite3.connect(".leanwatt/ledger.db", timeout=60)) as user:
        user.execute("BEGIN IMMEDIATE")
        assert "locked" in leanwatt("run", "true").stderr
    eventually(lambda: len(sql("SELECT 1 FROM runs WHERE state = 'done'")) == 2)


def test_the_log_stays_short_over_many_brief_runs():
    log, sizes = Path(".leanwatt/ledger.db-wal"), []
    for _ in range(60):
        leanwatt("run", "true")
        sizes.append(log.stat().st_size)
    assert sizes != sorted(sizes) or sizes[-1] == sizes[-10]


def test_a_deleted_ledger_starts_again():
    lw.meter("first").start().stop()
    lw.flush()
    shutil.rmtree(".leanwatt")
    lw.meter("second").start().stop()
    assert [run["name"] for run in lw.runs()] == ["second"]


def test_a_run_on_another_host_is_interrupted_only_after_a_long_silence():
    for name in ("quiet", "silent"):
        leanwatt("run", "--name", name, "true")
    sql("UPDATE runs SET state = 'running', process = 'elsewhere'")
    sql("UPDATE runs SET started = started - 3600 WHERE name = 'silent'")
    assert [run["state"] for run in leanwatt_json("runs")] == ["interrupted", "running"]


def test_listing_makes_no_ledger_and_keeps_names_as_text():
    assert leanwatt_json("runs") == []
    assert not Path(".leanwatt").exists()
    hostile = "'); DROP TABLE runs; --\x1b[2J"
    leanwatt("run", "--name", hostile, "true")
    leanwatt("run", "-q", "--name", os.fsdecode(b"caf\xe9"), "true")
    assert sql("SELECT name FROM runs ORDER BY started") == [
        {"name": hostile},
        {"name": "caf\ufffd"},
    ]
    assert "DROP TABLE runs; --?[2J" in leanwatt("runs").stdout


def test_a_ledger_of_format_1_still_opens():
    Path(".leanwatt").mkdir()
    with contextlib.closing(sqlite3.connect(".leanwatt/ledger.db")) as ledger:
        ledger.executescript((Path(__file__).parent / "ledger_format_1.sql").read_text())
    leanwatt("run", "true")
    old, _ = sorted(leanwatt_json("runs"), key=lambda run: run["name"])
    assert (old["name"], old["energy_wh"], old["co2e_g"]) == ("old", 2000, 1200)
