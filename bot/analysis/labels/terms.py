"""Commits as the fix model reads them."""

from collections.abc import Mapping, Sequence

import numpy as np

from bot.history.history import History
from bot.history.records import Commit, FileKind
from bot.project.stages import Earlier
from models.fixes.prior import Encoded, shipped_prior
from models.fixes.terms import Diff, Example, hint_terms

Hints = Mapping[str, list[str]]  # By commit id, the labels of the issues that it closes.

_KIND_NAMES = {kind: kind.name.lower() for kind in FileKind}


def encode_history(history: History, earlier: Earlier[Encoded] | None) -> Encoded:
    """From each commit alone."""
    old, kept = earlier or (_encode(history, []), 0)
    new, end = _encode(history, history.commits[kept:]), old.indptr[kept]
    return Encoded(np.r_[old.indices[:end], new.indices], np.r_[old.indptr[:kept], end + new.indptr])


def add_hints(history: History, terms: Encoded, hints: Hints) -> Encoded:
    return _hinted(terms, hints, history.position)


def encode_commits(history: History, hints: Hints, commits: Sequence[Commit]) -> Encoded:
    """For commits that have landed or not."""
    return _hinted(_encode(history, commits), hints, {commit.sha: row for row, commit in enumerate(commits)})


def _encode(history: History, commits: Sequence[Commit]) -> Encoded:
    positions = [history.position.get(commit.sha, len(history.commits)) for commit in commits]
    return shipped_prior().encode(map(_example, commits), positions)


def _example(commit: Commit) -> Example:
    added, deleted = sum(file.added for file in commit.files), sum(file.deleted for file in commit.files)
    return Example(commit.message, Diff(added, deleted, [_KIND_NAMES[file.kind] for file in commit.files]))


def _hinted(terms: Encoded, hints: Hints, row_of: Mapping[str, int]) -> Encoded:
    entries = sorted(
        (row_of[sha], shipped_prior().column(term))
        for sha, labels in hints.items()
        if sha in row_of
        for term in hint_terms(labels)
    )
    if not entries:
        return terms
    rows, columns = np.array(entries).T
    shifts = np.cumsum(np.bincount(rows + 1, minlength=len(terms.indptr)))
    return Encoded(np.insert(terms.indices, terms.indptr[rows + 1], columns), terms.indptr + shifts)
