"""Opens the one issue, and keeps it up to date in place."""

from bot.analysis.report import Report, build_report
from bot.analysis.snapshot import Snapshot
from bot.github.errors import Refused
from bot.github.payloads import Thread
from bot.handlers.common.asking import as_asked, given_verdicts
from bot.handlers.common.posting import (
    REPORT_KEY,
    is_posted,
    post_check,
    post_comment,
    post_once,
    stop_automatic_suites,
)
from bot.handlers.context import JobContext
from bot.handlers.tasks import Refresh
from bot.history.order import DAY
from bot.store.posts import Asked
from bot.views.github.checks import REPORT_CHECK, check
from bot.views.github.posts import REPORT_TITLE, config_error_note, period_notice, report_issue
from bot.views.report import report_markdown

GONE = (404, 410)  # Issues are turned off, or ours was deleted or moved.


def report_issue_number(context: JobContext) -> int | None:
    """Ours may be older than this database, or its reply may have been lost, so GitHub is asked too."""
    post = context.posts.get(REPORT_KEY)
    if post and post.github_id:
        return post.github_id
    number = context.api.find_issue(REPORT_TITLE)
    if number and post is None:
        context.posts.begin(REPORT_KEY, "", {})
    if number:
        context.posts.update(REPORT_KEY, github_id=number)
    return number


def refresh(context: JobContext, snapshot: Snapshot, task: Refresh) -> None:
    config = snapshot.config
    if context.tracked.pushed_tip is None:
        context.update_tracked(pushed_tip=snapshot.history.tip)
    stop_automatic_suites(context)
    if not (config.enabled and config.report.enabled):
        return
    try:
        _write_issue(context, snapshot, task)
    except Refused as error:
        if error.status not in GONE:
            raise
        if task.reason == "command" and is_posted(context, REPORT_KEY):
            context.posts.delete(REPORT_KEY)
            refresh(context, snapshot, task)
        else:
            _write_check(context, snapshot)


def _write_issue(context: JobContext, snapshot: Snapshot, task: Refresh) -> None:
    number = report_issue_number(context)
    issue = context.api.issue(number) if number else {}
    is_closed = issue.get("state") == "closed"
    if is_closed and task.reason != "command":
        return
    report = _build(snapshot)
    questions = _questions(context, snapshot, report, task)
    body = report_issue(
        report,
        questions,
        given_verdicts(context, snapshot, questions),
        context.commit_url,
        snapshot.config_error,
    )
    if number is None:
        post_once(context, REPORT_KEY, lambda: context.api.create_issue(REPORT_TITLE, body), lambda _: None)
        return
    if is_closed:
        context.api.update_issue(number, body=body, state="open")
    elif body != issue.get("body") or task.reason == "command":
        context.api.update_issue(number, body=body)
    if task.reason == "schedule" and snapshot.config.report.notify:
        post_comment(context, context.job.id, Thread(number), period_notice(report))


def _write_check(context: JobContext, snapshot: Snapshot) -> None:
    tip = snapshot.history.tip
    key, summary = f"report-check:{tip}", report_markdown(_build(snapshot), context.commit_url)
    content = check("neutral", REPORT_TITLE, config_error_note(snapshot.config_error), summary)
    is_new = not is_posted(context, key)
    check_id = post_check(context, key, REPORT_CHECK, tip, content)
    if not is_new:
        context.api.update_check(check_id, content)


def _build(snapshot: Snapshot) -> Report:
    config = snapshot.config
    count = 0 if config.questions.ask == "never" else config.report.questions
    window = config.report.window_days * DAY
    return build_report(snapshot, window, config.report.length, count)


def _questions(context: JobContext, snapshot: Snapshot, report: Report, task: Refresh) -> list[Asked]:
    """The list holds still while someone works down it, and is replaced when finished or on schedule."""
    shown = context.posts.questions(REPORT_KEY)
    given = given_verdicts(context, snapshot, shown)
    still_open = [question for question in shown if question.sha not in given]
    is_current = all(question.sha in snapshot.history.position for question in shown)
    if task.reason == "change" and still_open and is_current and len(still_open) <= len(report.questions):
        return shown
    questions = list(map(as_asked, report.questions))
    context.posts.set_questions(REPORT_KEY, questions)
    return questions
