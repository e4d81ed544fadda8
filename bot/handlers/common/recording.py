"""Stores an answer, however it was given, and learns from it."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from bot.analysis.answers.recording import carry_answer, record_answers, record_change_answer
from bot.analysis.pipeline import Pipeline, retrain
from bot.analysis.snapshot import Snapshot
from bot.github.errors import Refused
from bot.handlers.common.asking import advance_checks
from bot.handlers.common.changes import landed_as
from bot.handlers.context import JobContext
from bot.history.change import Change
from bot.store.answers import Verdict


class AnswerDetails(NamedTuple):
    verdict: Verdict
    by: str
    source: str
    at: float
    request_id: str


class WholePull(NamedTuple):
    number: int
    change: Change


Subject = str | WholePull


def record(context: JobContext, subject: Subject, details: AnswerDetails) -> str:
    """Gives the SHA by which a question would know the subject."""
    project = context.project
    if isinstance(subject, WholePull):
        record_change_answer(project, subject.change, *details)
        with suppress(Refused):
            if subject.number and (landed := landed_as(context, subject.number)):
                carry_answer(project, Pipeline(project).answers.get(), subject.change, landed)
        return subject.change.head
    if subject not in project.history.position and (merged := project.clone.find(f"{subject}^2")):
        # An answer about a merge is about what it brought in.
        record_change_answer(project, project.change(f"{subject}^1", merged), *details)
        return merged
    is_random = any(question.is_random for _, question in context.posts.asking([subject]))
    record_answers(project, [subject], *details, is_random=is_random)
    return subject


def learn(context: JobContext, snapshot: Snapshot, shas: Collection[str]) -> Snapshot:
    """After answers about these commits: the new snapshot, with the checks that asked moved on."""
    if shas:
        context.refresh_report_soon()
        snapshot = retrain(context.project)
        advance_checks(context, snapshot, shas)
    return snapshot


def find_by_prefix(context: JobContext, start: str) -> str | None:
    sha = context.project.clone.find(start)
    return sha if sha and sha.startswith(start) else None  # A branch can be named like a SHA.
