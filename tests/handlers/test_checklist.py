"""The report issue as a release checklist."""

import re
import time

from tests.handlers.helpers import ticked
from tests.repos import DAY, code


def test_the_issue_reads_from_what_is_new_to_the_background(app, hub, grown):
    grown.time = int(time.time()) - 16 * DAY
    for number in range(4):
        grown.commit(
            "Fix crash in the cart",
            {"src/cart/cart.py": f"x = {number}\n", "tests/test_cart.py": f"y = {number}\n"},
        )
    released = grown.commit("Add an engine", {"src/engine/core.py": code("a")})
    grown.git("tag", "v1.0")
    unreleased = grown.commit("Add coupons (#12)", {"src/cart/cart.py": code("b")})
    grown.time = int(time.time()) - DAY - 60
    new = grown.commit("Add taxes", {"src/taxes.py": code("c")})
    hosted = hub.host("acme/widgets", grown.path)
    hosted.install()

    body = hosted.report["body"]
    landmarks = [
        "Emblem learns from this repository's past bug fixes",
        "### New since",
        new,
        "### Unreleased since `v1.0`",
        "**`src/cart/`** (usually changes with `tests/test_cart.py`)",
        unreleased,
        "### Already released",
        released,
        "### Most fixed in the last year",
        "<details><summary>How commits are picked",
        "<details><summary>Can the ranking be trusted",
    ]
    assert sorted(landmarks, key=body.index) == landmarks
    assert not re.search("(?<!`)#12|corrective|perfective", body)

    (box,) = (line for line in body.splitlines() if unreleased in line)
    hosted.edit_issue(hosted.report, ticked(body, box))
    assert unreleased not in hosted.report["body"]
    assert new in hosted.report["body"]
