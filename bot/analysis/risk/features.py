"""The score's features, each from a change and the commits before it."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from posixpath import splitext
from typing import NamedTuple

import numpy as np

from bot.history.history import History
from bot.history.records import Commit, FileKind
from bot.project.stages import Earlier
from models.risk.features import feature_matrix

PRODUCT = (FileKind.PRODUCTION, FileKind.BUILD)
POSITION_BITS = 28
# Additive smoothing: each file type starts with this many commits at the repository's rate.
ASSUMED_COMMITS = 5


class OwnFeatures(NamedTuple):
    """Those that a commit shows by itself."""

    lines_added: int
    code_added: int
    growth: int
    new_names: int
    file_share: int
    commits_rewritten: int
    message_words: int


@dataclass(frozen=True)
class FeatureTable:
    """What no label changes about a list of commits, as arrays, so that an answer costs no pass over them."""

    own: np.ndarray  # A record of OwnFeatures for each commit.
    touches: np.ndarray  # For each changed file: the commit's index, the file, its type, the code added.


def tabulate_history(history: History, earlier: Earlier[FeatureTable] | None) -> FeatureTable:
    old, kept = earlier or (tabulate([]), 0)
    new = tabulate(history.commits[kept:], kept)
    return FeatureTable(
        np.concatenate([old.own[:kept], new.own]),
        np.vstack([old.touches[old.touches[:, 0] < kept], new.touches]),
    )


def tabulate(commits: Sequence[Commit], start: int = 0) -> FeatureTable:
    touches = [
        (index, file.file_id, _file_type(file.path, file.kind), file.code_added)
        for index, commit in enumerate(commits, start)
        for file in commit.files
    ]
    own = np.array(list(map(_own_features, commits)), [(name, float) for name in OwnFeatures._fields])
    return FeatureTable(own, np.array(touches, dtype=np.int64).reshape(-1, 4))


def features_of(
    changes: FeatureTable, known: np.ndarray, past: FeatureTable, is_fix: np.ndarray
) -> np.ndarray:
    """A row of FEATURES for each change, which sees only its `known` first commits of the `past`."""
    change, file, file_type, code = changes.touches.T
    _, file_fixes = _earlier(past.touches[:, 0], past.touches[:, 1], is_fix, known[change], file)
    type_commits, type_fixes = _earlier(
        past.touches[:, 0], past.touches[:, 2], is_fix, known[change], file_type
    )
    # Files count by the code they gain; if none gains any, all count alike.
    weight = np.where(np.bincount(change, code)[change] > 0, code, 1)
    earlier_fixes = np.zeros(len(known))
    np.maximum.at(earlier_fixes, change, np.where(weight, file_fixes, 0.0))
    overall = (np.r_[0, np.cumsum(is_fix)][known] + 1) / (known + ASSUMED_COMMITS)
    rate = 100 * (type_fixes + ASSUMED_COMMITS * overall[change]) / (type_commits + ASSUMED_COMMITS)
    total, weights = (np.bincount(change, values, len(known)) for values in (weight * rate, weight))
    named = {name: changes.own[name] for name in OwnFeatures._fields}
    return feature_matrix(
        named | {"earlier_fixes": earlier_fixes, "type_fix_rate": np.round(total / np.maximum(weights, 1))}
    )


def history_features(table: FeatureTable, is_fix: np.ndarray) -> np.ndarray:
    return features_of(table, np.arange(len(table.own)), table, is_fix)


def _own_features(commit: Commit) -> OwnFeatures:
    added = code = growth = share = 0
    for file in commit.files:
        added += file.added
        code += file.code_added
        if file.kind in PRODUCT:
            growth += max(file.code_added - file.code_deleted, 0)
        share = max(
            share, 100 * file.code_added // max(file.lines_before + file.added - file.deleted, file.added, 1)
        )
    return OwnFeatures(
        lines_added=added,
        code_added=code,
        growth=growth,
        new_names=commit.new_names,
        file_share=share,
        commits_rewritten=len(commit.rewritten),
        message_words=len(commit.message.split()),
    )


@lru_cache(maxsize=50_000)
def _file_type(path: str, kind: FileKind) -> int:
    return zlib.crc32(f"{kind:d}{splitext(path)[1].lower()}".encode(errors="replace"))


def _earlier(
    positions: np.ndarray, keys: np.ndarray, is_fix: np.ndarray, known: np.ndarray, wanted: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each wanted key, how many commits before `known` touched it, and how many of those were fixes."""
    events = np.sort(keys << POSITION_BITS | positions)
    events = events[np.diff(events, prepend=-1) != 0]
    fixes = np.r_[0, np.cumsum(is_fix[events % 2**POSITION_BITS])]
    first, last = (np.searchsorted(events, wanted << POSITION_BITS | limit) for limit in (0, known))
    return last - first, fixes[last] - fixes[first]
