"""Commits as the fix model reads them. Each landed commit is read once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bot.history.records import Commit, FileKind
from bot.project.project import Project
from bot.store.answers import read_hints
from models.fixes.prior import shipped_prior
from models.fixes.sparse import Rows
from models.fixes.terms import Diff, Example, hint_terms

_KIND_NAMES = {kind: kind.name.lower() for kind in FileKind}


@dataclass(frozen=True)
class _Encoded:
    lineage: str
    shas: np.ndarray
    rows: Rows


def history_rows(project: Project) -> Rows:
    """From each commit alone."""
    history = project.history

    def extend(previous: _Encoded | None) -> _Encoded:
        shas = np.array([commit.sha for commit in history.commits], "S12")
        kept = Rows.of([])
        if previous and previous.lineage == history.lineage:
            length = min(len(shas), len(previous.shas))
            is_unchanged = np.logical_and.accumulate(shas[:length] == previous.shas[:length])
            kept = previous.rows.take(np.flatnonzero(is_unchanged))
        return _Encoded(history.lineage, shas, kept.joined(_encode(project, history.commits[len(kept) :])))

    return project.cached("fix_terms", history.stamp, extend).rows


def hinted_history_rows(project: Project) -> Rows:
    return _with_hints(project, history_rows(project), project.history.position)


def hinted_rows(project: Project, commits: Sequence[Commit]) -> Rows:
    return _with_hints(
        project, _encode(project, commits), {commit.sha: row for row, commit in enumerate(commits)}
    )


def _encode(project: Project, commits: Sequence[Commit]) -> Rows:
    position, newest = project.history.position, len(project.history.commits)
    return shipped_prior().encode(map(_example, commits), [position.get(c.sha, newest) for c in commits])


def _example(commit: Commit) -> Example:
    added, deleted = sum(file.added for file in commit.files), sum(file.deleted for file in commit.files)
    return Example(commit.message, Diff(added, deleted, [_KIND_NAMES[file.kind] for file in commit.files]))


def _with_hints(project: Project, rows: Rows, row_of: Mapping[str, int]) -> Rows:
    entries = [
        (row_of[sha], shipped_prior().column(term))
        for sha, labels in read_hints(project.engine, project.repository.id).items()
        if sha in row_of
        for term in hint_terms(labels)
    ]
    return rows.with_entries(*np.array(sorted(entries)).T) if entries else rows
