import pytest

from tests.labelling.rig import OFFLINE, TOPICS, Server


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@pytest.fixture
def serve():
    """Starts `leanwatt label`, by default on texts.csv with the sample's classes."""
    servers = []

    def start(*more, file="texts.csv", classes=TOPICS, model=OFFLINE, **options):
        named = ["--classes", ",".join(classes)] if classes else []
        servers.append(Server(file, *named, *model, *more, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
