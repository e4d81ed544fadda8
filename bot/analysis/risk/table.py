"""The product's changes as arrays. Only here are ignored paths, and all but the product, left out."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, isqrt
from posixpath import dirname, splitext

import numpy as np

from bot.history.history import History
from bot.history.records import PRODUCT_KINDS, Commit, FileChange, FileKind
from bot.project.config import Ignore
from bot.project.stages import Earlier
from models.risk.features import RECENT_CHANGES

PICKED_FROM = re.compile(r"\(cherry picked from commit ([0-9a-f]{40,64})\)")
COUNTED = ("code_added", "new_names", "branches", "shapes")
TOUCH = np.dtype(
    [(name, np.int64) for name in ("commit", "file", "folder", "type", "code_deleted", *COUNTED)]
)
MOST_PER_LINE = 8  # Names or branches. More is a minified or encoded line.
SHAPES_REMOVED = 3  # Taking out more than so many adds no risk.
BUILD_SHARE = 0.5


@dataclass(frozen=True)
class FeatureTable:
    """What no label changes about a list of commits, so that an answer costs no pass over them."""

    touches: np.ndarray  # A TOUCH for each of their `product_files`, in order.
    nearby: np.ndarray  # Rows of (commit, position of a commit whose product code it changes or adjoins).
    # By commit.
    lines_added: np.ndarray
    product_lines_added: np.ndarray
    is_by_person: np.ndarray  # Not by a bot or an ignored author.
    original: np.ndarray  # For a cherry-pick, the position of the copy that landed first. Otherwise its own.

    @property
    def is_original(self) -> np.ndarray:
        return self.original == np.arange(len(self.original))

    @property
    def alters_product(self) -> np.ndarray:
        return np.bincount(self.touches["commit"], minlength=len(self.original)) > 0


def product_files(commit: Commit, ignore: Ignore) -> list[FileChange]:
    """The files in which it alters the product's code."""
    return [file for file in commit.files if file.alters_product and not ignore.has_path(file.path)]


def tabulate_history(history: History, ignore: Ignore, earlier: Earlier[FeatureTable] | None) -> FeatureTable:
    old, kept = earlier or (tabulate([], ignore), 0)
    new = tabulate(history.commits[kept:], ignore, kept)
    return FeatureTable(
        np.concatenate([old.touches[old.touches["commit"] < kept], new.touches]),
        np.concatenate([old.nearby[old.nearby[:, 0] < kept], new.nearby]),
        np.concatenate([old.lines_added[:kept], new.lines_added]),
        np.concatenate([old.product_lines_added[:kept], new.product_lines_added]),
        np.concatenate([old.is_by_person[:kept], new.is_by_person]),
        _originals(history, old.original[:kept].tolist()),
    )


def tabulate(commits: Sequence[Commit], ignore: Ignore, start: int = 0) -> FeatureTable:
    touches, nearby, sizes = [], [], []
    is_ignored = lru_cache(maxsize=None)(ignore.has_path)
    for index, commit in enumerate(commits, start):
        owners: set[int] = set()
        lines = product_lines = 0
        for file in commit.files:
            lines += file.added
            if file.kind in PRODUCT_KINDS and not is_ignored(file.path):
                product_lines += file.added
                if file.alters_product:
                    touches.append((index, file.file_id, *_place(file.path, file.kind), *_counts(file)))
                    owners.update(file.rewritten, file.neighbours)
        nearby += [(index, owner) for owner in sorted(owners)]
        sizes.append((lines, product_lines))
    added = np.array(sizes, np.int64).reshape(-1, 2)
    by_person = [not (commit.is_bot or ignore.has_author(commit.author, commit.email)) for commit in commits]
    return FeatureTable(
        np.array(touches, TOUCH),
        np.array(nearby, np.int64).reshape(-1, 2),
        lines_added=added[:, 0],
        product_lines_added=added[:, 1],
        is_by_person=np.array(by_person, bool),
        original=np.arange(start, start + len(commits)),
    )


def recent_changes(
    table: FeatureTable, file_id: int, known: int, limit: int | None = RECENT_CHANGES
) -> np.ndarray:
    """The positions of the last commits before `known` to alter a file's code. A cherry-pick counts once."""
    positions = table.touches["commit"][table.touches["file"] == file_id]
    positions = positions[(positions < known) & (table.original[positions] == positions)]
    return positions[-limit:] if limit else positions


def _originals(history: History, originals: list[int]) -> np.ndarray:
    """A copy names its original, or repeats on another branch its patch, or its author, date and subject.

    The same patch after its own ancestor is a change made again, as after a revert.
    """
    commits, start = history.commits, len(originals)
    steps = [step for step in history.steps if not step.is_merge]
    latest: dict[object, int] = {}
    for position, (commit, step) in enumerate(zip(commits, steps, strict=True)):
        marks: list[object] = [commit.sha]
        if commit.patch_id:
            marks += [commit.patch_id, (commit.authored, commit.email, commit.message[:20])]
        sources = PICKED_FROM.findall(commit.message) if "(cherry picked" in commit.message else []
        if position >= start:
            copied = [latest[mark] for mark in (commit.sha, *sources) if mark in latest]
            for mark in marks[1:]:
                other = latest.get(mark, -1)
                if step.forked_at <= other < step.branch_start:
                    copied.append(other)
            originals.append(originals[copied[0]] if copied else position)
        for mark in (*marks, *sources):
            latest[mark] = position
    return np.array(originals, np.int64)


def _counts(file: FileChange) -> tuple[int, ...]:
    added, deleted = (
        file.code_added if file.set_aside else file.code_gained,
        0 if file.status == "D" else file.code_deleted,
    )
    if file.set_aside:  # Its lines were only counted, so they are taken for ordinary code.
        return deleted, added, added, added // 10, isqrt(added)
    most = MOST_PER_LINE * (added + deleted)
    counts = (
        added,
        min(file.new_names, most),
        min(file.branches, most),
        min(file.shapes, added + SHAPES_REMOVED),
    )
    if file.kind == FileKind.BUILD and added:
        # Settings are less likely to be wrong than code, and a list of raised versions is one decision.
        share = BUILD_SHARE * min(max(added - deleted, 0) + 1, added) / added
        return deleted, *(ceil(share * count) for count in counts)
    return deleted, *counts


@lru_cache(maxsize=50_000)
def _place(path: str, kind: FileKind) -> tuple[int, ...]:
    names = dirname(path), f"{kind:d}{splitext(path)[1].lower()}"
    return tuple(zlib.crc32(name.encode(errors="replace")) for name in names)
