import pytest

from tests.faults.disk import mounted
from tests.faults.rig import Family, Killer
from tests.labelling.conftest import one_thread, serve  # noqa: F401


@pytest.fixture
def family(monkeypatch):
    family = Family(monkeypatch)
    yield family
    family.kill()


@pytest.fixture
def killer(family):
    return Killer(family)


@pytest.fixture
def disk(monkeypatch, family):
    with mounted(monkeypatch) as disk:
        yield disk
