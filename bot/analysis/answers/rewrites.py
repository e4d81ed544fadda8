"""Recognising an answered commit after a rebase, squash or cherry-pick has given it another id.

Rebases and cherry-picks keep a commit's author and date. Anything else is found by its changed lines.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from bot.git.clone import Clone
from bot.git.identity import Checksums, checksums
from bot.history.history import History
from bot.history.records import Commit
from bot.store.answers import Trace

_REWRITABLE_COMMITS = 200  # Nobody squashes commits older than these, so their lines are not sampled.
_LARGEST_PATCH = 20_000  # Lines.
_LINES_TO_MATCH_A_STRANGER = 3
_MOST_OF_A_SQUASH = 0.8
_CANDIDATES = 15
_MISDATED_COMMITS = 20


class Part(NamedTuple):
    """A commit that has not landed as itself."""

    trace: Trace
    seen: float  # When someone last spoke of it.


def trace(clone: Clone, history: History, commit: Commit) -> Trace:
    landed = len(history.commits)
    is_recent = history.position.get(commit.sha, landed) >= landed - _REWRITABLE_COMMITS
    patch = _read_patch(clone, commit) if is_recent else None
    main_file = max(commit.files, key=lambda file: file.added + file.deleted, default=None)
    return Trace(
        email=commit.email,
        authored=commit.authored,
        subject=commit.subject,
        path=main_file.path if main_file else "",
        lines=patch.lines if patch else _changed_lines(commit),
        edits=patch.sketch() if patch else [],
    )


def is_cherry_pick(original: Commit, commit: Commit) -> bool:
    """For two commits at hand. One edit can be made twice for two reasons; a cherry-pick keeps more."""
    kept = (commit.patch_id, commit.authored, commit.subject)
    return bool(commit.patch_id) and kept == (original.patch_id, original.authored, original.subject)


def is_rebased(original: Trace, commit: Commit) -> bool:
    """Resolving a conflict or amending changes the edit, but not who wrote it, when, and under what title."""
    return (commit.authored, commit.email, commit.subject) == (
        original.authored,
        original.email,
        original.subject,
    )


def is_reworded(original: Trace, commit: Commit) -> bool:
    """Under another title or address. Weaker than comparing lines, so only for where that cannot be done."""
    is_known = commit.email == original.email or commit.subject == original.subject
    return commit.authored == original.authored and is_known and _has_shape(original, commit)


def make_most_of(parts: Sequence[Trace], squash: Commit) -> bool:
    return bool(parts) and sum(part.lines for part in parts) >= _MOST_OF_A_SQUASH * _changed_lines(squash)


def find_squashes(
    clone: Clone, commits: Sequence[Commit], parts: Mapping[str, Part], compared: Mapping[str, bool]
) -> tuple[dict[int, list[str]], dict[str, bool]]:
    """For each landed commit that holds the lines of some of these commits, their ids.

    Each comparison reads a diff, so they are returned too, to be given back as `compared`.
    """
    patch_at = cache(lambda position: _read_patch(clone, commits[position]))
    squashes, holds = defaultdict(list), {}
    for sha, positions in (_candidates(commits, parts) if parts else {}).items():
        part = parts[sha].trace
        for position in positions:
            commit, pair = commits[position], sha + commits[position].sha
            if not part.edits:  # GitHub's squash of one commit only adds to its subject.
                holds[pair] = commit.subject.startswith(part.subject) and _has_shape(part, commit)
            elif pair in compared:
                holds[pair] = compared[pair]
            else:
                holds[pair] = (patch := patch_at(position)) is not None and patch.holds(part.edits)
            if holds[pair]:
                squashes[position].append(sha)
                break
    for position, shas in squashes.items():
        commit, traces = commits[position], [parts[sha].trace for sha in shas]
        is_telling = sum(len(part.edits) for part in traces) >= _LINES_TO_MATCH_A_STRANGER
        if not (is_telling or make_most_of(traces, commit)):
            shas[:] = [sha for sha in shas if parts[sha].trace.email == commit.email]
    return {position: shas for position, shas in squashes.items() if shas}, holds


def _candidates(commits: Sequence[Commit], parts: Mapping[str, Part]) -> dict[str, list[int]]:
    """Commits to the same file since it was written: its own author's first, then the nearest in time."""
    clocks = [commit.clock for commit in commits]
    written = {sha: bisect_left(clocks, min(part.trace.authored, part.seen)) for sha, part in parts.items()}
    touching: dict[str, list[int]] = {part.trace.path: [] for part in parts.values()}
    for position in range(max(0, min(written.values()) - _MISDATED_COMMITS), len(commits)):
        for file in commits[position].files:
            if file.path in touching:
                touching[file.path].append(position)

    def nearest(part: Part, start: int) -> list[int]:
        seen = bisect_left(clocks, part.seen)

        def rank(position: int) -> tuple[bool, bool, int]:
            commit, distance = commits[position], min(abs(position - start), abs(position - seen))
            return commit.authored != part.trace.authored, commit.email != part.trace.email, distance

        possible = [p for p in touching[part.trace.path] if p >= start - _MISDATED_COMMITS]
        own_first, by_distance = sorted(possible, key=rank), sorted(possible, key=lambda p: rank(p)[-1])
        return list(dict.fromkeys(own_first[:_CANDIDATES] + by_distance[:_CANDIDATES]))

    return {sha: nearest(part, written[sha]) for sha, part in parts.items()}


def _changed_lines(commit: Commit) -> int:
    return sum(file.added + file.deleted for file in commit.files)


def _has_shape(original: Trace, commit: Commit) -> bool:
    return _changed_lines(commit) == original.lines and any(
        file.path == original.path for file in commit.files
    )


def _read_patch(clone: Clone, commit: Commit) -> Checksums | None:
    is_large = _changed_lines(commit) > _LARGEST_PATCH or any(file.set_aside for file in commit.files)
    return None if is_large else checksums(clone, commit.sha)
