"""Full disks and read-only folders, both real."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.command import leanwatt, leanwatt_json
from tests.faults.rig import ENCODER, drafts, files, lines
from tests.labelling.rig import Person, read_table, sample, write_table
from tests.measure.helpers import sql
from tests.modelling.samples import table
from tests.simulating import runs
from tests.tuning.scripts import (
    CHECKPOINT_FLAGS,
    CHECKPOINTED,
    NINE_EPOCHS,
    X,
    running,
    script,
    traces,
    tune,
    wait_until,
)

NO_ROOM = "No space left on device"
LEDGER = ["--dir", "disk/ledger"]


@pytest.mark.parametrize("is_new", [False, True])
def test_a_job_goes_on_without_room_for_its_ledger(disk, family, is_new):
    if not is_new:
        leanwatt("run", *LEDGER, "--name", "earlier", "true")
        family.await_end()
    disk.fill()
    done = leanwatt("run", *LEDGER, "--", "sh", "-c", "echo worked; exit 3", status=3)
    assert done.stdout == "worked\n"
    assert "its disk is full" in done.stderr
    family.await_end()
    if not is_new:
        assert leanwatt_json("runs", *LEDGER)[0]["name"] == "earlier"
    disk.make_room()
    leanwatt("run", *LEDGER, "--name", "later", "true")
    assert leanwatt_json("runs", *LEDGER)[-1]["name"] == "later"


def test_a_study_is_recorded_in_full_once_there_is_room_again(disk):
    gates = "trace(gate=1)\nwhile not os.path.exists(args['trial']): time.sleep(0.01)\n"
    command = script(gates + NINE_EPOCHS, "--trial", "{trial}")
    study = [*LEDGER, "--name", "s", "--trials", 3, "--algorithm", "random", *command]
    with running(*study) as tuner:
        for trial, change in enumerate([lambda: None, disk.fill, disk.make_room]):
            wait_until(lambda trial=trial: sum("gate" in one for one in traces()) > trial)
            change()
            Path(str(trial)).touch()
        assert "its disk is full" in tuner.communicate()[0]
    assert [trial["epochs"] for trial in tune(*study)["trials"]] == [9, 9, 9]
    assert len(traces()) == 3 * 10


def test_a_study_stops_without_room_for_checkpoints_and_resumes(disk):
    weights = """
if os.path.exists("full") and args["trial"] != "0":
    with open(os.path.join(args["checkpoint"], "weights"), "wb") as file:
        while True: file.write(bytes(1 << 20))
