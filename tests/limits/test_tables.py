"""Tables at the limits of docs/limits.md are read, and those past them are refused at once."""

import gzip
import json
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.data.tables import save
from tests.limits.capped import MIB, accepted, program, refused

COLUMNS = 16_384


def inspect(file):
    accepted("inspect", file, "--json", "found.json")
    return json.loads(Path("found.json").read_text())


def workbook(rows, strings=(), *, before="", stated=None, blanks=0):
    """The least that passes for an xlsx file. `stated` has the sizes that it claims for parts."""
    shared = "".join(f"<si><t>{text}</t></si>" for text in strings) + "<si/>" * blanks
    parts = {
        "_rels/.rels": "<Relationship Type='officeDocument' Target='book.xml'/>",
        "_rels/book.xml.rels": "<r><Relationship Id='1' Type='worksheet' Target='sheet'/>"
        "<Relationship Id='2' Type='sharedStrings' Target='strings'/></r>",
        "book.xml": "<sheet name='Data' id='1'/>",
        "strings": f"<sst>{shared}</sst>",
        "sheet": f"{before}<sheetData>{rows}</sheetData>",
    }
    with zipfile.ZipFile("t.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
        for name, size in (stated or {}).items():
            archive.getinfo(name).file_size = size
    return "t.xlsx"


def parquet(columns):
    pq.write_table(pa.table(columns), "t.parquet", compression="zstd", store_schema=False)
    return "t.parquet"


def wide(count, separator):
    rows = [range(count), ["a few words here"] + [1] * (count - 1), ["and more words"] * count]
    return save("t.txt", "".join(separator.join(map(str, row)) + "\n" for row in rows))


def test_the_widest_table_is_read():
    assert len(inspect(wide(COLUMNS, ";"))["columns"]) == COLUMNS


@pytest.mark.parametrize("name", ["", "same"])
def test_the_widest_table_is_written_with_distinct_names(name):
    save("t.csv", ",".join([name] * (COLUMNS - 1) + ["text"]) + "\n" + "1," * (COLUMNS - 1) + "a")
    program("data_probe", "convert", "t.csv", "out.jsonl", "--header", "yes", "--skip", 0)
    assert len(json.loads(Path("out.jsonl").read_text())) == COLUMNS


@pytest.mark.parametrize(
    "make",
    [
        lambda: wide(COLUMNS + 1, ","),
        lambda: wide(COLUMNS + 1, ";"),
        lambda: wide(COLUMNS + 1, "\t"),
        lambda: save("t.jsonl", json.dumps(dict.fromkeys(range(COLUMNS + 1), 1))),
        lambda: workbook("<row><c r='XFE1'><v>1</v></c></row>"),
        lambda: parquet({str(i): pa.array([], pa.int8()) for i in range(COLUMNS + 1)}),
    ],
    ids=["commas", "semicolons", "tabs", "json", "xlsx", "parquet"],
)
def test_one_more_column_is_refused(make):
    assert "16384 columns" in refused("inspect", make())


@pytest.mark.parametrize(("name", "row"), [("t.tsv", "{}\tnovel\n"), ("t.txt", "{}\n")])
def test_a_book_with_more_commas_than_a_table_has_columns_is_one_text(name, row):
    header = "text\tlabel\n" if "\t" in row else ""
    books = [f"Book {number}: " + "and then, " * 30_000 + "the end." for number in range(3)]
    found = inspect(save(name, header + "".join(map(row.format, books))))
    assert (found["rows"], len(found["columns"])) == (3, 1 + bool(header))


def test_the_longest_text_is_read():
    assert inspect(save("t.jsonl", json.dumps({"text": "x" * 16 * MIB})))["rows"] == 1


@pytest.mark.parametrize(
    "make",
    [
        lambda: save("t.csv", "text\n" + "x" * (16 * MIB + 1)),
        lambda: save(
            "t.csv", "text,label,id\n" + ",".join(['"' + ("x" * 999 + "\n") * 6000 + '"'] * 3)
        ),
        lambda: save("t.jsonl", json.dumps({"text": "x" * (16 * MIB + 1)})),
        lambda: save("t.txt.gz", gzip.compress(b"x" * 16 * MIB) * 4),
        lambda: workbook("<row>" + "<c t='s'><v>0</v></c>" * COLUMNS + "</row>", ["x" * MIB]),
        lambda: parquet({"text": ["x" * (16 * MIB + 1)]}),
    ],
    ids=["line", "cells of many lines", "json", "gzip", "xlsx", "parquet"],
)
def test_a_longer_row_is_refused(make):
    assert "16 MiB" in refused("inspect", make())


def test_a_cell_of_escapes_takes_no_longer_than_its_length():
    assert inspect(workbook("<row><c t='s'><v>0</v></c></row>", ["_x0041_" * 2 * MIB]))["rows"] == 1


def test_the_most_classes_are_counted():
    lines = (f"some words,c{number}\n" for number in range(10_000))
    assert len(inspect(save("t.csv", "text,label\n" + "".join(lines)))["classes"]) == 10_000


def nested_json(depth):
    return save("t.jsonl", '{"text": "a few words", "more": ' + "[" * depth + "]" * depth + "}")


def nested_parquet(depth):
    values = pa.array([1])
    for _ in range(depth):
        values = pa.StructArray.from_arrays([values], ["inner"])
    return parquet({"text": ["a few words"], "more": values})


def nested_xlsx(depth):
    return workbook("<row><c><v>1</v></c></row>" + "<a>" * (depth - 1) + "</a>" * (depth - 1))


@pytest.mark.parametrize("make", [nested_json, nested_parquet, nested_xlsx])
def test_nesting_ends_at_a_hundred_levels(make):
    assert inspect(make(100))["rows"] == 1
    assert "100 levels" in refused("inspect", make(101))


def repeated(text, times):
    return pa.DictionaryArray.from_arrays(pa.repeat(0, times), [text])


@pytest.mark.parametrize(
    "make",
    [
        lambda: save("t.csv.gz", gzip.compress(b"a,b\n" * MIB) * 2000),
        lambda: save("t.jsonl.gz", gzip.compress(b'{"a":1}\n' * MIB) * 1000),
        lambda: workbook("<row><c><v>1</v></c></row>", stated={"sheet": 2000 * MIB}),
        lambda: workbook("<row><c t='s'><v>0</v></c></row>" * 10_000, [" " * 4 * MIB + "x"]),
        lambda: parquet({"text": repeated("x" * 4 * MIB, 400)}),
    ],
    ids=["gzip", "gzipped json", "xlsx", "shared strings", "parquet"],
)
def test_a_file_that_unpacks_to_too_much_is_refused(make):
    assert "unpacks to more than 1 GiB" in refused("inspect", make())


def test_a_tightly_packed_file_within_the_limit_is_read():
    row = b"the same words again " * 50 + b",a\n"
    assert (
        inspect(save("t.csv.gz", gzip.compress(b"a" * 5 * MIB + b",b\n" + row * 999)))["rows"]
        == 1000
    )


def test_long_texts_in_parquet_are_not_all_unpacked_at_once():
    assert inspect(parquet({"text": repeated(" " * 2 * MIB + "x", 480)}))["rows"] == 480


def test_too_many_shared_texts_are_refused():
    row = "<row><c><v>1</v></c></row>"
    assert "20 million" in refused("inspect", workbook(row, blanks=20_000_001))
    large = workbook(row, stated={"strings": 1024 * MIB + 1})
    assert "more than 1 GiB of text" in refused("inspect", large)


def test_parquet_that_unpacks_to_more_than_it_says_is_refused():
    # Each text is stored as its difference from the one before, and no sizes are stated.
    chunk = pa.array(["x" * 12 * MIB] * 4)
    pq.write_table(
        pa.table({"text": pa.chunked_array([chunk] * 128)}),
        "t.parquet",
        use_dictionary=False,
        column_encoding="DELTA_BYTE_ARRAY",
        data_page_size=1 << 30,
        write_statistics=False,
        compression="zstd",
    )
    assert "4 GiB of memory at once" in refused("inspect", "t.parquet")


def test_a_workbook_cannot_hide_its_size():
    assert "damaged" in refused("inspect", workbook("<row/>" * 10_000, stated={"sheet": 1000}))
    entities = "<!DOCTYPE sheetData [<!ENTITY a 'words'>]>"
    assert "damaged" in refused(
        "inspect", workbook("<row><c><v>&a;</v></c></row>", before=entities)
    )
