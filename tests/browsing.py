"""Fixtures for tests in a real Chromium, which is looked for on PATH. A folder's conftest imports them."""

import os
import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture
def page(browser):
    """A page. The test fails if its script throws, or if it asks for anything from outside this machine."""
    faults = []
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on(
            "request", lambda r: r.url.startswith(("file:", "blob:", "http://127.0.0.1:")) or faults.append(r)
        )
        yield page
    assert not faults
