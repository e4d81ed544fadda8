"""Keeps what a person said from the moment that it arrives until it is in the log of answers."""

import time
import uuid
from collections.abc import Iterable, Iterator

import msgspec
from sqlalchemy import Engine

from bot.handlers.context import JobContext
from bot.handlers.routing import REDELIVERY_WINDOW
from bot.handlers.tasks import (
    Comment,
    Job,
    Origin,
    Press,
    ResolveAnswer,
    Ticks,
    WebAnswer,
    decode_job,
    submit,
)
from bot.store import pending
from bot.store.answers import Verdict
from bot.store.pending import Pending, Progress
from bot.store.tracked import State, Tracked, find_tracked

FIRST_WAIT = 10  # Seconds. Each later wait is half of the answer's age.
ANSWER_WORDS = frozenset(Verdict)


def keep_answers(engine: Engine, jobs: Iterable[Job]) -> None:
    for job in jobs:
        if any(_said(job)):
            text, due = msgspec.json.encode(job).decode(), job.received + FIRST_WAIT
            pending.put(
                engine, Pending(job.id, job.origin.github_id, text, Progress.RECEIVED, job.received, due)
            )


def submit_answer(
    engine: Engine, tracked: Tracked, by: str, sha: str, verdict: Verdict, cause: str = ""
) -> None:
    """For a web request: it touches neither git nor GitHub. The worker checks write access, and learns."""
    job = Job(f"web:{uuid.uuid4()}", Origin.known(tracked), WebAnswer(by, sha, verdict, cause))
    keep_answers(engine, [job])
    submit(engine, [job])


def is_heard(context: JobContext, by: str) -> bool:
    """Whether the job's author may write. A yes is stored, so it holds however late the rest succeeds."""
    engine, job = context.runtime.engine, context.job
    if not pending.find(engine, job.id):  # It is a replay, or was queued before an upgrade.
        keep_answers(engine, [job])
    row = pending.find(engine, job.id)
    if row and not row.job:  # `emblem forget` has deleted it.
        return False
    if row and row.state in (Progress.ALLOWED, Progress.UNMATCHED):
        return True
    is_allowed = context.api.can_write(by)
    if row and row.state == Progress.RECEIVED:
        if not is_allowed:
            context.api.describe()  # Raises if that 404 was about the repository, not the person.
        pending.update(engine, job.id, state=Progress.ALLOWED if is_allowed else Progress.CLOSED)
    return is_allowed


def settle(context: JobContext, is_matched: bool = True) -> bool:
    """Close the job's answer, or leave it waiting for its commit. False if it was already waiting."""
    row = pending.find(context.runtime.engine, context.job.id)
    if row and row.state != Progress.CLOSED:
        pending.update(
            context.runtime.engine, row.id, state=Progress.CLOSED if is_matched else Progress.UNMATCHED
        )
    return is_matched or not row or row.state != Progress.UNMATCHED


def resubmit_answers(engine: Engine, now: float) -> None:
    """Whatever became of their jobs. Where the App is stopped, they stay due until it returns."""
    for row in pending.due_by(engine, now):
        tracked = find_tracked(engine, row.github_id)
        if tracked and tracked.state == State.ACTIVE:
            submit(engine, [Job(f"{row.id}:again:{row.due}", Origin.known(tracked), ResolveAnswer(row.id))])
            pending.update(engine, row.id, due=now + max(FIRST_WAIT, (now - row.received) / 2))


def renew_answers(engine: Engine) -> None:
    """At start and now and then, since an upgrade or a repair may be what an answer waits for."""
    pending.make_all_due(engine, time.time())
    pending.prune(engine, time.time() - REDELIVERY_WINDOW - 86_400)


def waiting_answers(engine: Engine, github_id: int) -> Iterator[tuple[str, str, str, float]]:
    """Those from people with write access that are not logged yet: the subject, verdict, author and time."""
    for row in pending.still_open(engine, github_id):
        if row.state == Progress.ALLOWED:
            yield from _said(decode_job(row.job))


def _said(job: Job) -> Iterator[tuple[str, str, str, float]]:
    match task := job.task:
        case Comment():
            here = task.thread.sha or f"#{task.thread.number}"
            for command in task.commands:
                for subject in (command.shas or [here]) if command.word in ANSWER_WORDS else ():
                    yield subject, command.word, task.by, task.at
        case Ticks():
            for sha, verdict in (*task.verdicts.items(), *task.marks.items()):
                yield sha, verdict, task.by, task.at
        case Press():
            yield task.check_sha if task.is_pull else task.about, task.verdict, task.by, job.received
        case WebAnswer():
            yield task.sha, task.verdict, task.by, job.received
