from pathlib import Path

import pytest

from tests.command import leanwatt


@pytest.fixture
def open_report(open_page):
    """Writes a report, and gives its page with the charts drawn. The page may load nothing."""

    def open_it(*arguments, **options):
        leanwatt("report", *arguments)
        page = open_page("about:blank", **options)
        page.set_default_timeout(120_000)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        url = Path("report.html").resolve().as_uri()
        page.goto(url)
        page.wait_for_selector("body[data-ready]")
        assert requests == [url]
        assert page.locator(".chart:not(.js-plotly-plot), canvas").count() == 0
        text = page.locator("body").inner_text()
        assert not [word for word in ("NaN", "undefined", "null", "Infinity") if word in text]
        return page

    return open_it
