import pytest

from tests.handlers.helpers import configure

BUGGY = "def total(order):\n    return order.price\n"
FIXED = BUGGY.replace("    return", "    if order is None:\n        return 0\n    return")


@pytest.mark.parametrize("annotate", [True, False])
def test_a_pull_request_that_undoes_a_fix_is_not_green(installed, work, annotate):
    work.commit("Add totals", {"src/shop.py": BUGGY})
    fix = work.commit("Fix crash on a missing order, for @all", {"src/shop.py": FIXED})
    configure(work, installed, f"risk: {{annotations: {annotate}}}")
    work.git("checkout", "-q", "-b", "topic")
    work.commit("Tidy up", {"src/shop.py": BUGGY})
    installed.open_pull()

    (run,) = installed.checks("risk")
    output = run["output"]
    assert run["conclusion"] == "neutral" and "risk: undoes an earlier fix" in output["title"]
    assert f"/commit/{fix}) (`Fix crash on a missing order, for @all`)" in output["summary"]
    notes = [
        (note["path"], note["start_line"], note["annotation_level"]) for note in output.get("annotations", [])
    ]
    assert notes == [("src/shop.py", 1, "warning")] * annotate
