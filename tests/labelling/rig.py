"""A running `leanwatt label`, a person at its page, and texts to label."""

import csv
import http.client
import json
import random
import signal
import subprocess
import tempfile
import uuid
from pathlib import Path
from urllib.parse import urlsplit

TOPICS = {
    "food": "bread soup cheese oven recipe garlic dinner spicy bake salad",
    "travel": "train hotel flight luggage beach passport ferry map ticket hostel",
    "music": "guitar chorus drums album concert melody piano lyrics choir tempo",
}
FILLER = "the a we really quite today some very and with again after good small our new"
# The BiLSTM needs no download, and with it the quick model sees words alone.
OFFLINE = ["--model", "bilstm"]


def sample(count, weights=(1, 1, 1), seed=0):
    """Distinct texts, each with its true class."""
    chance, truth = random.Random(seed), {}
    while len(truth) < count:
        topic = chance.choices(list(TOPICS), weights)[0]
        words = chance.sample(TOPICS[topic].split(), 3) + chance.sample(FILLER.split(), 5)
        truth[" ".join(chance.sample(words, len(words)))] = topic
    return truth


def write_table(rows, header=("text",), name="texts.csv"):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *([r] if isinstance(r, str) else r for r in rows)])
    return name


def read_table(name):
    with Path(name).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


class Server:
    def __init__(self, *arguments, **options):
        self.errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        command = ["leanwatt", "label", *map(str, arguments)]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=self.errors, text=True, **options
        )
        self.url = self.process.stdout.readline().strip()
        assert self.url.startswith("http://"), self.said()
        parts = urlsplit(self.url)
        self.host, self.port, self.query = parts.hostname, parts.port, parts.query

    def said(self):
        self.errors.seek(0)
        return self.errors.read()

    def request(self, method, target, body=None, headers=None):
        """The response, whose body is in `data`."""
        connection = http.client.HTTPConnection(self.host, self.port, timeout=100)
        connection.request(
            method, target, body, {"Content-Type": "application/json"} | (headers or {})
        )
        response = connection.getresponse()
        response.data = response.read()
        connection.close()
        return response

    def post(self, call, /, **body):
        return self.request("POST", f"/api/{call}?{self.query}", json.dumps(body))

    def call(self, call, /, **body):
        response = self.post(call, **body)
        assert response.status == 200, response.data
        return json.loads(response.data)

    def overview(self, until=lambda overview: not overview["learning"]):
        """By default, once the quick model has caught up."""
        overview = self.call("watch")
        while not until(overview):
            overview = self.call("watch", since=overview["version"])
        return overview

    def finish(self, format="csv"):  # noqa: A002
        self.call("finish", format=format)
        return self.overview(lambda overview: not overview["finishing"]["running"])

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        assert self.process.wait(100) == 0, self.said()

    def kill(self):
        self.process.kill()
        self.process.wait()


class Person:
    """Does what the page does."""

    def __init__(self, server, name="Ana"):
        self.server, self.name, self.seat, self.hand = server, name, uuid.uuid4().hex, []
        self.send()

    def answer(self, card, action, label=None, **more):
        fields = {"request": uuid.uuid4().hex, "person": self.name, "text": card["id"]}
        return fields | {"action": action, "class": label} | more

    def request(self, *answers):
        done = {answer["text"] for answer in answers}
        held = [card["id"] for card in self.hand if card["id"] not in done]
        return {"seat": self.seat, "person": self.name, "hand": held, "answers": answers}

    def send(self, *answers):
        reply = self.server.call("answer", **self.request(*answers))
        self.hand = reply["hand"]
        return reply["refused"]

    def do(self, card, action, label=None, **more):
        assert not self.send(self.answer(card, action, label, **more))

    def label(self, truth, count):
        """Labels up to `count` texts of the queue, and gives them."""
        texts = []
        while self.hand and len(texts) < count:
            texts.append(self.hand[0]["text"])
            self.do(self.hand[0], "label", truth[texts[-1]])
        return texts

    def list(self, name, query=""):
        return self.server.call("list", list=name, person=self.name, query=query)["cards"]
