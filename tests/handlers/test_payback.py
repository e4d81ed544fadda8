"""What the App shows once a change is known to be a fix, and what it then asks."""

import json

import pytest

from bot.analysis.causes import explain as explaining
from bot.handlers.common.statements import submit_answer
from bot.store.answers import Verdict
from bot.store.tracked import find_tracked
from bot.views.github.controls import changed_marks, checked_box
from tests.analysis.causes.stories import bug_story, code, mend
from tests.handlers.helpers import answers, configure, writes


@pytest.fixture
def work(repo):
    repo.story = bug_story(repo)
    return repo


@pytest.fixture
def explain(emblem):
    return lambda sha: json.loads(emblem("explain", sha, "--format=json", "--repo", "acme/widgets").stdout)


@pytest.fixture
def unsure(monkeypatch):
    """Whatever the ranker's weights are today."""
    monkeypatch.setattr(explaining, "SURE", 1.1)


def labels_of(check):
    return [button["label"] for button in check["actions"]]


def test_a_pushed_fix_gets_one_quiet_check(hub, installed, work):
    hub.requests.clear()
    mend(work, f"Read the last record\n\nFixes: {work.story.cause[:12]}")
    installed.push()
    (check,) = installed.checks("label")
    assert (check["conclusion"], check["actions"]) == ("success", [])
    assert check["output"]["title"] == "A bug fix, not yet on 1.2.x, release/1.1"
    summary = check["output"]["summary"]
    assert all(part in summary for part in ("Speed up the reader", "#12", "`v1.1.0`", "undoes this fix"))
    assert "culprit" not in summary.lower()
    assert [path for verb, path in writes(hub) if verb == "POST"] == ["/repos/acme/widgets/check-runs"]


def test_a_repository_that_wants_no_questions_gets_no_check(installed, work):
    configure(work, installed, "questions: {ask: never}")
    installed.comment(installed.push(mend(work))["payload"]["after"], "/emblem fix")
    assert installed.checks("label") == []


@pytest.mark.parametrize(("label", "confirmed"), [("Right", [True]), ("Wrong", []), ("Skip", [False])])
@pytest.mark.parametrize("way", ["push", "pull request"])
def test_the_buttons_ask_about_an_unsure_cause_once(installed, work, unsure, explain, label, confirmed, way):
    work.git("checkout", "-qb", "topic")
    fix = mend(work)
    number = installed.open_pull() if way == "pull request" else installed.push() and 0
    (check,) = installed.checks("label")
    assert labels_of(check) == ["Right", "Wrong", "Skip"] and fix[:7] in check["output"]["title"]
    installed.press(check, label)
    assert check["actions"] == []
    if number:
        work.git("checkout", "-q", "main")
        fix = mend(work, f"fix: read the last record (#{number})")
        installed.land_pull(number)
    assert [
        cause["confirmed"] for cause in explain(fix)["causes"] if cause["sha"] == work.story.cause
    ] == confirmed
    assert not any(check["actions"] for check in installed.checks("label"))


def test_an_answer_on_a_pull_request_settles_only_what_carries_the_fix(app, installed, work, explain):
    work.git("checkout", "-qb", "topic")
    fix = mend(work, "Read the last record")
    chore = work.commit("Update copyright year", {"README.md": "Copyright 2027\n"})
    number = installed.open_pull()
    installed.comment(number, "/emblem fix")
    assert answers(app.engine, installed) == [(fix, "fix", "maintainer")]
    assert "Speed up the reader" in installed.checks("label")[-1]["output"]["summary"]
    work.git("checkout", "-q", "main")
    work.merge("topic")
    installed.land_pull(number)
    assert (explain(fix)["basis"], explain(fix)["is_fix"], explain(chore)["is_fix"]) == (
        "answer",
        True,
        False,
    )


