"""Opens the one issue, and keeps it up to date in place."""

from datetime import UTC, datetime

from croniter import croniter

from bot.analysis.report.checklist import Checklist, build_checklist
from bot.analysis.report.report import Report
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
from bot.store.posts import Asked
from bot.views.github.checks import REPORT_CHECK, check
from bot.views.github.report import REPORT_TITLE, checklist_markdown, period_notice, report_issue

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
    checklist = _checklist(context, snapshot)
    context.store_summary(checklist.report)
    stop_automatic_suites(context)
    if not (config.enabled and config.report.enabled):
        return
    try:
        _write_issue(context, checklist, task)
    except Refused as error:
        if error.status not in GONE:
            raise
        if task.reason == "command" and is_posted(context, REPORT_KEY):
            context.posts.delete(REPORT_KEY)
            refresh(context, snapshot, task)
        else:
            _write_check(context, checklist)


def _write_issue(context: JobContext, checklist: Checklist, task: Refresh) -> None:
    snapshot, number = checklist.report.snapshot, report_issue_number(context)
    issue = context.api.issue(number) if number else {}
    is_closed = issue.get("state") == "closed"
    if is_closed and task.reason != "command":
        return
    questions = _questions(context, snapshot, checklist.report, task)
    body = report_issue(
        checklist,
        questions,
        given_verdicts(context, snapshot, questions),
        context.commit_url,
        context.page_url(),
    )
    if number is None:
        post_once(context, REPORT_KEY, lambda: context.api.create_issue(REPORT_TITLE, body), lambda _: None)
        return
    if is_closed:
        context.api.update_issue(number, body=body, state="open")
    elif body != issue.get("body") or task.reason == "command":
        context.api.update_issue(number, body=body)
    if task.reason == "schedule" and snapshot.config.report.notify:
        post_comment(context, context.job.id, Thread(number), period_notice(checklist))


def _write_check(context: JobContext, checklist: Checklist) -> None:
    tip = checklist.report.snapshot.history.tip
    key, summary = f"report-check:{tip}", checklist_markdown(checklist, context.commit_url)
    content = check("neutral", REPORT_TITLE, summary)
    is_new = not is_posted(context, key)
    check_id = post_check(context, key, REPORT_CHECK, tip, content)
    if not is_new:
        context.api.update_check(check_id, content)


def _checklist(context: JobContext, snapshot: Snapshot) -> Checklist:
    """What is new is what landed in the last whole period of the schedule, and since."""
    periods = croniter(snapshot.config.report.cron, datetime.now(UTC))
    periods.get_prev()
    return build_checklist(context.project, snapshot, periods.get_prev(float))


def _questions(context: JobContext, snapshot: Snapshot, report: Report, task: Refresh) -> list[Asked]:
    """The list holds still while someone works down it, and is replaced when finished or on schedule."""
    shown = context.posts.questions(REPORT_KEY)
    given = given_verdicts(context, snapshot, shown)
    still_open = [question for question in shown if question.sha not in given]
    is_current = all(question.sha in snapshot.history.position for question in shown)
    if (
        task.reason == "change"
        and still_open
        and is_current
        and len(still_open) <= snapshot.config.issue_questions
    ):
        return shown
    questions = list(map(as_asked, report.questions))
    context.posts.set_questions(REPORT_KEY, questions)
    return questions
