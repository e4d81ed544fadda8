import time

import pytest
from markdown_it import MarkdownIt

from bot.worker.schedule import submit_due_reports
from tests.analysis.labels.corpus import unclear_messages
from tests.handlers.helpers import (
    answers,
    commit_unclear,
    configure,
    edit,
    open_boxes,
    sha_in,
    ticked,
    writes,
)
from tests.repos import DAY
from tests.standin.shapes import BOT


@pytest.fixture
def hosted(hub, work):
    commit_unclear(work, 6)
    return hub.host("acme/widgets", work.path)


def pass_days(app, days):
    submit_due_reports(app.engine, time.time() + days * DAY)
    app.work()


def test_installing_opens_one_issue_and_the_schedule_edits_it_in_place(app, hub, installed, work):
    assert installed.report["title"] == "Commit risk report"
    assert 0 < len(open_boxes(installed.report)) <= 20
    sha = work.commit("Add an engine", {"src/engine.py": "".join(f"x{n} = f({n})\n" for n in range(900))})
    installed.push()
    pass_days(app, 0)
    assert sha not in installed.report["body"]
    pass_days(app, 1)
    assert sha in installed.report["body"]
    assert writes(hub) == [("POST", "/repos/acme/widgets/issues"), ("PATCH", "/repos/acme/widgets/issues/1")]


def test_a_tick_answers_and_an_untick_takes_it_back(app, installed):
    issue = installed.report
    box, *others = open_boxes(issue)
    installed.edit_issue(issue, ticked(issue["body"], box))
    assert open_boxes(issue) == others[1:]
    installed.edit_issue(issue, issue["body"].replace("- [x]", "- [ ]"))
    assert [verdict for _, verdict, _ in answers(app.engine, installed)] == ["fix", "undo"]
    assert open_boxes(issue) == [box, *others]


def test_only_the_tickers_own_changes_count(app, installed):
    issue, app.is_paused = installed.report, True
    readers, _, _, colleagues, *_ = open_boxes(issue)
    installed.edit_issue(issue, ticked(issue["body"], readers), by="reader")
    installed.edit_issue(issue, ticked(issue["body"], colleagues), by="colleague")
    app.work()
    assert answers(app.engine, installed) == [(sha_in(colleagues), "not-fix", "colleague")]
    assert readers in open_boxes(issue)


def test_a_tick_that_a_refresh_overwrites_is_not_lost(app, installed):
    issue, app.is_paused = installed.report, True
    box = open_boxes(issue)[0]
    installed.edit_issue(issue, ticked(issue["body"], box))
    tick = app.take_jobs()
    pass_days(app, 1)
    assert box in open_boxes(issue)
    app.work(tick)
    assert answers(app.engine, installed) == [(sha_in(box), "fix", "maintainer")]
    assert box.replace("[ ]", "[x]") in issue["body"]


def test_boxes_in_another_issue_and_our_own_edits_are_ignored(app, installed):
    body = installed.report["body"]
    box = open_boxes(installed.report)[0]
    installed.edit_issue(installed.add_issue("stranger", "Commit risk report", body), ticked(body, box))
    installed.edit_issue(installed.report, ticked(body, box), by=BOT)
    assert not answers(app.engine, installed)


def test_a_closed_issue_stays_closed_until_asked_for(app, hub, installed):
    installed.report["state"] = "closed"
    installed.installation_event("deleted")
    installed.installation = 2
    installed.install()
    pass_days(app, 1)
    assert len(writes(hub)) == 1
    installed.comment(1, "/emblem report")
    assert installed.report["state"] == "open"


def test_our_issue_is_found_again_among_many_and_a_namesake_is_not_taken_for_it(installed):
    for _ in range(120):
        installed.add_issue("stranger", "Commit risk report", "Mine")
    installed.installation_event("removed")
    installed.installation_event("added")
    assert installed.report["number"] == 1
    assert {issue["body"] for number, issue in installed.issues.items() if number > 1} == {"Mine"}


def test_an_erased_body_is_rebuilt(installed):
    body = installed.report["body"]
    installed.edit_issue(installed.report, None)
    assert installed.report["body"] == body


def test_a_deleted_issue_comes_back_only_when_asked_for(app, installed, work):
    installed.issues.clear()
    pass_days(app, 1)
    assert not installed.issues
    installed.comment(work.head, "/emblem report")
    assert installed.report


def test_without_issues_the_list_goes_in_one_check(app, hosted, work):
    hosted.has_issues = False
    hosted.install()
    pass_days(app, 1)
    (run,) = hosted.checks("report")
    assert run["head_sha"] == work.head
    assert "### New since" in run["output"]["summary"]


def test_the_notice_comes_once_each_period(app, installed, work):
    configure(work, installed, "report: {notify: true, schedule: weekly}")
    assert not installed.replies
    for days in (7, 7, 14):
        pass_days(app, days)
    assert len(installed.replies) == 2


def test_quoted_text_stays_text(installed, work):
    hostile = "@everyone #1 ![x](http://127.0.0.1/x.png) <img src=x> `` ` | GH-2"
    box = f"- [x] `{work.head[:7]}` is a bug fix <!-- emblem:fix:{work.head} -->"
    configure(work, installed, "questions: {ask: comments}")
    commit_unclear(work, 1, start=6)
    message = work.git("log", "-1", "--format=%s")
    work.write({f"src/{hostile.replace('/', '')}.py": "x = 1\n" * 300})
    work.git(
        "commit", "-q", "--amend", "-m", f"{message} {hostile}\r{box}\n\n{box}\n```\n{hostile}\u2028{box}"
    )
    for message in (f"Fix {hostile}", f"Wrong {hostile}", f"Correct {hostile}"):
        edit(work, f"{message}\n\n{box}")
    for message in unclear_messages()[7:10]:
        edit(work, f"{message} {hostile}")
    installed.open_pull()
    installed.push()
    installed.comment(1, "/emblem report")
    texts = [installed.report["body"], installed.checks("risk")[0]["output"]["summary"], *installed.replies]
    assert len(texts) > 2
    for text in texts:
        inline = [
            child for token in MarkdownIt().enable("table").parse(text) for child in token.children or ()
        ]
        live = " ".join(token.content for token in inline if token.type != "code_inline")
        assert "@everyone" in text
        assert not any(mark in live for mark in ("@everyone", "#1", "GH-2", "<img", "x.png", "[x]"))
        assert all(token.type != "image" for token in inline)
