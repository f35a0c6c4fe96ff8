"""CSV and its kin give the clean file's result, or a message with the cause and the way out."""

import csv
import gzip
import os
import random

import pytest

from tests.data.tables import ROWS, TABLE, cells, delimited, inspect, refusal, save

CLEAN = delimited(TABLE)
SAME = {
    "semicolons": delimited(TABLE, delimiter=";"),
    "tabs": delimited(TABLE, delimiter="\t"),
    "pipes": delimited(TABLE, delimiter="|"),
    "at signs": "".join(f"{text}@{label}\n" for text, label in ROWS),
    "sep= line": "sep=;\n" + delimited(TABLE, delimiter=";"),
    "bom": "\ufeff" + CLEAN,
    "crlf": delimited(TABLE, lineterminator="\r\n"),
    "cr": delimited(TABLE, lineterminator="\r"),
    "cr cr lf": delimited(TABLE, lineterminator="\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "all quoted": delimited(TABLE, quoting=csv.QUOTE_ALL),
    "apostrophes": delimited(TABLE, quoting=csv.QUOTE_ALL, quotechar="'"),
    "backslashes": delimited(TABLE, quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "empty rows": CLEAN.replace("good\n", "good\n\n,\n"),
    "title": "Reviews of March\n\n" + CLEAN,
    "padded title": "Reviews of March,\nExported on Monday,\n,\n" + CLEAN,
    "no header": delimited(ROWS),
    "upper-case header": delimited([(" TEXT ", "Label"), *ROWS]),
    "unusual header": delimited([("Gästebuch", "Urteil"), *ROWS]),
    "repeated header": delimited([*TABLE[:4], TABLE[0], *TABLE[4:]]),
    "trailing separators": delimited([(*row, "", "") for row in TABLE]),
    "utf-16": delimited(TABLE, delimiter="\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", SAME)
def test_it_reads_as_the_clean_file(form):
    assert cells(save("table.csv", SAME[form])) == ROWS
    result = inspect("table.csv")
    assert (result["rows"], result["classes"]) == (8, {"bad": 4, "good": 4})


def test_every_line_that_is_no_row_is_reported():
    notes = " ".join(inspect(save("t.csv", "March\n\n" + CLEAN + ",\nTotal,80\n"))["notes"])
    for told in ("1 line above the table", "1 empty row", "1 row of totals"):
        assert told in notes


def test_a_first_row_that_may_be_either_is_asked_about():
    save("t.csv", delimited([("What the guest wrote", "Verdict"), *ROWS]))
    assert "--header yes" in refusal("t.csv")
    assert cells("t.csv", "--header", "yes") == ROWS


@pytest.mark.parametrize("separator", ",;\t")
def test_the_lines_of_a_cell_are_not_taken_for_short_rows(separator):
    rows = [(str(i), f"Dear all\nvisit {i}", "ab"[i % 2]) for i in range(40)]
    rows[::7] = [(i, "One line", label) for i, _, label in rows[::7]]
    save("t.csv", delimited([("id", "text", "label"), *rows], delimiter=separator))
    assert cells("t.csv") == rows


def test_stray_quotes_in_a_tsv_swallow_no_rows():
    rows = [('"An opening quote with no end', "bad"), *ROWS, ('A nail of 5"', "good")]
    assert cells(save("t.tsv", "".join(f"{text}\t{label}\n" for text, label in rows))) == rows


@pytest.mark.parametrize(
    "text", ["@user @user thanks for nothing", "Good plot, title, and acting", "Id; date; whatever"]
)
def test_prose_that_holds_names_of_columns_is_no_header(text):
    rows = [*ROWS[:3], (text, "bad"), *ROWS[3:]]
    assert cells(save("t.tsv", delimited(rows, delimiter="\t"))) == rows
    lines = [row[:1] for row in rows]
    assert cells(save("t.txt", "".join(f"{line}\n" for (line,) in lines))) == lines


def test_one_column_under_its_name_is_not_split_at_commas():
    texts = ["Cold soup, stale bread", "Loud, dark and dear", "Fine"]
    assert cells(save("t.csv", "\n".join(["text", *texts]))) == [(text,) for text in texts]


def test_fasttext_lines():
    save("t.txt", "".join(f"__label__{label} {text}\n" for text, label in ROWS))
    assert inspect("t.txt")["classes"] == {"__label__bad": 4, "__label__good": 4}


def test_another_encoding_is_refused_with_its_line_until_it_is_named():
    message = refusal(save("t.csv", CLEAN.encode("cp1252")))
    assert all(part in message for part in ("line 4", "--encoding", "cp1252"))
    assert cells("t.csv", "--encoding", "cp1252") == ROWS


def test_unquoted_separators_are_refused_until_told_what_to_do():
    rows = [row for row in ROWS if '"' not in row[0]]
    save("t.csv", "".join(f"{text},{label}\n" for text, label in [TABLE[0], *rows]))
    assert "line 2" in refusal("t.csv")
    assert "--ragged join" in refusal("t.csv")
    assert cells("t.csv", "--ragged", "join") == rows


def test_a_short_row_is_refused_until_told_to_pad():
    assert "line 10" in refusal(save("t.csv", CLEAN + "half of a text\n"))
    assert cells("t.csv", "--ragged", "pad") == [*ROWS, ("half of a text", None)]


def test_options_outrank_what_is_found():
    save("t.csv", CLEAN)
    assert cells("t.csv", "--header", "no") == TABLE
    assert cells("t.csv", "--skip", 3, "--header", "no") == ROWS[2:]
    lines = cells("t.csv", "--separator", "none", "--quote", "none", "--header", "no")
    assert lines == [(line,) for line in CLEAN.splitlines()]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (gzip.compress(CLEAN.encode())[:-30], "cut short"),
        (CLEAN.encode("utf-16-le"), "utf-16le"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "xlsx"),
        (b"<!DOCTYPE html><title>Sign in</title>", "web page"),
        (b"text\n" + b"x" * (17 << 20), "16 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_named(content, cause):
    assert cause in refusal(save("t.csv", content))


@pytest.mark.parametrize(
    "option",
    [("--header", "maybe"), ("--quote", "x"), ("--separator", "ab"), ("--encoding", "klingon")],
)
def test_a_bad_option_is_named(option):
    assert " ".join(option) in refusal(save("t.csv", CLEAN), *option)


def test_a_missing_file_and_a_pipe_are_refused():
    assert "does not exist" in refusal("nothing.csv")
    os.mkfifo("pipe.csv")
    assert "not a plain file" in refusal("pipe.csv")


@pytest.mark.parametrize("seed", range(40))
def test_whatever_a_csv_writer_wrote_comes_back(seed):
    chance = random.Random(seed)
    pieces = [*",;\t|@\"'\\\n", "\r\n", '""', "text", "label", "é", "語", "🙂", *["word "] * 12]
    rows = [
        (
            str(i),
            "a " + "".join(chance.choices(pieces, k=chance.randint(1, 30))),
            chance.choice("xy"),
        )
        for i in range(chance.choice([1, 5, 50, 2000]))
    ]
    content = delimited(
        [("id", "text", "label"), *rows],
        delimiter=chance.choice(",;\t|"),
        quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=chance.choice(["\n", "\r\n"]),
    )
    assert (
        cells(save("t.csv", content.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))))
        == rows
    )
