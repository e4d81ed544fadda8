"""Recognising an answered commit after a rebase, squash or cherry-pick has given it another id."""

import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

from bot.git.clone import Clone
from bot.history.history import History
from bot.history.records import Commit
from bot.store.answers import Trace

_REWRITABLE_COMMITS = 200  # Nobody squashes commits older than these, so their lines are not sampled.
_LARGEST_PATCH = 20_000  # Lines.
_SAMPLED_LINES = 24
_SHORTEST_TELLING_LINE = 4
_SURVIVING_SHARE = 0.6  # Later commits of the same squash may have changed some of its lines again.
_LINES_TO_MATCH_A_STRANGER = 3
_CANDIDATES = 15


def changed_lines(commit: Commit) -> int:
    return sum(file.added + file.deleted for file in commit.files)


def trace(clone: Clone, history: History, commit: Commit) -> Trace:
    landed = len(history.commits)
    position = history.position.get(commit.sha, landed)
    main_file = max(commit.files, key=lambda file: file.added + file.deleted, default=None)
    added, deleted = _edits(clone, commit) if position >= landed - _REWRITABLE_COMMITS else (set(), set())
    return Trace(
        patch_ids=[commit.patch_id] if commit.patch_id else [],
        email=commit.email,
        authored=commit.authored,
        subject=commit.subject,
        position=position,
        path=main_file.path if main_file else "",
        lines=changed_lines(commit),
        edits=sorted(added or deleted)[:_SAMPLED_LINES],
    )


def is_copy(original: Trace, original_has_landed: bool, commit: Commit) -> bool:
    same_edit = commit.patch_id in original.patch_ids
    same_subject, same_date = commit.subject == original.subject, commit.authored == original.authored
    if original_has_landed:  # One edit can be made twice for two reasons. A cherry-pick keeps more than that.
        return same_edit and same_subject and same_date
    # Resolving a conflict or amending changes the edit, but not who wrote it and when.
    return same_edit or (same_subject and same_date and commit.email == original.email)


def find_squashes(
    clone: Clone, commits: Sequence[Commit], parts: Mapping[str, Trace], compared: Mapping[str, bool]
) -> tuple[dict[int, list[str]], dict[str, bool]]:
    """For each landed commit that holds the lines of some of these commits, their ids.

    Each comparison reads a diff, so they are returned too, to be given back as `compared`.
    """
    parts = {sha: part for sha, part in parts.items() if part.edits}
    squashes, holds = defaultdict(list), {}
    for sha, positions in (_candidates(commits, parts) if parts else {}).items():
        for position in positions:
            pair = sha + commits[position].sha
            holds[pair] = compared[pair] if pair in compared else _holds(clone, commits[position], parts[sha])
            if holds[pair]:
                squashes[position].append(sha)
                break
    return squashes, holds


def _candidates(commits: Sequence[Commit], parts: Mapping[str, Trace]) -> dict[str, list[int]]:
    """Commits to the same file from about then on, its own author's first."""
    touching: dict[str, list[int]] = {part.path: [] for part in parts.values()}
    earliest = min(part.position for part in parts.values()) - _REWRITABLE_COMMITS
    for position in range(max(0, earliest), len(commits)):
        for file in commits[position].files:
            if file.path in touching:
                touching[file.path].append(position)

    def nearest(part: Trace) -> list[int]:
        is_telling = len(part.edits) >= _LINES_TO_MATCH_A_STRANGER
        possible = [p for p in touching[part.path] if is_telling or commits[p].email == part.email]
        possible.sort(key=lambda p: (commits[p].email != part.email, abs(p - part.position)))
        return possible[:_CANDIDATES]

    return {sha: nearest(part) for sha, part in parts.items()}


def _holds(clone: Clone, commit: Commit, part: Trace) -> bool:
    added, deleted = _edits(clone, commit)
    return len((added | deleted).intersection(part.edits)) >= _SURVIVING_SHARE * len(part.edits)


def _edits(clone: Clone, commit: Commit) -> tuple[set[int], set[int]]:
    """Checksums of the lines that it adds, and of those that it deletes."""
    patch = clone.show(commit.sha) if changed_lines(commit) <= _LARGEST_PATCH else ""
    lines = [
        "".join(line.split())
        for line in patch.split("\n")
        if line[:1] in "+-" and line[:4] not in ("+++ ", "--- ")
    ]
    telling = [line.encode(errors="replace") for line in lines if len(line) > _SHORTEST_TELLING_LINE]
    added, deleted = (
        {zlib.crc32(line) for line in telling if line.startswith(sign)} for sign in (b"+", b"-")
    )
    return added, deleted
