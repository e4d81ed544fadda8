import json
import re

import pytest

from tests.views.html.hostile import MARKUP_SUBJECTS

pytestmark = pytest.mark.browser


def column(page, number):
    return [text.strip() for text in page.locator(f"#commits td:nth-child({number})").all_inner_texts()]


def contrast(first, second):
    def luminance(colour):
        channels = [int(part) / 255 for part in re.findall(r"\d+", colour)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return sum(weight * value for weight, value in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


def test_hostile_messages_neither_run_nor_load_nor_widen_a_phone(page, hostile_report):
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(hostile_report.as_uri())
    for summary in page.locator("summary").all():
        summary.click()
    assert set(MARKUP_SUBJECTS) <= set(page.locator("#commits bdi").all_inner_texts())
    assert page.title().startswith("Commit risk")
    assert (requests, complaints) == ([hostile_report.as_uri()], [])
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_list_sorts_by_mouse_and_keyboard(page, grown, write_report, emblem):
    page.goto(write_report(grown).as_uri())
    report = json.loads(emblem("report", "--repo", grown.path, "--format", "json", "--limit", 50).stdout)
    riskiest_first = [commit["sha"][:7] for commit in report["commits"]]
    assert column(page, 2) == riskiest_first

    page.get_by_role("button", name="Type").click()
    by_type = sorted(report["commits"], key=lambda commit: commit["type"])
    assert column(page, 2) == [commit["sha"][:7] for commit in by_type] != riskiest_first
    assert page.locator("th[aria-sort=ascending]").inner_text() == "Type"

    page.get_by_role("button", name="Risk").press("Enter")
    assert column(page, 2) == riskiest_first
    page.get_by_role("button", name="Risk").press("Enter")
    assert column(page, 2) == riskiest_first[::-1]


def test_text_and_charts_are_readable_in_light_and_dark(page, grown, write_report):
    page.goto(write_report(grown).as_uri())
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        background = page.eval_on_selector("figure", "card => getComputedStyle(card).backgroundColor")
        colours = page.eval_on_selector_all(
            "p, td, li, b, svg text",
            "all => all.map(one => getComputedStyle(one)[one.tagName == 'text' ? 'fill' : 'color'])",
        )
        assert min(contrast(colour, background) for colour in set(colours)) >= 4.5
        backgrounds.add(background)
    assert len(backgrounds) == 2
