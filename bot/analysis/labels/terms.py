"""Commits as the fix model reads them."""

import sys
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from bot.analysis.labels.pull_requests import carriers, follow_ups, merged_pull_requests, title_term
from bot.history.history import History
from bot.history.records import PRODUCT_KINDS, Commit, FileKind
from bot.project.stages import Earlier
from models.fixes import rules
from models.fixes.encoded import Encoded
from models.fixes.prior import shipped_prior
from models.fixes.terms import MERGED, Diff, Example

Hints = Mapping[str, list[str]]  # By commit id, the labels of the issues that it closes.

_KIND_NAMES = {kind: kind.name.lower() for kind in FileKind}


def encode_history(history: History, earlier: Earlier[Encoded] | None) -> Encoded:
    """From each commit and the merge that landed it, so nothing later has a say."""
    prior, steps = shipped_prior(), [step for step in history.steps if not step.is_merge]
    old, kept = earlier or (Encoded.of([]), 0)
    # A commit that was on the main line may since have become part of a merged branch, or the reverse.
    is_merged = np.array([not step.on_main_line for step in steps], bool)
    kept = int(np.logical_and.accumulate(prior.has(old, MERGED)[:kept] == is_merged[:kept]).sum())
    kept = steps[kept].branch_start if kept < len(steps) else kept

    new = prior.encode(map(_example, history.commits[kept:]), range(kept, len(steps)))
    found = [(position, MERGED) for position in (np.flatnonzero(is_merged[kept:]) + kept).tolist()]
    found += _pull_request_terms(history, new, kept)
    return old.head(kept).joined(new.with_entries((at - kept, prior.column(term)) for at, term in found))


def add_hints(history: History, terms: Encoded, hints: Hints) -> Encoded:
    return _hinted(terms, hints, history.position)


def encode_commits(
    history: History, terms: Encoded, hints: Hints, commits: Sequence[Commit], apart: bool = False
) -> Encoded:
    """`terms` are the history's. Commits that have not landed are one pull request, unless `apart`."""
    positions = [_position(history, commit) for commit in commits]
    pending = [commit for commit, position in zip(commits, positions, strict=True) if position is None]
    prior, landed = shipped_prior(), len(history.commits)
    rows = prior.encode(map(_example, pending), [landed] * len(pending))
    corrections = () if apart else follow_ups(pending, range(landed, sys.maxsize))
    rows = rows.with_entries((row, prior.column(rules.FOLLOW_UP)) for row in corrections)
    rows = _hinted(rows, hints, {commit.sha: row for row, commit in enumerate(pending)})
    fresh = map(rows.row, range(rows.size))
    return Encoded.of([next(fresh) if position is None else terms.row(position) for position in positions])


def _position(history: History, commit: Commit) -> int | None:
    """A whole pull request bears the id of its last commit, but is not that commit."""
    position = history.position.get(commit.sha)
    is_same = position is not None and history.commits[position].message.strip() == commit.message.strip()
    return position if is_same else None


def _example(commit: Commit) -> Example:
    added = deleted = 0
    paths, kinds = [], []
    changes_product = changes_code = False
    for file in commit.files:
        added += file.added
        deleted += file.deleted
        paths.append(file.path)
        kinds.append(_KIND_NAMES[file.kind])
        if not changes_code and file.kind in PRODUCT_KINDS:
            changes_product, changes_code = True, file.alters_product or file.set_aside
    diff = Diff(added, deleted, paths, kinds, changes_product, changes_code)
    return Example(commit.message, diff, commit.author if commit.is_bot else "")


def _pull_request_terms(history: History, rows: Encoded, start: int) -> Iterator[tuple[int, str]]:
    """`rows` begin at position `start`."""
    prior = shipped_prior()
    logits, is_declared_fix = prior.logits(rows), prior.has(rows, *rules.FOR_A_FIX)
    is_work = ~prior.has(rows, *rules.NEVER_A_FIX, rules.UPKEEP, rules.DECLARED_OTHER)
    for title, positions in merged_pull_requests(history, start):
        corrections = {positions[n] for n in follow_ups([history.commits[p] for p in positions], positions)}
        yield from ((position, rules.FOLLOW_UP) for position in corrections)
        rest = [p for p in positions if p not in corrections and is_work[p - start]]
        term = title_term(title) if rest else None
        if term == rules.TITLED_FIX:
            rest = [rest[n] for n in carriers(logits[np.subtract(rest, start)])]
        yield from ((p, term) for p in rest if term and not is_declared_fix[p - start])


def _hinted(terms: Encoded, hints: Hints, row_of: Mapping[str, int]) -> Encoded:
    return terms.with_entries(
        (row_of[sha], shipped_prior().column(term))
        for sha, labels in hints.items()
        if sha in row_of
        for term in rules.hint_terms(labels)
    )
