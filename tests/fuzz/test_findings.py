"""Inputs that broke a promise of the harnesses in this folder, as users would meet them."""

from pathlib import Path

import pytest

from tests.command import leanwatt
from tests.data.tables import inspect, records, refusal, save


@pytest.mark.parametrize("budget", ["1e308kWh", "1e-323uWh", "1e308d"])
def test_a_budget_that_its_unit_takes_out_of_range_is_refused(budget):
    assert "not a budget" in leanwatt("run", "--budget", budget, "true", status=2).stderr


def test_digits_after_a_zero_stay_text():
    save("t.jsonl", '{"text": "a", "code": 007, "debt": -01, "none": 0}')
    assert records("t.jsonl") == [{"text": "a", "code": "007", "debt": "-01", "none": 0}]


def test_the_names_of_cifar_classes_are_utf_8():
    Path("set").mkdir()
    save("set/data_batch_1.bin", bytes(3073))
    save("set/batches.meta.txt", "été\r\n".encode("utf-8-sig"))
    assert inspect("set")["classes"] == {"été": 1}
    save("set/batches.meta.txt", "été\r\n".encode("cp1252"))
    assert "batches.meta.txt is not UTF-8" in refusal("set")


@pytest.mark.parametrize("text", ["[\0\0\0= 1.2", "[=]"])
def test_a_table_without_a_name_is_refused_with_its_line(text):
    assert "t.toml, line 1" in leanwatt("tune", save("t.toml", text), status=2).stderr


@pytest.mark.parametrize("name", ["n\x1e", "n\\ ", "n\\\\,"])
def test_a_name_that_would_not_be_read_back_is_refused(name):
    done = leanwatt("tune", "--param", f"{name}=int:1:4", "--", "true", status=2)
    assert "cannot name a parameter" in done.stderr
