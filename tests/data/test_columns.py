"""Which columns hold the texts and labels, and which labels are one class."""

import pytest

from tests.data.tables import ROWS, TABLE, delimited, inspect, refusal, save


@pytest.mark.parametrize(
    ("header", "make", "text", "label"),
    [
        (("id", "Review", "Sentiment"), lambda i, t, c: (i, t, c), [2], 3),
        (("", "label", "text"), lambda i, t, c: (i, c, t), [3], 2),
        (("v1", "v2", "year"), lambda i, t, c: (c, t, 2020 + i % 2), [2], 1),
        (("tweet_id", "tweet", "class"), lambda i, t, c: (f"t{i}", t, c), [2], 3),
        (("text", "tone", "shift"), lambda i, t, c: (t, c, "ab"[i % 2]), [1], None),
        (("premise", "hypothesis", "label"), lambda i, t, c: (t, t[::-1], c), [], 3),
        (
            ("text", "airline_sentiment", "airline_sentiment_gold"),
            lambda i, t, c: (t, c, c if i < 6 else ""),
            [1],
            2,
        ),
    ],
)
def test_columns_are_found_only_where_that_is_clear(header, make, text, label):
    rows = [make(i, f"{t} {i}", c) for i, (t, c) in enumerate(ROWS * 3)]
    result = inspect(save("t.csv", delimited([header, *rows])))
    assert (result["rows"], result["text"], result["label"]) == (24, text, label)


@pytest.mark.parametrize("said", ["Guest Said", "guest_said", "GUEST SAID", "2"])
def test_a_column_is_named_in_any_case_or_by_number(said):
    save("t.csv", delimited([("text", "Guest Said", "label"), *[(t, t, c) for t, c in ROWS]]))
    assert inspect("t.csv", "--text", said)["text"] == [2]


@pytest.mark.parametrize("said", ["body", "0", "3"])
def test_an_unknown_column_gets_the_list_of_columns(said):
    message = refusal(save("t.csv", delimited(TABLE)), "--text", said)
    assert all(part in message for part in (f"--text {said}", "1 ('text')", "2 ('label')"))


def test_labels_that_differ_in_case_or_outer_spaces_are_one_class():
    labels = ["Spam", "spam", " spam\u00a0", "Été", "ÉTÉ", "Été", "1", "1.0", "1"]
    save("t.csv", delimited([TABLE[0], *[("some words here", label) for label in labels]]))
    assert inspect("t.csv")["classes"] == {"1": 3, "spam": 3, "Été": 3}


def test_a_full_stop_or_wide_letters_make_no_class():
    labels = ["spam", "spam", "Spam.", "ｓｐａｍ", "2", "2", "２", ".", "..", "..."]
    save("t.csv", delimited([TABLE[0], *[("some words here", label) for label in labels]]))
    assert inspect("t.csv")["classes"] == {"2": 3, "spam": 4, ".": 1, "..": 1, "...": 1}


def test_only_what_missing_names_is_missing():
    save("t.csv", delimited([*TABLE, ("NA", "good"), ("  ", "bad"), ("No verdict yet", "NA")]))
    plain, told = inspect("t.csv"), inspect("t.csv", "--missing", "NA")
    assert (plain["rows"], plain["without_text"], plain["classes"]["NA"]) == (11, 1, 1)
    assert (told["rows"], told["without_text"], told["without_label"]) == (11, 2, 1)


def test_too_many_classes_are_refused():
    save("t.csv", delimited([TABLE[0], *[("some words", f"c{i}") for i in range(10_001)]]))
    assert "10000 classes" in refusal("t.csv")


def test_json_never_overwrites_the_input():
    assert "never overwritten" in refusal(save("t.csv", delimited(TABLE)), "--json", "./t.csv")
    assert inspect("t.csv")["rows"] == 8


def test_a_row_without_a_text_adds_no_class():
    rows = [("text", "label"), *ROWS, ("", "8 in all")]
    clean, summed = (inspect(save("t.csv", delimited(some))) for some in (rows[:-1], rows))
    assert summed["classes"] == clean["classes"]
    assert (summed["without_text"], summed["without_label"]) == (1, 0)
