"""The report issue: someone ticks a box in it, wipes it or reopens it, or its refresh is due."""

import time

from bot.github.payloads import Payload
from bot.handlers.common.recording import AnswerDetails, find_by_prefix, learn, record
from bot.handlers.common.report import refresh, report_issue_number
from bot.handlers.context import REFRESH_DELAY, JobContext
from bot.handlers.routing import answer_time, handles, route
from bot.handlers.tasks import Refresh, Ticks
from bot.views.github.controls import REPORT_MARKER, changed_ticks


@route("issues", "edited", people_only=True)
def edited(payload: Payload) -> Ticks | Refresh | None:
    if not ((issue := payload.issue) and payload.changes and payload.changes.body):
        return None
    before, after = payload.changes.body.text or "", issue.body or ""
    if verdicts := changed_ticks(before, after):
        return Ticks(payload.sender.login, answer_time(issue.updated_at), issue.number, verdicts)
    return Refresh("change") if REPORT_MARKER in before and REPORT_MARKER not in after else None


@handles(Ticks)
def on_ticks(context: JobContext, ticks: Ticks) -> None:
    if ticks.issue != report_issue_number(context):
        return
    context.refresh_report_soon()  # This also clears ticks that did not count.
    if context.api.can_write(ticks.by) and (snapshot := context.sync()).config.enabled:
        shas = [
            record(context, sha, AnswerDetails(verdict, ticks.by, "tick", ticks.at, context.job.id))
            for sha, verdict in ticks.verdicts.items()
            if find_by_prefix(context, sha)
        ]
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
