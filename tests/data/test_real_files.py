"""Public data sets, as their authors saved them and as people save them again."""

import csv
import gzip
import itertools
import random
from collections import Counter

import pytest

from tests.data.tables import cells, delimited, inspect, refusal, save

AS_FOUND = {  # rows, classes, text column, label column, options
    "10kgnad_test.csv": (35, 9, 2, 1, []),
    "ag_news_test.csv": (381, 4, 3, 1, []),
    "citation_intent_test.txt": (139, 6, 1, 2, []),
    "cola_in_domain_train.tsv": (1718, 2, 4, 2, ["--label", 2]),
    "fomc_lab-manual-combine-test-5768.xlsx": (476, 3, 2, 4, []),
    "indonesian_cellular_tweets.csv": (300, 2, 3, 2, []),
    "isarcasm_task_A_En_test.csv": (1071, 2, 1, 2, []),
    "liar_train.tsv": (400, 6, 3, 2, ["--label", 2]),
    "phrasebank_Sentences_AllAgree.txt": (712, 3, 1, 2, ["--encoding", "cp1252"]),
    "senti4sd_test.csv": (584, 3, 3, 2, []),
}


@pytest.mark.parametrize("name", AS_FOUND)
def test_a_file_as_found_reads_whole(data, name):
    rows, classes, text, label, options = AS_FOUND[name]
    result = inspect(data / "as_found" / name, *options)
    assert result["rows"] == sum(result["classes"].values()) == rows
    assert (len(result["classes"]), result["text"], result["label"]) == (classes, [text], label)


@pytest.mark.parametrize("name", ["cola_in_domain_train.tsv", "liar_train.tsv"])
def test_one_of_several_possible_label_columns_is_not_guessed(data, name):
    assert inspect(data / "as_found" / name)["label"] is None


def test_latin_1_is_refused_with_its_line(data):
    message = refusal(data / "as_found" / "phrasebank_Sentences_AllAgree.txt")
    assert "line 7" in message
    assert "--encoding" in message


def test_the_cifar_10_layouts(data):
    binary = inspect(data / "cifar10")
    assert (binary["rows"], set(binary["classes"].values())) == (12_000, {1200})
    assert inspect(data / "cifar10_folder")["classes"] == dict.fromkeys(binary["classes"], 5)


def without_quotes(rows):
    return [(text.replace('"', "").strip(), label) for text, label in rows]


def on_one_line(rows):
    return [(" ".join(text.split()), label) for text, label in rows]


@pytest.mark.parametrize(
    "name", ["ag_news", "imdb", "claim_detection", "goemotions", "twitter_sentiment"]
)
def test_real_texts_survive_the_usual_ways_of_saving(data, name):
    with gzip.open(data / "text" / f"{name}.csv.gz", "rt", newline="") as file:
        pool = list(map(tuple, itertools.islice(csv.reader(file), 1, 1000)))
    chance = random.Random(name)
    for count in (25, 400):
        rows = chance.sample(pool, count)
        flat = on_one_line(rows)
        assert cells(save("plain.csv", delimited(rows))) == rows
        assert (
            cells(save("german.csv", delimited([("Satz", "Urteil"), *rows], delimiter=";"))) == rows
        )
        assert cells(save("quoted.tsv", delimited(rows, delimiter="\t"))) == rows
        # Some tweets are well-formed quoted cells themselves.
        raw = cells(save("raw.txt", "".join(f"{t}\t{c}\n" for t, c in flat)))
        assert without_quotes(raw) == without_quotes(flat)
        assert inspect("raw.txt")["classes"] == Counter(label for _, label in rows)
        assert cells(save("lines.txt", "".join(f"{t}\n" for t, _ in flat))) == [r[:1] for r in flat]
