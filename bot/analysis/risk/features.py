"""The score's features, each from a change and the commits before it."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from posixpath import splitext

import numpy as np

from bot.history.history import History
from bot.history.records import Commit, FileKind
from bot.project.project import Project
from models.risk.features import COLUMN

PRODUCT = (FileKind.PRODUCTION, FileKind.BUILD)
OWN_FEATURES = COLUMN["earlier_fixes"]  # Those before this one need no history.
POSITION_BITS = 28
# Each file type starts with this many commits at the repository's rate, so a rare type is not an extreme.
ASSUMED_COMMITS = 5


@dataclass(frozen=True)
class Ledger:
    """What no label changes about a list of commits, as arrays, so that an answer costs no pass over them."""

    own: np.ndarray  # For each commit, the features that it shows by itself.
    touches: np.ndarray  # For each changed file: the commit's index, the file, its type, the code added.

    def since(self, start: int) -> "Ledger":
        return Ledger(self.own[start:], self.touches[self.touches[:, 0] >= start] - (start, 0, 0, 0))


@dataclass(frozen=True)
class Prefix:
    """Names the commits that something was built from, to tell later whether history has only grown."""

    lineage: str
    count: int
    checksum: bytes

    @classmethod
    def of(cls, history: History, count: int) -> "Prefix":
        shas = "".join(commit.sha for commit in history.commits[:count])
        return cls(history.lineage, count, hashlib.sha256(shas.encode()).digest())

    def starts(self, history: History) -> bool:
        return self == Prefix.of(history, self.count)


def history_ledger(project: Project) -> Ledger:
    history = project.history

    def build(previous: tuple[Prefix, Ledger] | None) -> tuple[Prefix, Ledger]:
        kept = previous[1] if previous and previous[0].starts(history) else make_ledger([])
        new = make_ledger(history.commits[len(kept.own) :])
        touches = np.vstack([kept.touches, new.touches + np.array([len(kept.own), 0, 0, 0])])
        return Prefix.of(history, len(history.commits)), Ledger(np.vstack([kept.own, new.own]), touches)

    return project.cached("risk-ledger", history.stamp, build)[1]


def make_ledger(commits: Sequence[Commit]) -> Ledger:
    touches = [
        (index, file.file_id, _file_type(file.path, file.kind), file.code_added)
        for index, commit in enumerate(commits)
        for file in commit.files
    ]
    own = np.array([_own_features(commit) for commit in commits], dtype=float)
    return Ledger(own.reshape(-1, OWN_FEATURES), np.array(touches, dtype=np.int64).reshape(-1, 4))


def features_of(changes: Ledger, known: np.ndarray, past: Ledger, is_fix: np.ndarray) -> np.ndarray:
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
    return np.column_stack([changes.own, earlier_fixes, np.round(total / np.maximum(weights, 1))])


def history_features(ledger: Ledger, is_fix: np.ndarray, start: int = 0) -> np.ndarray:
    return features_of(ledger.since(start), np.arange(start, len(ledger.own)), ledger, is_fix)


def _own_features(commit: Commit) -> tuple[int, ...]:
    added = code = growth = share = 0
    for file in commit.files:
        added += file.added
        code += file.code_added
        if file.kind in PRODUCT:
            growth += max(file.code_added - file.code_deleted, 0)
        share = max(
            share, 100 * file.code_added // max(file.lines_before + file.added - file.deleted, file.added, 1)
        )
    return added, code, growth, commit.new_names, share, len(commit.rewritten), len(commit.message.split())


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
