"""The report issue: someone ticks a box in it, wipes it or reopens it, or its refresh is due."""

import time

from bot.analysis.answers.recording import Statement
from bot.github.payloads import Payload
from bot.handlers.common.recording import find_commit, learn, record
from bot.handlers.common.report import refresh, report_issue_number
from bot.handlers.common.statements import is_heard, settle
from bot.handlers.context import REFRESH_DELAY, JobContext
from bot.handlers.routing import answer_time, handles, route
from bot.handlers.tasks import Refresh, Ticks
from bot.views.github.controls import REPORT_MARKER, changed_marks, changed_ticks


@route("issues", "edited", people_only=True)
def edited(payload: Payload) -> Ticks | Refresh | None:
    if not ((issue := payload.issue) and payload.changes and payload.changes.body):
        return None
    before, after = payload.changes.body.text or "", issue.body or ""
    verdicts, marks = changed_ticks(before, after), changed_marks(before, after)
    if verdicts or marks:
        return Ticks(payload.sender.login, answer_time(issue.updated_at), issue.number, verdicts, marks)
    return Refresh("change") if REPORT_MARKER in before and REPORT_MARKER not in after else None


@handles(Ticks)
def on_ticks(context: JobContext, ticks: Ticks) -> None:
    if ticks.issue != report_issue_number(context):
        settle(context)
        return
    context.refresh_report_soon()  # This also clears ticks that did not count.
    if not is_heard(context, ticks.by):
        return
    snapshot, shas, is_matched = context.sync(), [], True
    for boxes, request_id in ((ticks.verdicts, context.job.id), (ticks.marks, f"{context.job.id}:marks")):
        for sha, verdict in boxes.items() if snapshot.config.enabled else ():
            if find_commit(context, sha):
                shas.append(
                    record(context, snapshot, sha, Statement(verdict, ticks.by, "tick", ticks.at, request_id))
                )
            else:
                is_matched = False
    settle(context, is_matched)
    learn(context, snapshot, shas)


@route("issues", "reopened", people_only=True)
def reopened(payload: Payload) -> Refresh | None:
    return Refresh("change") if payload.issue and REPORT_MARKER in (payload.issue.body or "") else None


@handles(Refresh)
def on_refresh(context: JobContext, task: Refresh) -> None:
    """In a backlog, one refresh stands for all that were asked for before it."""
    started = time.time()
    if task.reason != "change" or (context.tracked.refreshed_at or 0) < context.job.received + REFRESH_DELAY:
        refresh(context, context.sync(), task)
        context.update_tracked(refreshed_at=started)
