"""SZZ for chosen fixes, by commit id."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from bot.analysis.suspects.fix_lists import FIX_KEY
from bot.errors import EmblemError
from bot.history.change import Change
from bot.history.history import History
from bot.history.records import Evidence, Link
from bot.history.szz.clues import Clues
from bot.history.szz.links import link_commits
from bot.project.project import Project


class Suspect(NamedTuple):
    fix_sha: str
    introducer_sha: str
    evidence: Evidence
    confidence: float


def resolve_fixes(project: Project, entries: list[dict[str, Any]]) -> list[tuple[str, dict[str, Any]]]:
    """Each entry with its full commit id. A file for several repositories keeps the entries of this one."""

    def resolve(entry: dict[str, Any]) -> str | None:
        sha = entry[FIX_KEY].lower()
        return sha if sha in project.history.position else project.clone.find(sha)

    resolved = [(resolve(entry), entry) for entry in entries]
    names = {str(entry.get("repo_name")) for sha, entry in resolved if sha}
    for sha, entry in resolved:
        if sha is None and (not names or str(entry.get("repo_name")) in names):
            raise EmblemError(
                f"unknown revision: {entry[FIX_KEY]} is not a commit of {project.repository.name}"
            )
    return [(sha, entry) for sha, entry in resolved if sha]


class Tracer:
    def __init__(self, project: Project, is_basic: bool, use_stated: bool) -> None:
        self._project, self._history = project, project.history
        self._is_basic, self._use_stated = is_basic, use_stated
        self._load_clues = cache(project.clues)

    def trace(self, shas: Sequence[str]) -> Iterator[Suspect]:
        for sha in dict.fromkeys(shas):
            if self._is_basic:
                blamed = [self._history.steps[step] for step in self._blamed(sha)]
                yield from (
                    Suspect(sha, step.sha, Evidence.CHANGED_LINES, 1 / len(blamed)) for step in blamed
                )
            else:
                for link in self._links(sha):
                    yield Suspect(
                        sha, self._history.commits[link.introducer].sha, link.evidence, link.confidence
                    )

    def _blamed(self, sha: str) -> list[int]:
        position = self._history.position.get(sha)
        clues = self._project.change(None, sha).clues if position is None else self._load_clues()[position]
        return [step for step in clues.blamed if step < len(self._history.steps)]

    def _links(self, sha: str) -> list[Link]:
        if (position := self._history.position.get(sha)) is not None:
            suspected, stated = (
                self._history.findings[position].suspected,
                self._history.findings[position].stated,
            )
        else:  # A merge, or a commit on another branch.
            suspected, stated = _pending_links(
                self._history, self._load_clues(), self._project.change(None, sha)
            )
        return stated if stated and self._use_stated else suspected


def change_links(project: Project, change: Change) -> list[Link]:
    """What a change that has not landed states as its cause, or else what SZZ suspects, best first."""
    suspected, stated = _pending_links(project.history, project.clues(), change)
    return stated or suspected


def _pending_links(history: History, clues: Sequence[Clues], change: Change) -> tuple[list[Link], list[Link]]:
    known = change.whole.known
    commits = [*history.commits[:known], change.whole.commit]
    return link_commits(history.steps, commits, [*clues[:known], change.clues], known)[0]
