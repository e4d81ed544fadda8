"""Taking answers. The models follow by themselves, because they are stamped with the state of the log."""

import os
import time
from collections.abc import Sequence

from bot.analysis.answers.current import current_answers
from bot.analysis.answers.rewrites import is_copy, trace
from bot.errors import EmblemError
from bot.history.change import Change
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
    commits = [find_commit(project, sha) for sha in shas]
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


def change_verdict(project: Project, change: Change) -> Verdict | None:
    """A pull request is a fix if one of its commits is, and is otherwise answered once all of them are."""
    answer = _change_answer(project, change)
    return answer.verdict if answer else None


def carry_answer(project: Project, change: Change, landed_sha: str) -> None:
    """Give a merged pull request's answer to its squash, which may be too changed to recognise."""
    position = project.history.position.get(landed_sha)
    if position is None:  # A merge commit: the answered commits themselves have landed.
        return
    landed = project.history.commits[position]
    if any(is_copy(trace(project, each.commit), False, landed) for each in change.commits):
        return  # Rebased, so each commit keeps its own answer.
    answer, (standing,) = _change_answer(project, change), current_answers(project, [landed])
    if answer and not (standing and standing.at >= answer.at):
        record_answers(project, [landed_sha], answer.verdict, answer.by, CARRIED, answer.at)
    elif not answer and standing and standing.source == CARRIED:
        record_answers(project, [landed_sha], Verdict.UNDO, standing.by, CARRIED)


def record_hints(project: Project, sha: str, labels: list[str]) -> None:
    """The labels or type of the issue or pull request that a commit closes."""
    log.add_hints(project.engine, project.repository.id, sha, labels)


def local_user(project: Project) -> str:
    name = project.clone.run("config", "--default=", "user.name").decode(errors="replace").strip()
    return name or os.environ.get("USER") or "unknown"


def find_commit(project: Project, revision: str) -> Commit:
    history = project.history
    sha = revision if revision in history.position else project.clone.resolve(revision)
    if sha in history.position:
        return history.commits[history.position[sha]]
    if len(project.clone.run("rev-list", "--parents", "-1", sha, "--").split()) > 2:
        raise EmblemError(f"{sha[:7]} is a merge; answer about the commits that it brought in")
    return project.change(None, sha).commits[0].commit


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
    return Answer(commit.sha, verdict, by, source, round(moment, 6), is_random, trace(project, commit))


def _change_answer(project: Project, change: Change) -> Answer | None:
    answers = current_answers(project, [each.commit for each in change.commits])
    given = [answer for answer in answers if answer]
    fixes = [answer for answer in given if answer.verdict == Verdict.FIX]
    if not fixes and len(given) < len(answers):
        return None
    skips = [answer for answer in given if answer.verdict == Verdict.SKIP]
    return max(fixes or skips or given, key=lambda answer: answer.at, default=None)
