"""Nothing is lost."""

import random
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

from tests.command import leanwatt, leanwatt_json
from tests.labelling.rig import OFFLINE, TOPICS, Person, read_table, sample, write_table


def exported(*more, file="texts.csv"):
    leanwatt("label", file, *OFFLINE, "--export", "out.csv", *more)
    return {row["text"]: row["label"] for row in read_table("out.csv") if row["label"]}


def test_random_answers_and_kills_leave_what_a_dictionary_would(serve):
    write_table(sample(80))
    chance, expected, cards = random.Random(3), {}, {}
    for _ in range(3):
        server = serve()
        ana = Person(server)
        for _ in range(40):
            card = chance.choice([ana.hand[0], chance.choice([ana.hand[0], *cards.values()])])
            cards[card["id"]] = card
            action = chance.choice(["label", "label", "label", "skip", "undo"])
            label = chance.choice(list(TOPICS)) if action == "label" else None
            ana.do(card, action, label)
            expected[card["text"]] = label
        server.kill()
    assert exported() == {text: label for text, label in expected.items() if label}


def test_a_repeated_request_counts_once_even_after_a_restart(serve):
    write_table(sample(30))
    first = serve()
    ana = Person(first)
    card = ana.hand[0]
    answer = ana.answer(card, "label", "food")
    ana.send(answer, answer)
    ana.do(card, "label", "music")
    ana.send(answer)
    first.kill()
    ana.server = serve()
    ana.send(answer)
    assert [one["class"] for one in ana.list("history")] == ["music"]
    with closing(sqlite3.connect(".leanwatt/ledger.db")) as ledger:
        assert ledger.execute("SELECT count(*) FROM labels").fetchone() == (2,)


def test_a_label_that_cannot_be_stored_is_not_confirmed(serve):
    write_table(sample(30))
    server = serve()
    ana = Person(server)
    ana.do(ana.hand[0], "skip")
    request = ana.request(ana.answer(ana.hand[0], "label", "food"))
    with closing(sqlite3.connect(".leanwatt/ledger.db", autocommit=True)) as ledger:
        ledger.execute(
            "CREATE TRIGGER full BEFORE INSERT ON labels BEGIN SELECT RAISE(ABORT, 'no room'); END"
        )
        refusal = server.post("answer", **request)
        assert refusal.status == 503
        assert b"ledger.db cannot be written: no room" in refusal.data
        assert server.overview()["labelled"] == 0
        ledger.execute("DROP TRIGGER full")
    server.call("answer", **request)
    server.kill()
    assert list(exported().values()) == ["food"]


def test_labels_stay_with_their_texts_when_the_file_changes(serve):
    truth = sample(60)
    write_table(truth)
    server = serve()
    done = Person(server).label(truth, 20)
    server.stop()

    kept = sorted(set(truth) - {done[0]})
    retyped = {text: " " + text.upper().replace(" ", "\n ") for text in kept}
    write_table([*sample(40, seed=1), *retyped.values()])
    server = serve()
    assert "no longer has 1 text" in server.said()
    assert not {card["text"].lower() for card in Person(server).hand} & set(done)
    server.stop()
    assert exported() == {retyped[text]: truth[text] for text in done[1:]}

    write_table(truth)
    assert exported() == {text: truth[text] for text in done}


def test_a_renamed_file_is_told_where_its_labels_are(serve):
    truth = sample(30)
    write_table(truth)
    server = serve()
    Person(server).label(truth, 5)
    server.stop()
    shutil.move("texts.csv", "new.csv")
    done = leanwatt("label", "new.csv", *OFFLINE, "--export", "out.csv")
    assert "labels for 5 texts" in done.stderr
    assert "--name 'texts.csv'" in done.stderr
    assert len(exported("--name", "texts.csv", file="new.csv")) == 5


def test_what_format_2_stores_keeps_its_meaning(serve):
    write_table(["Größe  ÜBER\u00a0alles", "plain text", *(f"text {i}" for i in range(20))])
    leanwatt("run", "--", "true")
    with closing(sqlite3.connect(".leanwatt/ledger.db", autocommit=True)) as ledger:
        ledger.executescript(Path(__file__).with_name("labels_format_2.sql").read_text())
    assert exported() == {"Größe  ÜBER\u00a0alles": "meals", "plain text": "music"}
    # The audit's order must not change either.
    ana = Person(serve())
    ana.label({f"text {i}": "music" for i in range(20)}, 20)
    ana.server.stop()
    exported()
    audited = [row["text"] for row in read_table("out.csv") if row["chosen_by"] == "audit"]
    assert audited == ["text 0", "text 3", "text 4", "text 13"]


def test_the_ledger_holds_no_text_and_the_token_is_private(serve):
    truth = sample(30)
    write_table(truth)
    server = serve()
    text = Person(server).label(truth, 1)[0]
    token = server.query.removeprefix("token=").encode()
    for file in Path(".leanwatt").iterdir():
        assert text.encode() not in file.read_bytes()
        assert token not in file.read_bytes() or stat.S_IMODE(file.stat().st_mode) == 0o600


def test_the_address_outlasts_a_crash_but_not_a_clean_end(serve):
    write_table(sample(30))
    first = serve()
    second = leanwatt("label", "texts.csv", *OFFLINE, status=2)
    assert "Another leanwatt has texts.csv open" in second.stderr
    first.kill()
    again = serve()
    assert again.url == first.url
    again.stop()
    last = serve()
    assert last.port == first.port
    assert last.query != first.query


def test_the_cost_adds_up_over_runs(serve):
    write_table(sample(30))
    serve().stop()
    result = leanwatt_json("label", "texts.csv", *OFFLINE, "--export", "out.csv")
    runs = leanwatt_json("runs")
    assert [run["state"] for run in runs] == ["done", "done"]
    assert abs(result["total"]["energy_wh"] / sum(run["energy_wh"] for run in runs) - 1) < 0.1
    assert result["energy_wh"] < result["total"]["energy_wh"]
