"""The rules of docs/architecture.md, checked on the sources."""

import re
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# From the bottom up. A part may import those of earlier layers.
LIGHT = [
    {"core"},
    {"stats"},
    {"tune", "active", "energy"},
    {"process", "ledger"},
    {"jobs/measure"},
    {"jobs/tuning", "jobs/active"},
    {"jobs/reporting"},
    {"report"},
    {"cli/common"},
    {"cli/light", "bindings"},
]
HEAVY = [
    {"data"},
    {"models"},
    {"jobs/modelling"},
    {"jobs/simulating", "jobs/labelling", "jobs/sharding"},
    {"web"},
    {"cli/heavy"},
]
LAYER = {part: height for height, layer in enumerate(LIGHT + HEAVY) for part in layer}
# The highest light layer that a heavy part may import, where it is not that of jobs/tuning.
CEILINGS = {"data": "stats", "models": "energy", "cli/heavy": "cli/common"}


def part_of(path):
    folders = path.split("/")
    return "/".join(folders[: 2 if folders[0] in ("jobs", "cli") else 1])


def may_import(part, other):
    if LAYER[other] < len(LIGHT) <= LAYER[part]:
        return LAYER[other] <= LAYER[CEILINGS.get(part, "jobs/tuning")]
    return part == other or LAYER[other] < LAYER[part]


@pytest.fixture(scope="module")
def sources():
    """The code of each C++ file, without comments, by its path below src or python."""
    return {
        str(file.relative_to(ROOT / top)): re.sub(r"(?m)(^|\s)//.*", "", file.read_text())
        for top in ("src", "python")
        for file in (ROOT / top).rglob("*")
        if file.suffix in (".h", ".cpp")
    }


def test_imports_point_down(sources):
    imports = [
        (path, header)
        for path, code in sources.items()
        for header in re.findall(r'#include "(.+/.+)"', code)
    ]
    assert len(imports) > len(sources)
    assert [pair for pair in imports if not may_import(*map(part_of, pair))] == []


@pytest.mark.parametrize(
    ("owner", "sign"),
    [
        ("models", r"#include <(torch|ATen|c10)/"),
        ("data", r"#include <(arrow|parquet)/"),
        ("ledger", r"#include <sqlite|\b(SELECT .* FROM|INSERT INTO|CREATE TABLE)\b"),
        ("bindings", r"#include <(nanobind/|Python\.h)"),
    ],
)
def test_a_library_is_seen_in_one_place(sources, owner, sign):
    assert {part_of(path) for path, code in sources.items() if re.search(sign, code)} == {owner}


def test_the_algorithms_have_no_io_and_no_clock(sources):
    sign = r"#include <(chrono|ctime|filesystem|[fio]+stream|cstdio|unistd\.h|sys/)|fmt::print"
    pure = {path: code for path, code in sources.items() if part_of(path) in ("tune", "active")}
    assert [path for path, code in pure.items() if re.search(sign, code)] == []


def test_no_two_headers_define_one_type(sources):
    """The compiler says nothing until one file includes both, and the linker never does."""
    homes = defaultdict(list)
    for path, code in sources.items():
        if path.endswith(".h") and (space := re.search(r"(?m)^namespace (\S+)", code)):
            for name in re.findall(r"(?m)^(?:struct|class|enum class) ([A-Z]\w+)[^;<]*\{", code):
                homes[space[1], name].append(path)
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
