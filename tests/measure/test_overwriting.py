"""What a command writes replaces nothing else that the user has."""

from pathlib import Path

import pytest

from tests.command import leanwatt


def test_codecarbons_own_log_is_not_replaced():
    leanwatt("run", "--", "true")
    leanwatt("export", "--out", "emissions.csv")
    leanwatt("export", "--out", "emissions.csv")
    theirs = "project_name,emissions,codecarbon_version\nmine,0.5,3.0.4\n"
    Path("emissions.csv").write_text(theirs)
    assert "would be lost" in leanwatt("export", "--out", "emissions.csv", status=2).stderr
    assert Path("emissions.csv").read_text() == theirs


@pytest.mark.parametrize(
    "arguments",
    [
        ["compare", "other.csv", "./mine.toml"],
        ["compare", "old=other.csv,mine.toml", "new=other.csv"],
        ["tune", "mine.toml"],
        ["export", "--out=mine.toml"],
    ],
)
def test_the_json_replaces_no_other_file_of_the_command(arguments):
    Path("mine.toml").write_text("trials = 2")
    assert "never overwritten" in leanwatt(*arguments, "--json", "mine.toml", status=2).stderr
    assert Path("mine.toml").read_text() == "trials = 2"
