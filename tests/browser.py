"""A real Chromium for the tests marked `browser`."""

import shutil

import pytest

OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def browser():
    # Imported here so that the other tests neither need nor wait for it.
    from playwright.sync_api import sync_playwright

    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    assert executable, "The browser tests need chromium on PATH."
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=OFFLINE_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()
