"""Adding to the log of answers. The next snapshot learns from them."""

import os
import time
from collections.abc import Sequence
from typing import NamedTuple

from bot.analysis.answers.rewrites import trace
from bot.errors import EmblemError
from bot.history.records import Commit
from bot.project.project import Project
from bot.store import answers as log
from bot.store.answers import Answer, Verdict
from bot.store.repositories import CLONE, add_roots


class Statement(NamedTuple):
    """What someone said, apart from the commits that it is about."""

    verdict: Verdict
    by: str
    source: str
    at: float | None = None  # None for now.
    request_id: str | None = None  # Repeating one changes nothing.
    is_random: bool = False
    cause: Commit | None = None


def record_answers(
    project: Project,
    shas: Sequence[str],
    verdict: Verdict,
    by: str,
    source: str,
    at: float | None = None,
    request_id: str | None = None,
    is_random: bool = False,
    cause: Commit | None = None,
) -> None:
    """About any commits in the clone, landed or not."""
    statement = Statement(verdict, by, source, at, request_id, is_random, cause)
    append(project, new_answers(project, [project.commit(sha) for sha in shas], statement), request_id)


def new_answers(project: Project, commits: Sequence[Commit], statement: Statement) -> list[Answer]:
    clone, history, cause = project.clone, project.history, statement.cause
    if cause and statement.verdict == Verdict.CAUSE:
        for commit in commits:
            check_order(project, commit, cause)
    # To the microsecond, which is what an exported date holds.
    at = round(time.time() if statement.at is None else statement.at, 6)
    said = statement.verdict, statement.by, statement.source, at, statement.is_random
    named = (cause.sha, trace(clone, history, cause)) if cause else (None, None)
    return [Answer(commit.sha, *said, trace(clone, history, commit), None, *named) for commit in commits]


def append(project: Project, answers: Sequence[Answer], request_id: str | None = None) -> None:
    if answers and project.repository.key.startswith(CLONE) and not project.history.is_shallow:
        add_roots(project.engine, project.repository.id, [project.history.steps[0].sha])
    log.append(project.engine, project.repository.id, answers, request_id)


class ImpossibleCause(EmblemError):
    pass


def check_order(project: Project, fix: Commit, cause: Commit) -> None:
    position = project.history.position
    if fix.sha == cause.sha:
        raise ImpossibleCause(f"{fix.sha[:7]} cannot be its own cause")
    if position.get(cause.sha, -1) > position.get(fix.sha, len(position)):
        raise ImpossibleCause(f"{cause.sha[:7]} landed after {fix.sha[:7]}, so it cannot be the cause")


def record_hints(project: Project, sha: str, labels: list[str]) -> None:
    """The labels or type of the issue or pull request that a commit closes."""
    log.add_hints(project.engine, project.repository.id, sha, labels)


def local_user(project: Project) -> str:
    return project.clone.setting("user.name") or os.environ.get("USER") or "unknown"
