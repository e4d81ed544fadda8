"""A button on one of our checks: an answer, or Re-run."""

from contextlib import suppress

import msgspec

from bot.analysis.answers.recording import Statement
from bot.github.errors import Refused
from bot.github.payloads import Payload
from bot.handlers.common.asking import CHECK_KEY, redraw_check
from bot.handlers.common.changes import pull_change
from bot.handlers.common.posting import post_check
from bot.handlers.common.recording import Subject, WholePull, find_commit, learn, record
from bot.handlers.common.report import refresh
from bot.handlers.common.statements import is_heard, settle
from bot.handlers.context import JobContext
from bot.handlers.routing import handles, route
from bot.handlers.tasks import CheckRisk, Job, Press, Pull, Refresh, Rerun
from bot.store.answers import Verdict
from bot.store.posts import Asked
from bot.views.github.checks import (
    LABEL_CHECK,
    REPORT_CHECK,
    RISK_CHECK,
    SETTINGS_CHECK,
    settings_check,
)
from bot.views.github.controls import read_button
from bot.views.github.label_check import label_check


@route("check_run", "requested_action", people_only=True)
def pressed(payload: Payload) -> Press | None:
    check, action = payload.check_run, payload.requested_action
    if check and action and (button := read_button(action.identifier)):
        return Press(payload.sender.login, check.id, check.head_sha, *button)
    return None


@handles(Press)
def on_press(context: JobContext, press: Press) -> None:
    if not is_heard(context, press.by):
        return
    if not (snapshot := context.sync()).config.enabled:
        settle(context)
        return
    questions = context.posts.questions(CHECK_KEY + press.check_sha)
    question = next((question for question in questions if question.sha.startswith(press.about)), None)
    subject, cause = _subject(context, press, question), press.cause and find_commit(context, press.cause)
    if subject is None or cause is None:  # Not in this mirror, or not yet.
        settle(context, is_matched=False)
        return
    job, named = (
        context.job,
        context.project.commit(cause) if cause and press.verdict != Verdict.SKIP_CAUSE else None,
    )
    sha = record(
        context,
        snapshot,
        subject,
        Statement(press.verdict, press.by, "button", job.received, job.id, cause=named),
    )
    settle(context)
    learn(context, snapshot, {sha, question.sha if question else sha})
    if question is None:  # A check older than this database: its other questions are not known.
        with suppress(Refused):
            context.api.update_check(press.check_id, label_check([], {}, {}, context.commit_url, None))


def _subject(context: JobContext, press: Press, question: Asked | None) -> Subject | None:
    whole_id = press.check_sha if press.check_sha.startswith(press.about) else press.about
    if not press.is_pull:
        return find_commit(context, question.sha if question else whole_id)
    number, base = (question.pull, question.base) if question else (0, None)
    pull = Pull(number, press.check_sha, None, base)
    change = pull_change(context, pull)
    if change is None and find_commit(context, pull.head):  # Its pull request is unknown, or has moved on.
        change = pull_change(context, pull)
    return WholePull(number, change) if change else None


@route("check_run", "rerequested")
@route("check_suite", "rerequested")
def rerequested(payload: Payload) -> Rerun | None:
    check = payload.check_run or payload.check_suite
    return Rerun(check.head_sha, check.name) if check else None


@handles(Rerun)
def on_rerun(context: JobContext, task: Rerun) -> None:
    """GitHub shows the suite as queued until one of its checks is written again."""
    newest = {post.details["name"]: post for post in context.posts.on_commit(task.sha)}
    names = [task.name] if task.name else list(newest) or [RISK_CHECK]
    if RISK_CHECK in names:
        post = newest.get(RISK_CHECK)
        pull = msgspec.convert(post.details["pull"], Pull) if post else Pull(0, task.sha, None, None)
        # A new run, because updating one would repeat its annotations.
        job = context.job
        context.follow_ups.append(Job(f"{job.id}:risk", job.origin, CheckRisk(pull, again=True)))
    if names == [RISK_CHECK]:
        return
    snapshot = context.sync()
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
