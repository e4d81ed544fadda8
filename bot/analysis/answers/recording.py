"""Adding to the log of answers. The next snapshot learns from them."""

import os
import time
from collections.abc import Sequence

from bot.analysis.answers.current import Answers
from bot.analysis.answers.rewrites import is_copy, trace
from bot.history.change import Change
from bot.history.history import History
from bot.history.records import Commit
from bot.project.project import Project
from bot.store import answers as log
from bot.store.answers import Answer, Verdict

CARRIED = "carried"  # The source of an answer that a pull request's squash took over.


def record_answers(
    project: Project,
    shas: Sequence[str],
    verdict: Verdict,
    by: str,
    source: str,
    at: float | None = None,
    request_id: str | None = None,
    is_random: bool = False,
) -> None:
    """About any commits in the clone, landed or not. Repeating a `request_id` changes nothing."""
    commits = [project.commit(sha) for sha in shas]
    answers = [new_answer(project, commit, verdict, by, source, at, is_random) for commit in commits]
    log.append(project.engine, project.repository.id, answers, request_id)


def record_change_answer(
    project: Project,
    change: Change,
    verdict: Verdict,
    by: str,
    source: str,
    at: float | None = None,
    request_id: str | None = None,
) -> None:
    """About each commit of a pull request, and about the one that a squash will make of them."""
    answers = [new_answer(project, each.commit, verdict, by, source, at) for each in change.commits]
    if answers and change.whole.commit.patch_id:
        answers[-1].trace.patch_ids.append(change.whole.commit.patch_id)
    log.append(project.engine, project.repository.id, answers, request_id)


def change_verdict(history: History, answers: Answers, change: Change) -> Verdict | None:
    """A pull request is a fix if one of its commits is, and is otherwise answered once all of them are."""
    answer = _change_answer(history, answers, change)
    return answer.verdict if answer else None


def carry_answer(project: Project, answers: Answers, change: Change, landed_sha: str) -> None:
    """Give a merged pull request's answer to its squash, which may be too changed to recognise."""
    position = project.history.position.get(landed_sha)
    if position is None:  # A merge commit: the answered commits themselves have landed.
        return
    landed = project.history.commits[position]
    if any(
        is_copy(trace(project.clone, project.history, each.commit), False, landed) for each in change.commits
    ):
        return  # Rebased, so each commit keeps its own answer.
    answer, current = _change_answer(project.history, answers, change), answers.landed.get(position)
    if answer and not (current and current.at >= answer.at):
        record_answers(project, [landed_sha], answer.verdict, answer.by, CARRIED, answer.at)
    elif not answer and current and current.source == CARRIED:
        record_answers(project, [landed_sha], Verdict.UNDO, current.by, CARRIED)


def record_hints(project: Project, sha: str, labels: list[str]) -> None:
    """The labels or type of the issue or pull request that a commit closes."""
    log.add_hints(project.engine, project.repository.id, sha, labels)


def local_user(project: Project) -> str:
    return project.clone.setting("user.name") or os.environ.get("USER") or "unknown"


def new_answer(
    project: Project,
    commit: Commit,
    verdict: Verdict,
    by: str,
    source: str,
    at: float | None = None,
    is_random: bool = False,
) -> Answer:
    moment = time.time() if at is None else at
    # To the microsecond, which is what an exported date holds.
    return Answer(
        commit.sha,
        verdict,
        by,
        source,
        round(moment, 6),
        is_random,
        trace(project.clone, project.history, commit),
    )


def _change_answer(history: History, known: Answers, change: Change) -> Answer | None:
    answers = known.about(history, [each.commit for each in change.commits])
    given = [answer for answer in answers if answer]
    fixes = [answer for answer in given if answer.verdict == Verdict.FIX]
    if not fixes and len(given) < len(answers):
        return None
    skips = [answer for answer in given if answer.verdict == Verdict.SKIP]
    return max(fixes or skips or given, key=lambda answer: answer.at, default=None)
