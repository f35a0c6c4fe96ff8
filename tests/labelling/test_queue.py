"""Which texts are served, and to whom. Numbers with a # are reports from users of other tools."""

import json
import os
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import krippendorff
import numpy as np
import pytest

from tests.command import leanwatt
from tests.labelling.rig import OFFLINE, TOPICS, Person, read_table, sample, write_table


def table_of(server):
    Path("out.csv").write_bytes(server.post("table", format="csv").data)
    return read_table("out.csv")


def test_every_text_comes_once_and_a_skip_stays_skipped(serve):  # asreview#2434
    truth = sample(40)
    write_table(truth)
    server = serve()
    ana = Person(server)
    skipped = ana.hand[0]
    ana.do(skipped, "skip")
    server.kill()
    server = serve()
    assert sorted(Person(server, "Ben").label(truth, 99)) == sorted(set(truth) - {skipped["text"]})
    assert server.overview()["advice"] == "done"
    row = next(row for row in table_of(server) if row["text"] == skipped["text"])
    assert (row["label"], row["label_status"], row["labelled_by"]) == ("", "skipped", "Ana")


def test_duplicates_are_labelled_once(serve):  # asreview#2313
    truth = sample(20)
    write_table([*truth, "", *(text.title() for text in truth), *truth])
    server = serve()
    ana = Person(server)
    assert ana.hand[0]["rows"] == 3
    assert len(ana.label(truth, 99)) == 20
    rows = [row for row in table_of(server) if row["text"]]
    assert [row["label"] for row in rows] == 3 * list(truth.values())
    assert [row["chosen_by"] == "duplicate" for row in rows] == 20 * [False] + 40 * [True]


def test_the_model_does_not_choose_look_alikes(serve):  # asreview#2313, label-studio#3256
    truth = sample(200)
    truth |= {f"guitar soup hotel{'!' * i}": "music" for i in range(1, 200)}
    write_table(truth)
    server = serve()
    ana = Person(server)
    for _ in range(4):
        server.overview(lambda overview: not overview["learning"])
        ana.label(truth, 6)
    chosen = [row["text"] for row in table_of(server) if row["chosen_by"] == "active"]
    assert len(chosen) >= 8
    assert sum("!" in text for text in chosen) <= 1


def test_texts_come_without_a_model(serve):  # label-studio#426
    truth = sample(60)
    write_table(truth)
    no_hub = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(Path("empty").resolve())}
    server = serve(model=[], env=no_hub)
    assert len(Person(server).label(dict.fromkeys(truth, "food"), 99)) == 60
    assert "by their words alone" in server.overview()["troubles"][0]


def test_classes_are_added_renamed_and_removed_on_the_way(serve):  # modAL#62
    truth = sample(100)
    write_table(
        [(text, "food" if i == 0 else "") for i, text in enumerate(truth)], ["text", "label"]
    )
    classes = ["food", "travel", "tpyo"]
    server = serve(classes=classes)
    ana = Person(server)
    ana.label({text: topic.replace("music", "food") for text, topic in truth.items()}, 12)
    server.overview()
    server.call("class", action="add", name="music")
    server.call("class", action="remove", name="tpyo")
    server.call("class", action="rename", name="food", to="Küche")
    ana.label(truth, 30)
    for change, message in [
        ({"action": "rename", "name": "music", "to": "TRAVEL"}, b"another class"),
        ({"action": "add", "name": "food"}, b"earlier name"),
        ({"action": "add", "name": " "}, b"cannot name a class"),
        ({"action": "remove", "name": "music"}, b"has labels"),
    ]:
        assert message in server.post("class", **change).data
    assert server.overview()["troubles"] == []
    server.kill()
    overview = serve(classes=classes).overview()
    assert [one["name"] for one in overview["classes"]] == ["Küche", "travel", "music"]
    assert overview["labelled"] == 43


def test_search_finds_a_rare_class(serve):
    rare = ["Die GRÖSSE der Orgel", "größe: Orgel", "Orgel der Größe"]
    write_table([*sample(50), *rare])
    server = serve()
    ana = Person(server)
    assert [card["text"] for card in ana.list("search", "orgel Größe")] == rare
    [card] = ana.list("search", '"der orgel"')
    ana.do(card, "label", "music", searched=True)
    assert [one.get("class") for one in ana.list("search", "orgel")] == [None, None, "music"]
    assert table_of(server)[50]["chosen_by"] == "search"


