import os
from pathlib import Path

import pytest

from tests.browser import browser, open_page  # noqa: F401


@pytest.fixture(autouse=True)
def private_folder(tmp_path, monkeypatch):
    """Every test starts in an empty folder, with none of the user's leanwatt settings."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    for name in list(os.environ):
        if name.startswith("LEANWATT_") and name != "LEANWATT_TEST_DATA":
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def data():
    """The folder of real data sets."""
    if "LEANWATT_TEST_DATA" not in os.environ:
        pytest.skip("set LEANWATT_TEST_DATA to the folder of real data sets to run this test")
    return Path(os.environ["LEANWATT_TEST_DATA"])