"""
    command = script(weights + CHECKPOINTED, *CHECKPOINT_FLAGS, "--trial", "{trial}")
    study = [*LEDGER, "--name", "s", "--trials", 4, "--max-epochs", 3, *command]
    Path("full").touch()
    assert "the disk is full" in leanwatt("tune", *X, *study, status=1).stderr
    Path("full").unlink()
    for weights in disk.path.rglob("weights"):
        weights.unlink()
    trials = tune(*study)["trials"]
    assert len(trials) == 4
    assert "failed" not in {trial["state"] for trial in trials}


def test_built_in_trials_and_simulations_name_a_full_disk_and_resume(disk):
    study = ["--data", table(), "--name", "s", "--trials", 1, "--max-epochs", 1]
    commands = [
        ["tune", *LEDGER, "--model", "bilstm", *study],
        ["simulate", runs.table(), *LEDGER, "--model", ENCODER, "--out", "chosen.csv"],
    ]
    leanwatt("run", *LEDGER, "true")
    disk.fill(but=500_000)
    assert "the disk is full" in leanwatt(*commands[0], status=1).stderr
    disk.fill()
    assert NO_ROOM in leanwatt(*commands[1], status=1).stderr
    disk.make_room()
    assert leanwatt_json(*commands[0])["trials"][0]["state"] == "done"
    assert leanwatt_json(*commands[1])["finished"]


def test_a_simulation_whose_rounds_are_not_recorded_gives_no_result():
    leanwatt("run", "true")
    sql("CREATE TRIGGER full BEFORE INSERT ON rounds BEGIN SELECT RAISE(ABORT, 'no room'); END")
    done = leanwatt("simulate", runs.table(), "--model", ENCODER, "--out", "chosen.csv", status=1)
    assert "no room" in done.stderr
    assert not Path("chosen.csv").exists()


@pytest.mark.parametrize(
    "command",
    [
        ["report", "--out", "disk/report.html"],
        ["export", "--out", "disk/runs.csv"],
        ["runs", "--json", "disk/runs.json"],
        *(
            ["predict", ENCODER, "reviews.csv", "--out", f"disk/out.{form}"]
            for form in ["csv", "xlsx", "parquet"]
        ),
        ["embed", "reviews.csv", "--model", ENCODER, "--out", "disk/out.npy"],
    ],
    ids=lambda command: command[-1],
)
def test_an_output_without_room_leaves_the_earlier_one(disk, command):
    table()
    leanwatt("run", "true")
    output = disk.path / Path(command[-1]).name
    output.write_text("earlier")
    disk.fill()
    assert NO_ROOM in leanwatt(*command, status=1).stderr
    assert output.read_text() == "earlier"
    assert not drafts(disk.path)


def test_output_that_is_sent_to_a_full_disk_is_a_failure():
    leanwatt("run", "true")
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(["leanwatt", "export"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert NO_ROOM.encode() in done.stderr
    assert NO_ROOM in leanwatt("run", "--json", "/dev/full", "true").stderr


def test_a_log_on_a_full_disk_ends_no_job():
    def status(*arguments):
        with Path("/dev/full").open("w") as full:
            command = ["leanwatt", *map(str, arguments)]
            return subprocess.run(command, stdout=subprocess.DEVNULL, stderr=full).returncode

    assert status("tune", *X, "--trials", 2, "--json", "result.json", *script()) == 0
    assert len(json.loads(Path("result.json").read_text())["trials"]) == 2
    # With so low a rate it collapses, and says so on stderr.
    assert status("train", table(), "--model", "bilstm", "--epochs", 1, "--lr", 1e-9) == 0
    assert status("run", "true") == 0
    assert status("tune") == status() == 2


def test_a_model_without_room_leaves_the_earlier_one(disk):
    shutil.copytree(ENCODER, disk.path / "model")
    disk.fill(but=8192)
    command = ["train", table(), "--model", ENCODER, "--epochs", 1, "--out", "disk/model"]
    assert NO_ROOM in leanwatt(*command, status=1).stderr
    assert files(disk.path / "model") == files(ENCODER)
    assert not drafts(disk.path)


def test_labels_without_room_are_not_confirmed_and_can_be_sent_again(disk, serve):
    truth = sample(200)
    write_table(truth)
    server = serve(*LEDGER)
    person = Person(server)
    confirmed = person.label(truth, 3)
    disk.fill()
    for _ in range(150):
        card = person.hand[0]
        request = person.request(person.answer(card, "label", truth[card["text"]]))
        reply = server.post("answer", **request)
        if reply.status != 200:
            break
        confirmed.append(card["text"])
        person.hand = json.loads(reply.data)["hand"]
    assert b"its disk is full" in reply.data
    assert server.overview()["labelled"] == len(confirmed)
    disk.make_room()
    server.call("answer", **request)
    server.kill()
    leanwatt("label", "texts.csv", *LEDGER, "--model", "bilstm", "--export", "out.csv")
    labelled = {row["text"] for row in read_table("out.csv") if row["label"]}
    assert labelled == {*confirmed, card["text"]}


@pytest.mark.parametrize("kept", ["ledger.db*", "ledger.db"])
def test_a_read_only_ledger_can_be_read(disk, family, kept):
    tune("--name", "study", "--trials", 2, *script())
    family.await_end()
    for file in Path(".leanwatt").glob(kept):
        shutil.copy(file, disk.path)
    disk.make_read_only()
    assert [run["name"] for run in leanwatt_json("runs", "--dir", "disk")] == ["study"]
    assert "2 trials" in leanwatt_json("report", "--dir", "disk")["answer"]
    assert "read-only" in leanwatt("run", "--dir", "disk", "true").stderr


def test_a_read_only_folder_is_named_before_the_work(disk):
    disk.make_read_only()
    leanwatt("run", "true")
    for command in [
        ["run", "--json", "disk/run.json", "--", "sh", "-c", "echo worked"],
        ["report", "--out", "disk/report.html"],
        ["export", "--out", "disk/runs.csv"],
        ["tune", *LEDGER, *X, *script()],
        ["train", table(), "--model", ENCODER, "--out", "disk/model"],
        ["predict", ENCODER, table(), "--out", "disk/new/out.csv"],
        ["simulate", table(), "--model", ENCODER, *LEDGER],
        ["label", table(), "--model", "bilstm", *LEDGER],
    ]:
        done = leanwatt(*command, status=2)
        assert "read-only" in done.stderr.lower()
        assert not done.stdout
    assert not lines("trace.jsonl")
