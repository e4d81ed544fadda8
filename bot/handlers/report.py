"""Opens the one issue, and keeps it up to date in place."""

import time

from bot.analysis.pipeline import train
from bot.analysis.report import Report, build_report
from bot.github.errors import Refused
from bot.github.payloads import Thread
from bot.handlers.common.asking import as_asked, given_verdicts
from bot.handlers.common.posting import REPORT_KEY, is_posted, post_check, post_comment, post_once
from bot.handlers.context import REFRESH_DELAY, Visit
from bot.handlers.tasks import Install, Refresh, Update
from bot.history.kamei import DAY
from bot.store.posts import Asked
from bot.views.github.checks import REPORT_CHECK, check
from bot.views.github.posts import REPORT_TITLE, mistake_note, period_notice, report_issue
from bot.views.report import report_markdown

GONE = (404, 410)  # Issues are turned off, or ours was deleted or moved.


def on_change(visit: Visit, _: Install | Update) -> None:
    refresh(visit, Refresh("change"))


def on_refresh(visit: Visit, task: Refresh) -> None:
    """In a backlog, one refresh stands for all that were asked for before it."""
    started = time.time()
    if task.reason != "change" or (visit.tracked.refreshed_at or 0) < visit.job.received + REFRESH_DELAY:
        refresh(visit, task)
        visit.remember(refreshed_at=started)


def report_issue_number(visit: Visit) -> int | None:
    """Ours may be older than this database, or its reply may have been lost, so GitHub is asked too."""
    post = visit.posts.get(REPORT_KEY)
    if post and post.github_id:
        return post.github_id
    number = visit.api.find_issue(REPORT_TITLE)
    if number and post is None:
        visit.posts.begin(REPORT_KEY, "", {})
    if number:
        visit.posts.update(REPORT_KEY, github_id=number)
    return number


def refresh(visit: Visit, task: Refresh) -> None:
    config = visit.config
    if visit.tracked.pushed_tip is None:
        visit.remember(pushed_tip=visit.project.history.tip)
    if not config.enabled:
        return
    train(visit.project)
    if not config.report.enabled:
        return
    try:
        _write_issue(visit, task)
    except Refused as error:
        if error.status not in GONE:
            raise
        if task.reason == "command" and is_posted(visit, REPORT_KEY):
            visit.posts.delete(REPORT_KEY)
            refresh(visit, task)
        else:
            _write_check(visit)


def _write_issue(visit: Visit, task: Refresh) -> None:
    number = report_issue_number(visit)
    issue = visit.api.issue(number) if number else {}
    is_closed = issue.get("state") == "closed"
    if is_closed and task.reason != "command":
        return
    report = _build(visit)
    questions = _questions(visit, report, task)
    body = report_issue(report, questions, given_verdicts(visit, questions), visit.commit_url, visit.mistake)
    if number is None:
        post_once(visit, REPORT_KEY, lambda: visit.api.create_issue(REPORT_TITLE, body), lambda _: None)
        return
    if is_closed:
        visit.api.update_issue(number, body=body, state="open")
    elif body != issue.get("body") or task.reason == "command":
        visit.api.update_issue(number, body=body)
    if task.reason == "schedule" and visit.config.report.notify:
        post_comment(visit, visit.job.id, Thread(number), period_notice(report))


def _write_check(visit: Visit) -> None:
    tip = visit.project.history.tip
    key, summary = f"report-check:{tip}", report_markdown(_build(visit), visit.commit_url)
    content = check("neutral", REPORT_TITLE, mistake_note(visit.mistake), summary)
    is_new = not is_posted(visit, key)
    check_id = post_check(visit, key, REPORT_CHECK, tip, content)
    if not is_new:
        visit.api.update_check(check_id, content)


def _build(visit: Visit) -> Report:
    config = visit.config
    count = 0 if config.questions.ask == "never" else config.report.questions
    window = config.report.window_days * DAY
    return build_report(
        visit.project, window, config.report.length, count, lambda c: not config.ignore.has_commit(c)
    )


def _questions(visit: Visit, report: Report, task: Refresh) -> list[Asked]:
    """The list holds still while someone works down it, and is replaced when finished or on schedule."""
    shown = visit.posts.questions(REPORT_KEY)
    given = given_verdicts(visit, shown)
    still_open = [question for question in shown if question.sha not in given]
    is_current = all(question.sha in visit.project.history.position for question in shown)
    if task.reason == "change" and still_open and is_current and len(still_open) <= len(report.questions):
        return shown
    questions = list(map(as_asked, report.questions))
    visit.posts.set_questions(REPORT_KEY, questions)
    return questions