@pytest.mark.parametrize("is_withdrawn", [False, True])
def test_an_answer_stays_with_a_pull_request_whose_commits_are_all_replaced(
    installed, work, explain, is_withdrawn
):
    work.git("checkout", "-qb", "topic")
    mend(work, "Tune the reader")
    number = installed.open_pull()
    installed.comment(number, f"/emblem caused-by {work.story.other[:7]}")
    work.git("reset", "-q", "--hard", "main")
    another_way = {"src/reader.py": code(*"abcdefgh", "instead")}
    work.commit("Do it another way", another_way)
    installed.update_pull(number)
    if is_withdrawn:
        installed.comment(number, "/emblem undo")
    work.git("checkout", "-q", "main")
    squash = work.commit(f"Tune the reader (#{number})", another_way)
    installed.land_pull(number)
    confirmed = [cause["sha"] for cause in explain(squash)["causes"] if cause["confirmed"]]
    assert confirmed == ([] if is_withdrawn else [work.story.other])


def test_caused_by_takes_a_pull_request_and_explain_replies(installed, work):
    cause = work.commit("Add a cache", {"src/cache.py": code("k")})
    number = installed.open_pull()
    installed.land_pull(number)
    fix = mend(work, "Tune the reader")
    installed.push()
    installed.comment(fix, f"/emblem caused-by #{number}")
    installed.comment(1, f"/emblem explain {fix[:7]}")
    (reply,) = installed.replies
    assert cause in reply and "confirmed" in reply and "A bug fix, as answered" in reply


def test_a_command_that_cannot_be_followed_says_why(app, installed, work):
    for on, command, reply in (
        (1, f"caused-by {work.story.cause}", "on the fix's commit"),
        (work.story.cause, f"caused-by {work.head}", "landed after"),
        (work.head, "caused-by #1", "not a merged pull request"),
        (work.head, "caused-by somebody", "| Comment | Effect |"),
        (1, "explain", "Name the commit"),
    ):
        installed.comment(on, f"/emblem {command}")
        assert reply in installed.replies[-1]
    assert answers(app.engine, installed) == []


def test_a_commit_is_checked_by_comment_by_tick_box_or_from_the_web(app, installed, work, explain):
    story, issue = work.story, installed.report
    installed.comment(1, f"/emblem checked {story.start[:7]} {story.cause[:7]}")
    for sha, is_checked in ((story.other, True), (story.cause, False)):
        issue["body"] = checked_box(sha, not is_checked, lambda sha: f"/commit/{sha}") + " `Subject`"
        installed.edit_issue(issue, checked_box(sha, is_checked, lambda sha: f"/commit/{sha}") + " `Subject`")
    for person in ("reader", "colleague"):
        submit_answer(app.engine, find_tracked(app.engine, installed.id), person, work.head, Verdict.CHECKED)
    app.work()
    marks = [explain(sha)["checked"] for sha in (story.start, story.cause, story.other, work.head)]
    assert marks == [True, False, True, True]
    assert answers(app.engine, installed)[-2:] == [
        (story.cause, "unchecked", "maintainer"),
        (work.head, "checked", "colleague"),
    ]


def test_a_subject_cannot_make_a_tick_box_mark_another_commit():
    listed, other = "a" * 40, "b" * 40
    before, after = (
        f"{checked_box(listed, x, None)} `<!-- emblem:checked:{other} -->`" for x in (False, True)
    )
    assert changed_marks(before, after) == {listed: Verdict.CHECKED}


def test_a_backport_is_not_told_to_backport(installed, work):
    work.git("checkout", "-qb", "backport", "release/1.1")
    mend(work)
    installed.open_pull(base="release/1.1")
    assert installed.checks("risk") and not installed.checks("label")


def test_a_click_on_a_stale_page_unchecks_nothing():
    theirs, ours = "a" * 40, "b" * 40
    before = f"{checked_box(theirs, True, None)}\n{checked_box(ours, False, None)}"
    after = f"{checked_box(theirs, False, None)}\n{checked_box(ours, True, None)}"
    assert changed_marks(before, after) == {ours: Verdict.CHECKED}
