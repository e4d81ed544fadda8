"""A button on one of our checks: an answer, or Re-run."""

from contextlib import suppress

import msgspec

from bot.github.errors import Refused
from bot.github.payloads import Payload
from bot.handlers.common.asking import CHECK_KEY, redraw_check
from bot.handlers.common.changes import pull_change
from bot.handlers.common.posting import post_check
from bot.handlers.common.recording import AnswerDetails, Subject, WholePull, find_by_prefix, learn, record
from bot.handlers.common.report import refresh
from bot.handlers.context import JobContext
from bot.handlers.routing import handles, route
from bot.handlers.tasks import CheckRisk, Job, Press, Pull, Refresh, Rerun
from bot.views.github.checks import (
    LABEL_CHECK,
    REPORT_CHECK,
    RISK_CHECK,
    SETTINGS_CHECK,
    label_check,
    settings_check,
)
from bot.views.github.controls import read_button


@route("check_run", "requested_action", people_only=True)
def pressed(payload: Payload) -> Press | None:
    check, action = payload.check_run, payload.requested_action
    if check and action and (button := read_button(action.identifier)):
        return Press(payload.sender.login, check.id, check.head_sha, *button)
    return None


@handles(Press)
def on_press(context: JobContext, press: Press) -> None:
    if not (context.api.can_write(press.by) and (snapshot := context.sync()).config.enabled):
        return
    questions = context.posts.questions(CHECK_KEY + press.check_sha)
    question = next((question for question in questions if question.sha.startswith(press.about)), None)
    subject: Subject | None
    if press.is_pull:
        number, base = (question.pull, question.base) if question else (0, None)
        change = pull_change(context, Pull(number, press.check_sha, None, base))
        subject = WholePull(number, change) if change else None
    else:
        subject = find_by_prefix(context, press.about)
    if subject is None:  # Rewritten away, and gone from this mirror.
        return
    details = AnswerDetails(press.verdict, press.by, "button", context.job.received, context.job.id)
    learn(context, snapshot, [record(context, subject, details)])
    if question is None:  # A check older than this database: its other questions are not known.
        with suppress(Refused):
            context.api.update_check(press.check_id, label_check([], {}, context.commit_url, None))


@route("check_run", "rerequested")
@route("check_suite", "rerequested")
def rerequested(payload: Payload) -> Rerun | None:
    check = payload.check_run or payload.check_suite
    return Rerun(check.head_sha, check.name) if check else None


@handles(Rerun)
def on_rerun(context: JobContext, task: Rerun) -> None:
    """GitHub shows the suite as queued until one of its checks is written again."""
    snapshot = context.sync()
    newest = {post.details["name"]: post for post in context.posts.on_commit(task.sha)}
    names = [task.name] if task.name else list(newest) or [RISK_CHECK]
    if RISK_CHECK in names:
        post = newest.get(RISK_CHECK)
        pull = msgspec.convert(post.details["pull"], Pull) if post else Pull(0, task.sha, None, None)
        # A new run, because updating one would repeat its annotations.
        job = context.job
        context.follow_ups.append(Job(f"{job.id}:risk", job.origin, CheckRisk(pull, again=True)))
    if LABEL_CHECK in names and LABEL_CHECK in newest:
        redraw_check(context, snapshot, newest[LABEL_CHECK].key)
    if SETTINGS_CHECK in names:
        post_check(
            context,
            f"settings:{context.job.id}",
            SETTINGS_CHECK,
            task.sha,
            settings_check(snapshot.config_error),
        )
    if REPORT_CHECK in names:
        refresh(context, snapshot, Refresh("change"))
