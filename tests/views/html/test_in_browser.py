import pytest

from tests.browser import SCREENS, assert_usable
from tests.views.html.hostile import MARKUP_SUBJECTS

pytestmark = pytest.mark.browser


def test_hostile_messages_neither_run_nor_load_and_every_screen_can_read_the_report(page, hostile_report):
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.goto(hostile_report.as_uri())
    assert set(MARKUP_SUBJECTS) <= set(page.locator(".commits bdi").all_inner_texts())
    assert page.title().startswith("Commit risk")
    assert (requests, complaints) == ([hostile_report.as_uri()], [])
    for screen in SCREENS:
        assert_usable(page, *screen)


def test_the_list_sorts_by_mouse_and_keyboard(page, grown, write_report):
    def column(number):
        return page.locator(f".commits td:nth-child({number})").evaluate_all(
            "all => all.map(td => +td.dataset.sort)"
        )

    page.goto(write_report(grown).as_uri())
    riskiest_first, dates = column(1), column(2)

    page.get_by_role("button", name="Landed").click()
    assert column(2) == sorted(dates, reverse=True) != dates
    assert page.locator("th[aria-sort=descending]").inner_text() == "Landed"

    page.get_by_role("button", name="Risk").press("Enter")
    assert column(1) == riskiest_first
    page.get_by_role("button", name="Risk").press("Enter")
    assert column(1) == riskiest_first[::-1]
