"""A real Chromium for the tests marked `browser`."""

import shutil

import pytest

from tests.npm import npm_file

AXE = "axe-core@4.14.1", "axe.min.js"
SCREENS = [(width, scheme) for width in (1280, 320) for scheme in ("light", "dark")]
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


def assert_usable(page, width, scheme):
    """No violation that axe knows, nothing wider than the screen, and no tiny text."""
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    if not page.evaluate("'axe' in window"):
        page.evaluate(npm_file(*AXE).read_text())
    violations = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth") == width
    sizes = "all => all.map(one => parseFloat(getComputedStyle(one).fontSize))"
    assert min(page.eval_on_selector_all("main *", sizes)) >= 12
