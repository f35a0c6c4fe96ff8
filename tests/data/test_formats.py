"""JSON, Parquet and xlsx, against the libraries that people save them with."""

import datetime as dt
import gzip
import json
import random
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.data.tables import ROWS, TABLE, cells, delimited, inspect, probe, records, refusal, save

OBJECTS = [{"text": text, "label": label} for text, label in ROWS]
LINES = "".join(json.dumps(row) + "\n" for row in OBJECTS)


def workbook(name, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(name)
    return name


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.jsonl", LINES),
        ("t.txt", "\ufeff" + LINES.replace("\n", "\r\n\r\n")),
        ("t.jsonl.gz", gzip.compress(LINES.encode())),
        ("t.json", json.dumps(OBJECTS, indent=2, ensure_ascii=False)),
    ],
    ids=["lines", "misnamed", "gzip", "array"],
)
def test_json(name, content):
    assert records(save(name, content)) == OBJECTS


def test_json_keeps_types_and_takes_keys_in_any_order():
    first = {"id": 2**70, "text": "a", "meta": {"x": [1, "}"]}, "ok": True}
    save("t.jsonl", f'{json.dumps(first)}\n{{"ok": NaN, "text": "b", "new": 0.5}}')
    second = {"id": None, "text": "b", "meta": None, "ok": None, "new": 0.5}
    assert records("t.jsonl") == [first | {"new": None}, second]


@pytest.mark.parametrize("line", ['{"text": "cut', "[1, 2]", '{"text": "a", "text": "b"}', "oops"])
def test_bad_json_is_refused_with_its_line(line):
    assert "line 9" in refusal(save("t.jsonl", LINES + line + "\n" + LINES))


def test_json_escapes_are_read_as_python_reads_them():
    line = r'{"text": "\"\\\/\b\f\n\r\t \u00e9\u8A9E\ud83d\ude42\u0000\\u0041"}'
    assert records(save("t.jsonl", line)) == [json.loads(line)]


@pytest.mark.parametrize("escape", [r"\x41", r"\u12", r"\u-123", r"\ud83d", r"\ude42\ud83d"])
def test_a_bad_escape_is_refused(escape):
    assert "bad escape" in refusal(save("t.jsonl", '{"text": "a' + escape + '"}'))


def test_parquet_keeps_its_types_on_the_way_through():
    table = pa.table(
        {
            "text": pa.array([text for text, _ in ROWS] * 700, pa.large_string()),
            "label": pa.array([label for _, label in ROWS] * 700).dictionary_encode(),
            "small": pa.array([1, None] * 2800, pa.int8()),
            "day": [dt.date(2024, 2, 29)] * 5600,
            "tags": [["a", "b"], []] * 2800,
        }
    )
    pq.write_table(table, "t.parquet", row_group_size=1500, compression="zstd")
    assert inspect("t.parquet")["classes"] == {"bad": 2800, "good": 2800}
    assert cells("t.parquet")[0] == (*ROWS[0], 1, "2024-02-29", ["a", "b"])
    probe("convert", "t.parquet", "out.parquet")
    written = pq.read_table("out.parquet")
    assert (written.schema, written.to_pydict()) == (table.schema, table.to_pydict())


def test_a_sheet_with_a_title_margins_and_gaps():
    rows = [("Reviews of March",), (), *[(None, *row) for row in TABLE[:4]], ()]
    rows += [(None, *row) for row in TABLE[4:]]
    assert records(workbook("t.xlsx", Data=[(None, *rows[0]), *rows[1:]])) == OBJECTS


def test_xlsx_keeps_numbers_and_dates():
    row = ["Some words here", 1, 0.1, True, dt.datetime(2024, 2, 29, 8, 30)]
    workbook("t.xlsx", Data=[("text", "label", "share", "seen", "when"), row])
    assert cells("t.xlsx") == [(*row[:4], "2024-02-29 08:30:00")]
    probe("convert", "t.xlsx", "out.xlsx")
    assert [cell.value for cell in openpyxl.load_workbook("out.xlsx").active[2]] == row


def test_one_of_several_sheets_must_be_picked():
    workbook("t.xlsx", Train=TABLE, Test=TABLE[:5])
    assert "--sheet" in refusal("t.xlsx")
    assert cells("t.xlsx", "--sheet", "test") == cells("t.xlsx", "--sheet", 2) == ROWS[:4]
    assert "'Train', 'Test'" in refusal("t.xlsx", "--sheet", "Other")
    assert cells(workbook("notes.xlsx", About=[("Collected in March",)], Data=TABLE)) == ROWS


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet"])
def test_a_file_cut_short_is_refused(name):
    probe("convert", save("t.csv", delimited(TABLE)), name)
    assert name in refusal(save(name, Path(name).read_bytes()[:-200]))


@pytest.mark.parametrize(
    ("encoding", "options", "written"),
    [
        ("utf-8", [], "utf-8"),
        ("utf-8-sig", [], "utf-8-sig"),
        ("cp1252", ["--encoding", "cp1252"], "utf-8-sig"),
    ],
)
def test_only_a_table_from_excel_goes_back_with_a_byte_order_mark(encoding, options, written):
    probe("convert", save("t.csv", delimited(TABLE).encode(encoding)), "out.csv", *options)
    assert Path("out.csv").read_bytes().startswith("text,label".encode(written))


def test_formulas_stay_text_in_a_spreadsheet():
    texts = ["=SUM(A1:A9)", "@user hello", "+cmd|' /C calc'!A0", "-5"]
    save("t.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in texts))
    probe("convert", "t.jsonl", "out.csv")
    written = Path("out.csv").read_text("utf-8-sig").splitlines()[1:]
    assert written == ["'" + text for text in texts[:3]] + ["-5"]
    probe("convert", "t.jsonl", "out.xlsx")
    column = openpyxl.load_workbook("out.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in column] == [(text, "s") for text in texts]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", ["o.csv", "o.tsv.gz", "o.jsonl", "o.parquet", "o.xlsx"])
def test_whatever_is_written_comes_back(name, seed):
    chance = random.Random(seed)
    pieces = [*",;\t\"'\\\n\r<&\x01 ", "_x0041_", "é", "🙂", "\uffff", *["word "] * 9]
    rows = [
        {"text": 'a"' + "".join(chance.choices(pieces, k=20)), "label": chance.choice(["x", None])}
        for _ in range(chance.choice([3, 300]))
    ]
    probe("convert", save("t.jsonl", "\n".join(map(json.dumps, rows))), name)
    assert records(name) == rows


def test_an_output_that_cannot_hold_the_table_is_refused_and_the_old_one_kept():
    save("t.jsonl", json.dumps({"text": "word " * 7000}))
    assert "32767" in probe("convert", "t.jsonl", save("out.xlsx", "old"), status=2).stderr
    assert ".parquet" in probe("convert", "t.jsonl", "out.doc", status=2).stderr
    assert sorted(file.name for file in Path().iterdir()) == ["out.xlsx", "t.jsonl"]
    assert Path("out.xlsx").read_text() == "old"
