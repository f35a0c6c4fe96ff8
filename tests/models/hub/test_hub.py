"""Downloads, from a mock of the hub on loopback. The tokenizer's probe is what asks for files."""

import hashlib
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest

from tests.models.tokenizer.samples import run_probe, token_ids

NAME = "owner/model"
COMMIT = "c0ffee" + "0" * 34
VOCABULARY = b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n" + b"".join(b"word%06d\n" % i for i in range(100_000))
FILES = {"tokenizer_config.json": b"{}", "vocab.txt": VOCABULARY}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: self.server.cut_after])

    def do_GET(self):
        hub, file = self.server, self.path.rsplit("/", 1)[1]
        hub.requests.append((self.command, file, self.headers))
        if not self.path.startswith(f"/{NAME}/resolve/"):
            return self.answer(401, {"X-Error-Code": "RepoNotFound"})
        if file not in FILES:
            return self.answer(404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": COMMIT})
        body = FILES[file]
        etag = f'"{hashlib.sha256(body).hexdigest()}"'
        if hub.storage:
            about = {"X-Linked-Etag": etag, "X-Linked-Size": len(body), "X-Repo-Commit": COMMIT}
            return self.answer(302, about | {"Location": hub.storage.url + self.path})
        about = {"ETag": etag, "X-Repo-Commit": COMMIT}
        if "Range" not in self.headers or hub.ranges == "ignored":
            return self.answer(200, about, body)
        if hub.ranges == "failing":
            return self.answer(503, {})
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        about["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        return self.answer(206, about, body[start:])

    do_HEAD = do_GET


class Hub(ThreadingHTTPServer):
    cut_after = None
    ranges = "served"
    storage = None

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """The client may hang up."""

    def downloads(self):
        """The Range of each request for the vocabulary's bytes."""
        return [
            h["Range"] for verb, file, h in self.requests if (verb, file) == ("GET", "vocab.txt")
        ]


@pytest.fixture
def hub(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("HF_", "HUGGING", "TRANSFORMERS_")):
            monkeypatch.delenv(name)
    with Hub() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


def assert_model_works():
    assert token_ids(NAME, ["word000000 word099999"]) == [[2, 4, 100_003, 3]]


def refusal(name):
    done = run_probe(name)
    assert done.returncode == 2
    return done.stderr.decode()


def test_a_download_shows_progress_and_lands_in_hugging_faces_cache(hub, tmp_path):
    assert f"downloading {NAME}/vocab.txt: 100% of 1 MB" in run_probe(NAME).stderr.decode()
    cache = tmp_path / "hub"
    path = huggingface_hub.try_to_load_from_cache(NAME, "vocab.txt", cache_dir=cache)
    assert (tmp_path / path).read_bytes() == VOCABULARY
    assert not huggingface_hub.scan_cache_dir(cache).warnings
    hub.requests.clear()
    assert_model_works()
    assert hub.requests == []


def test_what_hugging_face_has_cached_works_offline(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "HF_HUB_OFFLINE is set" in refusal(NAME)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "elsewhere"))
    snapshot = tmp_path / "elsewhere/models--owner--model/snapshots" / COMMIT
    snapshot.mkdir(parents=True)
    (snapshot / "vocab.txt").write_bytes(VOCABULARY)
    (snapshot.parents[1] / "refs").mkdir()
    (snapshot.parents[1] / "refs/main").write_text(COMMIT)
    assert_model_works()
    assert hub.requests == []


def test_a_connection_that_keeps_breaking_is_picked_up(hub):
    hub.cut_after = 400_000
    assert_model_works()
    assert hub.downloads() == [None, "bytes=400000-", "bytes=800000-"]


@pytest.mark.parametrize("ranges", ["served", "ignored"])
def test_the_next_run_finishes_an_interrupted_download(hub, ranges):
    hub.cut_after, hub.ranges = 400_000, "failing"
    assert "stopped at 400000 of 1100024 bytes: HTTP status 503. Run again" in refusal(NAME)
    hub.cut_after, hub.ranges, hub.requests = None, ranges, []
    assert_model_works()
    assert hub.downloads() == ["bytes=400000-"] + [None] * (ranges == "ignored")


def test_processes_that_start_together_download_once(hub):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: assert_model_works(), range(4)))
    assert hub.downloads() == [None]


def test_the_token_goes_to_the_hub_and_not_to_its_storage(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    with Hub() as hub.storage:
        assert_model_works()
    assert {headers["Authorization"] for *_, headers in hub.requests} == {"Bearer made-up"}
    assert {headers["Authorization"] for *_, headers in hub.storage.requests} == {None}


def test_an_unknown_model_is_named_and_leaves_nothing(hub, tmp_path):
    assert "owner/other is neither a folder nor a model" in refusal("owner/other")
    assert not (tmp_path / "hub").exists()


@pytest.mark.parametrize("name", ["", "../model", "/no/such/folder", "a/b/c", "two words", "a/b?c"])
def test_what_cannot_be_a_name_is_not_asked_for(hub, name):
    assert "neither a folder nor a Hugging Face name" in refusal(name)
    assert hub.requests == []
