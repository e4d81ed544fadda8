"""Chromium, the real server and its worker."""

import pytest

from tests.browser import SCREENS, assert_usable
from tests.handlers.helpers import commit_unclear
from tests.repos import code
from tests.standin.drivers import Served, until

pytestmark = pytest.mark.browser


def test_from_signing_in_through_every_page_and_a_restart(page, hub, grown, tmp_path):
    def inspect():
        for screen in SCREENS:
            assert_usable(page, *screen)

    def press(key):
        with page.expect_navigation():
            page.keyboard.press(key)

    def said():
        return [verdict for (verdict,) in server.query("SELECT verdict FROM answers ORDER BY id")]

    engine = grown.commit("Add an engine", {"src/engine.py": code("a", 60)})
    commit_unclear(grown, 4)
    hosted, complaints = hub.host("acme/widgets", grown.path), []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    with Served(hub, tmp_path / "server") as server:
        hosted.install()
        until(lambda: hosted.issues)
        grown.commit("Add a proposal", {"src/proposal.py": code("b", 40)})
        hosted.open_pull()
        server.settle()

        page.goto(server.url)
        inspect()
        page.get_by_role("link", name="Sign in with GitHub").click()
        inspect()
        page.get_by_role("link", name="acme/widgets").click()
        inspect()
        page.get_by_role("link", name=engine[:7]).click()
        assert page.locator(".diff .added").count() == 60
        inspect()
        page.goto(f"{server.url}/r/acme/widgets/commit/{grown.head}")
        inspect()

        page.get_by_role("link", name="acme/widgets").click()
        page.get_by_label("A traceback").fill(
            'Traceback:\n  File "/app/src/engine.py", line 7, in run\nKeyError'
        )
        page.get_by_role("button", name="Find suspects").click()
        assert engine[:7] in page.locator("#suspects > li").first.inner_text()
        inspect()

        page.get_by_role("link", name="Questions").click()
        first = page.inner_text("#question")
        press("f")
        assert page.inner_text("#question") != first
        server.settle()
        page.reload()
        assert "Saved as a bug fix" in page.inner_text("#last")
        assert "warn anyone who undoes" in page.inner_text("#last")
        inspect()
        press("u")
        assert page.inner_text("#question") == first
        press("n")
        until(lambda: said() == ["fix", "undo", "not-fix"])

        server.stop()
        server.start()
        page.get_by_role("link", name="acme/widgets").click()
        page.get_by_role("button", name=f"Mark checked {engine[:7]}").click()
        until(lambda: said()[-1] == "checked")
        server.settle()
        page.reload()
        assert page.get_by_role("link", name=engine[:7]).count() == 0
        page.get_by_role("button", name="Sign out").click()
        assert "widgets" not in page.content()
    assert not complaints
