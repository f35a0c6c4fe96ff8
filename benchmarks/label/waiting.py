"""How long a person waits, as Chromium sees it, on a pool of 100,000 texts."""

import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Page

from benchmarks.common import verdict
from tests.browser import launch
from tests.command import leanwatt
from tests.labelling.rig import Server, write_table

POOL = 100_000
KEYS = 300
SECONDS_A_KEY = 0.1
IDLE_SECONDS = 20

# From each key press to the end of the frame that paints the next text, and to the confirmation.
STOPWATCH = """() => {
  window.times = { next: [], saved: [] };
  const pressed = { next: [], saved: [] };
  const lap = (name, starts) => times[name].push(...starts.map((at) => performance.now() - at));
  addEventListener("keydown", (event) => {
    for (const starts of Object.values(pressed)) starts.push(event.timeStamp);
  }, true);
  const follow = (node, act) => new MutationObserver(act).observe(node, { childList: true });
  const [text, status] = ["#text", "#status"].map((id) => document.querySelector(id));
  follow(text, () => {
    if (!text.textContent) return;
    const starts = pressed.next.splice(0);
    const painted = new MessageChannel();
    painted.port1.onmessage = () => lap("next", starts);
    requestAnimationFrame(() => painted.port2.postMessage(0));
  });
  follow(status, () => status.className === "saved" && lap("saved", pressed.saved.splice(0)));
}"""


def make_pool(data: Path) -> dict[str, str]:
    """AG News, and then texts that join the halves of two of a class."""
    news = pd.read_csv(data / "text" / "ag_news.csv.gz")
    truth = dict(zip(news.text, news.label, strict=True))
    others = news.groupby("label").text.shift(1, fill_value="")
    for text, other, label in zip(news.text, others, news.label, strict=True):
        if len(truth) < POOL:
            truth[(text[: len(text) // 2] + other[len(other) // 2 :]).strip()] = label
    return truth


def shown(page: Page) -> str:
    return page.wait_for_function("() => document.querySelector('#text').textContent").json_value()


def press_keys(page: Page, truth: dict[str, str], classes: list[str], when: str) -> bool:
    for _ in range(KEYS):
        due = time.perf_counter() + SECONDS_A_KEY
        page.keyboard.press(str(classes.index(truth[shown(page)]) + 1))
        time.sleep(max(0, due - time.perf_counter()))
    page.wait_for_function(f"() => times.saved.length == {KEYS} && times.next.length == {KEYS}")
    times = page.evaluate("({ next: times.next.splice(0), saved: times.saved.splice(0) })")
    for name, laps in times.items():
        median, tail = np.percentile(laps, [50, 99])
        print(f"  {name}, {when}: median {median:.1f} ms, 99th percentile {tail:.1f} ms")
    tail = np.percentile(times["next"], 99)
    return verdict(f"next text {when}, 99th percentile, ms", tail, 50, at_most=True)


def idle_percent(server: Server) -> tuple[float, float]:
    """Of a core: for the server with its scribe, and for the browser's page."""
    pid = server.process.pid
    ours, pages = [psutil.Process(pid)], []
    for process in psutil.process_iter(["name", "cmdline"]):
        if process.info["name"] == "leanwatt-scribe" and f":{pid}:" in str(process.info["cmdline"]):
            ours.append(process)
    for process in psutil.Process().children(recursive=True):
        if "--type=renderer" in " ".join(process.cmdline()):
            pages.append(process)

    def seconds() -> np.ndarray:
        return np.array([sum(sum(p.cpu_times()[:2]) for p in group) for group in (ours, pages)])

    before = seconds()
    time.sleep(IDLE_SECONDS)
    return tuple(100 * (seconds() - before) / IDLE_SECONDS)


def measure(data: Path) -> bool:
    truth = make_pool(data)
    classes = sorted(set(truth.values()))
    write_table(truth)
    leanwatt("embed", write_table(["This fetches the model."], name="one.csv"), "--out", "one.npy")
    command = ["texts.csv", "--classes", ",".join(classes), "--epochs", 100]
    with launch() as browser:
        page = browser.new_page()
        starts, server = [], None
        try:
            for _ in range(3):
                if server:
                    server.kill()
                    page.goto("about:blank")
                began = time.perf_counter()
                server = Server(*command)
                page.goto(server.url)
                shown(page)
                starts.append(time.perf_counter() - began)
            met = verdict("first text, slowest of 3 starts, s", max(starts), 3, at_most=True)
            page.evaluate(STOPWATCH)
            met &= press_keys(page, truth, classes, "during embedding")
            server.overview()
            used = sum(psutil.Process(server.process.pid).cpu_times()[:2])
            print(f"  the server's CPU time for {KEYS} labels: {used:.0f} s")

            time.sleep(2)
            ours, pages = idle_percent(server)
            met &= verdict("idle server, % of a core", ours, 0.5, at_most=True)
            met &= verdict("idle page, % of a core", pages, 0.5, at_most=True)

            server.call("finish", format="csv")
            server.overview(lambda overview: overview["finishing"]["stage"].startswith("epoch"))
            met &= press_keys(page, truth, classes, "during training")
            assert server.call("watch")["finishing"]["stage"].startswith("epoch")
        finally:
            if server:
                server.kill()
    return met
