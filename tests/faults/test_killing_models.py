"""kill -9 at 44 moments of `train`, `simulate` and `label`. test_killing_jobs.py has 56 more."""

import http.client
import itertools
import json
import shutil
import threading
import time
from pathlib import Path

from tests.command import leanwatt, leanwatt_json
from tests.faults.rig import ENCODER, drafts, files, stored
from tests.labelling.rig import Person, read_table, sample, write_table
from tests.measure.helpers import eventually
from tests.modelling.samples import table
from tests.simulating import runs


def test_train(killer):
    command = ["train", table(count=300), "--model", ENCODER, "--epochs", 3, "--out", "model"]
    leanwatt(*command)
    new = files("model")
    for steps in itertools.cycle([0, 1, 2, 3, 3]):
        shutil.rmtree("model")
        shutil.copytree(ENCODER, "model")
        # Before its first line it loads its libraries, and after its third it saves.
        killer.run("leanwatt", *command, steps=steps, then={0: 0.4, 3: 0.004}.get(steps, 0.02))
        left = files("model")
        if left != files(ENCODER) and "config.json" in left:
            assert left.keys() == new.keys()
            assert left["model.safetensors"] == new["model.safetensors"]
            assert json.loads(left["leanwatt.json"])["training"]["examples"] > 200
        if killer.kills == 14:
            break
    leanwatt(*command)
    assert files("model")["model.safetensors"] == new["model.safetensors"]
    assert "running" not in {run["state"] for run in leanwatt_json("runs")}


def test_what_a_killed_training_left_is_cleared_by_the_next(killer):
    command = ["train", table(), "--model", ENCODER, "--out", "model", "--epochs"]
    assert killer.run("leanwatt", *command, 10**5, steps=2, then=0.02)
    assert drafts()
    leanwatt(*command, 1)
    assert not drafts()


def test_simulate(killer):
    command = ["simulate", runs.table(), "--model", ENCODER, "--labels", "40%", "--repeats", 2]
    leanwatt(*command, "--dir", "unbroken", "--out", "unbroken.csv")
    command += ["--out", "chosen.csv"]

    def assert_is_whole():
        assert runs.stored_rounds() == runs.stored_rounds("unbroken")
        assert Path("chosen.csv").read_bytes() == Path("unbroken.csv").read_bytes()

    while killer.kills < 14:
        before = stored("rounds")
        # It prints a line as it takes up each of its five courses.
        steps = min(sum(bool(row["ending"]) for row in before) + killer.chance.choice([1, 1, 2]), 5)
        was_killed = killer.run("leanwatt", *command, steps=steps, then=0.05)
        after = stored("rounds")
        ended = {row["course"] for row in before if row["ending"]}
        assert all(row in after for row in before if row["course"] in ended)
        assert len(after) >= len(before)
        if not was_killed:
            assert_is_whole()
            shutil.rmtree(".leanwatt")
    leanwatt(*command)
    assert_is_whole()


def label_until_cut_off(person, truth, confirmed):
    try:
        while person.hand:
            confirmed.extend(person.label(truth, 1))
    except (OSError, http.client.HTTPException):
        return


def test_label(killer, serve):
    truth, confirmed = sample(1500), []
    write_table(truth)
    while killer.kills < 10:
        server = serve()
        person = Person(server)
        assert not {card["text"] for card in person.hand} & set(confirmed)
        mark = len(confirmed) + killer.chance.randrange(4, 20)
        typist = threading.Thread(target=label_until_cut_off, args=[person, truth, confirmed])
        typist.start()
        eventually(lambda mark=mark: len(confirmed) >= mark)
        time.sleep(killer.chance.uniform(0, 0.003))
        killer.strike(server.process)
        typist.join()

    finish = ["label", "texts.csv", "--model", ENCODER, "--finish", "--export", "out.csv"]
    while killer.kills < 15:
        killer.run("leanwatt", *finish, steps=killer.chance.randrange(1, 6), then=0.02)
        assert not Path("out.csv").exists() or len(read_table("out.csv")) == len(truth)
    leanwatt(*finish)
    labels = {row["text"]: row["label"] for row in read_table("out.csv") if row["label"]}
    assert labels.items() <= truth.items()
    assert labels.keys() >= set(confirmed)
    # A label may have been stored and not yet confirmed.
    assert len(labels) <= len(confirmed) + 10
