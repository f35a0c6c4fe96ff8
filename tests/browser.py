"""A real browser for tests of pages: the `chromium` on PATH, kept to this machine.

tests/conftest.py offers its fixtures to every test:

    def test_title(open_page):
        page = open_page(url, color_scheme="dark", viewport={"width": 390, "height": 800})
"""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

LOOPBACK = {"127.0.0.1", "localhost", "::1"}
SWITCHES = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@contextmanager
def launch():
    """A headless Chromium that can look up no name but loopback's."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=SWITCHES
        )
        yield browser
        browser.close()


def is_local(url):
    parts = urlsplit(url)
    return parts.scheme in {"file", "data", "blob", "about"} or parts.hostname in LOOPBACK


@pytest.fixture(scope="session")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("install chromium to run the tests of pages")
    with launch() as started:
        yield started


@pytest.fixture
def open_page(browser):
    """Opens a URL in a profile of its own; the options are those of Playwright's new_context.

    The test fails if a page throws or asks for anything beyond loopback, which it does not get.
    """
    contexts, faults = [], []

    def refuse(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    def open_url(url, **options):
        context = browser.new_context(**options)
        contexts.append(context)
        context.route(lambda target: not is_local(target), refuse)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        page = context.new_page()
        page.goto(url)
        return page

    yield open_url
    for context in contexts:
        context.close()
    assert not faults
