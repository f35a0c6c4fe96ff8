"""Nobody else is let in, and bad input gets a clear answer."""

import socket
from pathlib import Path

import pytest

from tests.command import leanwatt
from tests.labelling.rig import OFFLINE, Person, Server, sample, write_table


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    write_table(sample(30), name=folder / "texts.csv")
    named = ["--allow-host", "labels.test", "--dir", folder / "ledger"]
    started = Server(folder / "texts.csv", "--classes", "a,b", *OFFLINE, *named)
    yield started
    started.kill()


def test_it_listens_on_loopback_alone(server):
    lines = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    bound = [
        line[1] for line in lines if line[3] == "0A" and line[1].endswith(f"{server.port:04X}")
    ]
    assert bound == [f"0100007F:{server.port:04X}"]


@pytest.mark.parametrize("path", ["/", "/api/hello", "/api/table", "/nothing"])
def test_every_request_needs_the_token(server, path):
    wrong = server.query[:-1] + ("0" if server.query[-1] != "0" else "1")
    for query in ["", "token=", server.query[:-1], wrong]:
        for method in ["GET", "POST", "OPTIONS"]:
            assert server.request(method, f"{path}?{query}", "{}").status == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]"}, 200),
        ({"Host": "labels.test", "Origin": "https://labels.test"}, 200),
        ({"Host": "other.test"}, 403),
        ({"Host": "127.0.0.1.other.test"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_host_origin_and_type_are_checked(server, headers, status):
    response = server.request("POST", f"/api/hello?{server.query}", "{}", headers)
    assert response.status == status
    assert response.getheader("Access-Control-Allow-Origin") is None


def test_a_large_request_is_refused_before_it_is_read(server):
    target = f"/api/answer?{server.query}"
    assert server.request("POST", target, headers={"Content-Length": str(10**9)}).status == 413
    assert server.request("POST", target, iter([b" " * 300_000])).status == 413


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"3", b'{"seat": 1, "format": "../x"}', b'"\xff"', b"[" * 100_000]
)
def test_a_malformed_request_is_refused(server, body):
    for call in ["answer", "list", "class", "table", "finish"]:
        assert server.request("POST", f"/api/{call}?{server.query}", body).status == 400
    assert server.overview()["labelled"] == 0


def test_one_bad_answer_does_not_hold_up_the_others(serve):
    write_table(sample(30))
    ana = Person(serve())
    good = ana.answer(ana.hand[0], "label", "food")
    no_class = ana.answer(ana.hand[1], "label", "sport")
    no_text = ana.answer({"id": "abc"}, "label", "food")
    refused = ana.send(no_class, no_text, good)
    assert "no class 'sport'" in refused[0]
    assert "no longer in the file" in refused[1]
    assert len(ana.list("history")) == 1


def test_the_page_may_load_nothing(server):
    response = server.request("GET", f"/?{server.query}")
    assert response.getheader("Content-Security-Policy").startswith("default-src 'none'")
    assert response.getheader("Referrer-Policy") == "no-referrer"


def test_host_and_port_can_be_chosen_but_not_shared(serve):
    write_table(sample(30))
    with socket.create_server(("127.0.0.2", 0), reuse_port=True) as taken:
        where = ["--host", "127.0.0.2", "--port", taken.getsockname()[1]]
        assert "is in use" in leanwatt("label", "texts.csv", *OFFLINE, *where, status=2).stderr
    server = serve(*where)
    assert (server.host, server.port) == (where[1], where[3])
    assert server.call("hello")["file"] == "texts.csv"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--classes", "a,b,A"], "'A' twice"),
        (["--overlap", "20"], "--overlap 20: give a share"),
        (["--context", "nothing"], "--context nothing"),
        (["--port", "70000"], "from 0 to 65535"),
        (["--export", "texts.csv"], "never overwritten"),
        (["--export", "texts.doc"], "must end in"),
        (["--finish", "--classes", "a,b"], "needs labels of two classes"),
        (["--out", "."], "Choose a new or empty folder"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    write_table(sample(30))
    assert message in leanwatt("label", "texts.csv", *OFFLINE, *arguments, status=2).stderr
