"""Knowing when to stop. audit_test.cpp checks the intervals themselves."""

from collections import Counter

import pytest

from tests.labelling.rig import TOPICS, Person, sample, write_table


def test_no_estimate_comes_from_chosen_texts(serve):
    truth = sample(300)
    write_table(truth)
    server = serve()
    ana = Person(server)
    for word in ["bread", "guitar", "hotel"]:
        cards = ana.list("search", word)
        ana.send(*(ana.answer(card, "label", truth[card["text"]], searched=True) for card in cards))
    overview = server.overview()
    assert overview["labelled"] > 60
    assert (overview["advice"], overview["quick_model"]["curve"]) == ("early", [])
    assert all(one["share"] is None and one["recall"] is None for one in overview["classes"])


def test_it_says_when_labels_stop_helping_but_not_while_a_class_cannot_be_judged(serve):
    truth = sample(2000, weights=(3, 2, 2))
    write_table(truth)
    server = serve()
    Person(server).label(truth, 400)
    overview = server.overview()
    curve = overview["quick_model"]["curve"]
    assert overview["advice"] == "enough"
    assert [point["labels"] for point in curve[:4]] == [8, 11, 16, 23]
    assert curve[-1]["f1"]["value"] > 0.95
    assert curve[-1]["labels"] + overview["audited"] == 400
    counts = Counter(truth.values())
    for one in overview["classes"]:
        assert one["recall"]["value"] > 0.9
        assert one["share"]["value"] == pytest.approx(counts[one["name"]] / 2000, abs=0.1)

    server.call("class", action="add", name="rare")
    assert server.overview()["advice"] == "unjudged"
    server.kill()
    again = serve().overview()
    assert again["quick_model"]["curve"] == curve
    assert [one["recall"] is None for one in again["classes"]] == [False] * 3 + [True]


def test_classes_without_a_label_leave_the_curve_as_it_is(serve):
    truth = sample(2000)
    write_table(truth)
    server = serve()
    Person(server).label(truth, 300)
    curve = server.overview()["quick_model"]["curve"]
    for number in range(30):
        server.call("class", action="add", name=f"unused {number}")
    server.stop()
    assert serve().overview()["quick_model"]["curve"] == curve


def test_shares_are_not_those_of_the_labels(serve):
    truth = sample(1500, weights=(16, 3, 1))
    rare = [text for text in truth if truth[text] == "music"]
    write_table([(text, "music" if text in rare[:60] else "") for text in truth], ["text", "label"])
    server = serve()
    Person(server).label(truth, 200)
    overview = server.overview()
    music = overview["classes"][list(TOPICS).index("music")]
    assert music["labels"] / overview["labelled"] > 0.2
    assert 60 / 1500 <= music["share"]["low"] <= len(rare) / 1500 <= music["share"]["high"] < 0.2
    assert (music["recall"], overview["advice"]) == (None, "unjudged")


def test_an_old_audit_does_not_speak_for_a_file_that_has_grown(serve):
    truth = sample(500, weights=(1, 1, 0))
    write_table(truth)
    server = serve()
    Person(server).label(truth, 150)
    assert server.overview()["classes"][2]["share"]["high"] < 0.2
    server.stop()

    truth |= sample(1500, weights=(0, 0, 1))
    write_table(truth)
    server = serve()
    assert server.overview()["classes"][2]["share"] is None
    Person(server).label(truth, 400)
    assert server.overview()["classes"][2]["share"]["value"] == pytest.approx(0.75, abs=0.12)
