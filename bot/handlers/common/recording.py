"""Stores an answer, however it was given, and learns from it."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from bot.analysis.answers.recording import carry_answer, record_answers, record_change_answer
from bot.analysis.pipeline import train
from bot.github.errors import Refused
from bot.handlers.common.asking import advance_checks
from bot.handlers.common.changes import landed_as
from bot.handlers.context import Visit, find_commit
from bot.history.change import Change
from bot.store.answers import Verdict


class Said(NamedTuple):
    verdict: Verdict
    by: str
    source: str
    at: float
    request_id: str


class WholePull(NamedTuple):
    number: int
    change: Change


Subject = str | WholePull


def record(visit: Visit, subject: Subject, said: Said) -> str:
    """Gives the SHA by which a question would know the subject."""
    project = visit.project
    if isinstance(subject, WholePull):
        record_change_answer(project, subject.change, *said)
        with suppress(Refused):
            if subject.number and (landed := landed_as(visit, subject.number)):
                carry_answer(project, subject.change, landed)
        return subject.change.head
    if subject not in project.history.position and (merged := find_commit(project.clone, f"{subject}^2")):
        # An answer about a merge is about what it brought in.
        record_change_answer(project, project.change(f"{subject}^1", merged), *said)
        return merged
    is_random = any(question.is_random for _, question in visit.posts.asking([subject]))
    record_answers(project, [subject], *said, is_random=is_random)
    return subject


def learn(visit: Visit, shas: Collection[str]) -> None:
    if shas:
        visit.refresh_report_soon()
        train(visit.project)
        advance_checks(visit, shas)