def test_the_files_labels_are_the_starting_set(serve):
    truth = sample(50)
    rows = [(text, truth[text].upper() if i < 30 else "") for i, text in enumerate(truth)]
    write_table([*rows, ("torn", "food"), ("torn", "music")], ["text", "category"])
    server = serve()
    overview = server.overview()
    assert (overview["labelled"], overview["disputed"]) == (30, 1)
    assert sorted(Person(server).label(truth, 99)) == sorted(list(truth)[30:])
    assert [row["category"] for row in table_of(server)] == [*truth.values(), "food", "music"]


def test_another_column_of_few_values_is_context_not_labels(serve):
    write_table(
        [(text, ["web", "app"][i % 2]) for i, text in enumerate(sample(50))], ["text", "via"]
    )
    server = serve()
    assert server.overview()["labelled"] == 0
    assert server.call("hello")["context"] == ["via"]
    assert Person(server).hand[0]["context"] in (["web"], ["app"])


def test_a_file_that_is_not_utf_8_names_its_line():  # doccano#22
    Path("texts.csv").write_bytes("text\nfine here\ncafé au lait\n".encode("cp1252"))
    assert "line 3" in leanwatt("label", "texts.csv", *OFFLINE, status=2).stderr.lower()


def test_people_at_once_get_different_texts(serve):
    truth = sample(120)
    write_table(truth)
    server = serve()
    people = [Person(server, name) for name in ["Ana", "Ben", "Chi"]]
    with ThreadPoolExecutor(3) as pool:
        done = list(pool.map(lambda person: person.label(truth, 999), people))
    assert all(done)
    assert sorted(text for texts in done for text in texts) == sorted(truth)


def test_overlap_gives_alpha_and_disagreements_wait_to_be_settled(serve):  # label-studio#6233
    truth = sample(100)
    chance = random.Random(1)
    other = {text: chance.choice([topic, topic, *TOPICS]) for text, topic in truth.items()}
    write_table(truth)
    server = serve("--overlap", "40%", "--epochs", 1)
    first = Person(server, "Ben").label(truth, 999)
    ana = Person(server, "Ana")
    assert set(ana.hand[0]) == {"id", "text", "cut", "rows", "context"}
    assert "class" not in json.dumps(ana.list("search", "the") + ana.list("history"))
    second = ana.label(other, 999)
    assert len(first) == 100
    assert 25 <= len(second) <= 55

    number = list(TOPICS).index
    answers = [[number(given[text]) for text in second] for given in (truth, other)]
    alpha = krippendorff.alpha(np.array(answers), level_of_measurement="nominal")
    disputed = {text for text in second if other[text] != truth[text]}
    assert server.overview()["agreement"] == {"texts": len(second), "alpha": pytest.approx(alpha)}
    assert {card["text"] for card in ana.list("disagreements")} == disputed

    rows = table_of(server)
    trained = [row["text"] for row in rows if row["chosen_by"] != "audit"]
    assert {row["labelled_by"] for row in rows} == {"Ben", "Ana; Ben"}  # doccano#1466
    assert {row["text"] for row in rows if not row["label"]} == disputed
    assert server.finish()["finished"]["labels"] == len(set(trained) - disputed)

    for card in ana.list("disagreements"):
        ana.do(card, "settle", truth[card["text"]])
    overview = server.finish()
    assert (overview["disputed"], overview["finished"]["labels"]) == (0, len(trained))
    assert overview["agreement"]["alpha"] == pytest.approx(alpha)


def test_alpha_holds_for_any_number_of_people(serve):
    write_table(sample(40))
    server = serve()
    people = [Person(server, name) for name in ["Ana", "Ben", "Chi", "Dev"]]
    cards = people[0].list("search", "e")
    table = np.random.default_rng(0).choice([0, 0, 0, 1, 2, np.nan, np.nan], (4, len(cards)))
    for person, row in zip(people, table, strict=True):
        given = [(card, n) for card, n in zip(cards, row, strict=True) if not np.isnan(n)]
        person.send(*(person.answer(card, "label", list(TOPICS)[int(n)]) for card, n in given))
    alpha = krippendorff.alpha(table, level_of_measurement="nominal")
    assert server.overview()["agreement"]["alpha"] == pytest.approx(alpha)
