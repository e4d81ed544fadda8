"""Answers that come with no event from GitHub: from the App's own pages, or left unfinished by their job."""

import logging
from contextlib import suppress
from copy import copy

from bot.analysis.answers.recording import ImpossibleCause, Statement
from bot.github.errors import NotInstalled
from bot.handlers.common.recording import find_commit, learn, record
from bot.handlers.common.statements import is_heard, settle
from bot.handlers.context import JobContext, ScanNeeded
from bot.handlers.routing import handles, run_handler
from bot.handlers.tasks import ResolveAnswer, WebAnswer, decode_job
from bot.store import pending

log = logging.getLogger(__name__)


@handles(WebAnswer)
def on_web_answer(context: JobContext, answer: WebAnswer) -> None:
    if not is_heard(context, answer.by):
        return
    snapshot, job = context.sync(), context.job
    sha, cause = find_commit(context, answer.sha), answer.cause and find_commit(context, answer.cause)
    shas = []
    if sha and cause is not None and snapshot.config.enabled:
        named = context.project.commit(cause) if cause else None
        with suppress(ImpossibleCause):
            statement = Statement(answer.verdict, answer.by, "web", job.received, job.id, cause=named)
            shas.append(record(context, snapshot, sha, statement))
    settle(context, is_matched=None not in (sha, cause))
    learn(context, snapshot, shas)


@handles(ResolveAnswer)
def on_resolve(context: JobContext, task: ResolveAnswer) -> None:
    """Runs the stored job once more. It needs no retries of its own, since another like it follows."""
    row = pending.find(context.runtime.engine, task.id)
    if row is None or row.state == pending.Progress.CLOSED:
        return
    original = copy(context)
    try:
        original.job = decode_job(row.job)
        run_handler(original)
    except (ScanNeeded, NotInstalled):
        raise
    except Exception as error:
        log.warning("an answer is still waiting", extra={"fields": {"job": row.id, "error": str(error)}})
