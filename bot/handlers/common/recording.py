"""Logs an answer, however it was given, and learns from it."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from bot.analysis.answers.pulls import carry_answer, record_change_answer
from bot.analysis.answers.recording import Statement, append, new_answers
from bot.analysis.pipeline import Pipeline, retrain
from bot.analysis.snapshot import Snapshot
from bot.git import mirror
from bot.github.errors import NotInstalled, Refused
from bot.handlers.common.asking import advance_checks
from bot.handlers.common.changes import landed_as
from bot.handlers.context import JobContext
from bot.history.change import Change

WHOLE_IDS = (40, 64)


class WholePull(NamedTuple):
    number: int
    change: Change


Subject = str | WholePull


def record(context: JobContext, snapshot: Snapshot, subject: Subject, statement: Statement) -> str:
    """Gives the SHA by which a question would know the subject."""
    project = context.project
    if isinstance(subject, WholePull):
        number, change = subject
        record_change_answer(project, snapshot, change, statement, number)
        if number and (landed := _landed_as(context, number)):
            carry_answer(project, Pipeline(project).answers.get(), change, landed, number)
        return change.head
    if subject not in project.history.position and (merged := project.clone.find(f"{subject}^2")):
        # An answer about a merge is about what it brought in.
        record_change_answer(project, snapshot, project.change(f"{subject}^1", merged), statement)
        return merged
    is_random = any(question.is_random for _, question in context.posts.asking([subject]))
    answers = new_answers(project, [project.commit(subject)], statement._replace(is_random=is_random))
    append(project, answers, statement.request_id)
    return subject


def learn(context: JobContext, snapshot: Snapshot, shas: Collection[str]) -> Snapshot:
    """After answers about these commits: the new snapshot, with the checks that asked moved on."""
    if shas:
        context.refresh_report_soon()
        snapshot = retrain(context.project)
        advance_checks(context, snapshot, shas)
    return snapshot


def find_by_prefix(context: JobContext, start: str) -> str | None:
    sha = start if start in context.project.history.position else context.project.clone.find(start)
    return sha if sha and sha.startswith(start) else None  # A branch can be named like a SHA.


def find_commit(context: JobContext, start: str) -> str | None:
    """GitHub also serves a commit that no branch reaches, such as a fork's, to whoever knows its whole id."""
    if (sha := find_by_prefix(context, start)) or len(start) not in WHOLE_IDS:
        return sha
    with suppress(mirror.FetchError):
        mirror.fetch(context.project.clone.path, f"{context.api.web_url}.git", [start], context.api.token())
    return find_by_prefix(context, start)


def _landed_as(context: JobContext, number: int) -> str | None:
    try:
        return landed_as(context, number)
    except NotInstalled:
        raise
    except Refused:
        return None
