"""The page, in a real browser."""

import json
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import f1_score

from tests.labelling.rig import TOPICS, Person, read_table, sample, write_table

expect.set_options(timeout=60_000)


def shown(page):
    return page.wait_for_function("() => document.querySelector('#text').textContent").json_value()


def press_true_keys(page, truth, classes, count):
    texts = []
    for _ in range(count):
        texts.append(shown(page))
        page.keyboard.press(str(list(classes).index(truth[texts[-1]]) + 1))
    return texts


def test_keys_label_skip_undo_and_correct(serve, open_page):
    truth = sample(50)
    write_table([(text, f"row {i}") for i, text in enumerate(truth)], ["text", "id"])
    server = serve()
    page = open_page(server.url)
    first, second = press_true_keys(page, truth, TOPICS, 2)
    third = shown(page)
    page.get_by_role("button", name="Show other columns").click()
    expect(page.locator("#context dd")).to_have_text(f"row {list(truth).index(third)}")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#status")).to_have_text("Skipped")
    page.keyboard.press("ArrowLeft")
    assert shown(page) == third
    expect(page.locator("#status")).to_have_text("Undone")

    page.reload()
    assert shown(page) == third
    page.keyboard.press("Control+z")
    expect(page.locator("#text")).to_have_text(second)
    page.keyboard.down("1")
    page.keyboard.down("1")  # held down
    page.keyboard.up("1")
    expect(page.locator("#status")).to_have_text("Saved as food")
    assert shown(page) == third

    page.get_by_role("button", name="History").click()
    expect(page.locator("#cards .body")).to_have_text([second, first])
    page.locator("#cards > li").first.get_by_role("button", name="music").click()
    expect(page.locator("#status")).to_have_text("Saved as music")
    page.keyboard.press("/")
    page.keyboard.type(f'"{third}"')
    expect(page.locator("#cards mark")).to_have_text([third])
    page.locator("#cards").get_by_role("button", name="travel").click()
    expect(page.locator("#labelled")).to_have_text("3")
    page.keyboard.press("Escape")
    assert shown(page) != third

    page.get_by_role("button", name="Finish…").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download labels").click()
    labels = {
        row["text"]: row["label"] for row in read_table(download.value.path()) if row["label"]
    }
    assert labels == {first: truth[first], second: "music", third: "travel"}


def test_typing_filters_many_classes_and_adds_one(serve, open_page):
    write_table(sample(50))
    page = open_page(serve(classes=[*(f"class {i}" for i in range(30)), "Éclair"]).url)
    shown(page)
    for keys, name in [("ecl", "Éclair"), ("class 2", "class 2"), ("ss 17", "class 17")]:
        page.keyboard.type(keys)
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_have_text(f"Saved as {name}")
    page.keyboard.type("jazz\n")  # Enter alone makes no class of a slip
    expect(page.locator("#choices button")).to_have_count(1)
    page.keyboard.press("Shift+Enter")
    expect(page.locator("#status")).to_have_text("Saved as jazz")
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Rename jazz").fill("blues")
    page.keyboard.press("Enter")
    expect(page.locator("#class-table td").nth(-4)).to_have_text("blues")
    expect(page.locator("#labelled")).to_have_text("4")


def test_users_text_stays_text_in_any_direction_at_phone_width(serve, open_page):
    markup = "<img src=x onerror=alert(1)></script><b>"
    texts = [f"שלום {markup} {'x' * 300} {i}" for i in range(5)]
    write_table([(text, markup) for text in texts], ["text", markup], "<i>.csv")
    server = serve("--overlap", 1, "--context", 2, file="<i>.csv", classes=[markup, "other"])
    Person(server, markup).label(dict.fromkeys(texts, "other"), 5)
    page = open_page(server.url, viewport={"width": 360, "height": 740})
    page.get_by_role("textbox", name="Your name").fill("<b>Ana")
    page.keyboard.press("Enter")
    assert shown(page) in texts
    assert page.locator("#text").evaluate("node => getComputedStyle(node).direction") == "rtl"
    page.keyboard.press("1")
    expect(page.locator("#status")).to_have_text(f"Saved as {markup}")
    for view in ["Label", "History", "Disagreements 1"]:
        page.locator("nav").get_by_role("button", name=view).click()
        expect(page.locator("#cards > li")).to_have_count(0 if view == "Label" else 1)
        assert page.locator("img, b, i").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#cards .hint")).to_have_text(f"{markup}: other · <b>Ana: {markup}")
    page.locator("#cards").get_by_role("button", name="other").click()
    expect(page.locator("#disputed")).to_be_hidden()


def test_answers_wait_in_the_browser_for_a_new_address(serve, open_page):
    truth = sample(50)
    write_table(truth)
    server = serve()
    page = open_page(server.url)
    shown(page)
    server.stop()
    press_true_keys(page, truth, TOPICS, 2)
    expect(page.locator("#banner")).to_contain_text("keeps 2 answers")
    expect(page.locator("#status")).to_have_text("Not saved yet")
    server = serve()
    expect(page.locator("#banner")).to_contain_text("This address has expired")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(server.url)
    expect(page.locator("#labelled")).to_have_text("2")


def test_an_afternoon_with_ag_news_and_a_crash(serve, open_page, data):
    news = pd.read_csv(data / "text" / "ag_news.csv.gz", nrows=800)
    truth = dict(zip(news.text, news.label, strict=True))
    classes = sorted(set(news.label))
    write_table(truth)
    server = serve("--epochs", 1, classes=classes, model=[])
    page = open_page(server.url)
    done = press_true_keys(page, truth, classes, 150)
    expect(page.locator("#labelled")).to_have_text("150")
    server.kill()
    done += press_true_keys(page, truth, classes, 2)
    expect(page.locator("#banner")).to_contain_text("not answering")

    server = serve("--epochs", 1, classes=classes, model=[])
    expect(page.locator("#banner")).to_be_hidden()
    done += press_true_keys(page, truth, classes, 148)
    expect(page.locator("#labelled")).to_have_text("300")
    expect(page.locator("#f1-about")).to_contain_text("quick model (words and embeddings)")
    page.get_by_role("button", name="Finish…").click()
    page.locator("#format").select_option("xlsx")
    page.get_by_role("button", name="Train and save").click()
    expect(page.locator("#result")).to_contain_text("final model's macro F1", timeout=900_000)

    table = pd.read_excel("texts-labelled.xlsx")
    labelled, rest = table[table.label.notna()], table[table.label.isna()]
    assert dict(zip(labelled.text, labelled.label, strict=True)) == {t: truth[t] for t in done}
    f1 = f1_score(rest.text.map(truth), rest.prediction, average="macro")
    estimate = server.call("watch")["finished"]["f1"]
    print(f"macro F1 {f1:.3f}, estimated as {estimate}")
    assert f1 > 0.8
    assert estimate["value"] == pytest.approx(f1, abs=0.17)
    config = json.loads(Path("texts-model/config.json").read_text())
    assert list(config["id2label"].values()) == classes
    assert Path("texts-model/model.safetensors").exists()
