import pytest

from tests.command import leanwatt
from tests.modelling.samples import QUICK, table


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """A BiLSTM that knows the sample reviews."""
    folder = tmp_path_factory.mktemp("trained")
    leanwatt("train", table(folder / "reviews.csv"), *QUICK, "--out", "model", cwd=folder)
    return folder / "model"


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
