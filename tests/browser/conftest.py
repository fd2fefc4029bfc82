import pytest

from support.web import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def page(browser):
    """Any script error, dialog or request for something from elsewhere fails the test."""
    opened = browser.new_page()
    faults = []
    opened.on("pageerror", faults.append)
    opened.on("dialog", faults.append)
    opened.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    own = ("file:", "data:", "blob:", "http://127.0.0.1:")
    opened.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield opened
    opened.close()
    assert faults == []
