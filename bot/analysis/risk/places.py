"""Where in a change a reviewer should look, and what history says of those files."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log1p, sqrt
from typing import NamedTuple

import numpy as np

from bot.analysis.findings.fixes import is_focused
from bot.analysis.risk.table import recent_changes
from bot.analysis.snapshot import Snapshot
from bot.history.records import FileChange, FileKind

MOST_FILES = 5
FILES_WEIGHED = 50  # The largest.
FIXES_SHOWN = 2
FIX_WINDOW = 365 * 86_400
BUILD_ATTENTION = 0.5
FEWEST_NOTABLE, NOTABLE_SHARE = 3, 0.2


@dataclass(frozen=True)
class EarlierFix:
    sha: str
    subject: str


@dataclass(frozen=True)
class FileToRead:
    path: str
    added: int
    deleted: int
    fixes_in_year: int
    latest_fixes: list[EarlierFix]


class FileRecord(NamedTuple):
    changes: int
    needed_fix: int

    @property
    def is_notable(self) -> bool:
        return self.needed_fix >= max(FEWEST_NOTABLE, NOTABLE_SHARE * self.changes)


def main_file(files: Sequence[FileChange]) -> FileChange:
    return max(files, key=_size)


def file_record(snapshot: Snapshot, file_id: int, known: int) -> FileRecord:
    """Of a file's last changes before `known`, those to which a fix in that file had been traced by then."""
    table, bugs = snapshot.feature_table, snapshot.risk.bugs
    changes = recent_changes(table, file_id, known)
    links = bugs.link[table.touches["file"][bugs.touch] == file_id]
    causes = bugs.links.introducer[links[bugs.links.fix[links] < known]]
    return FileRecord(len(changes), len(set(changes.tolist()).intersection(causes.tolist())))


def files_to_read(snapshot: Snapshot, files: Sequence[FileChange], known: int) -> list[FileToRead]:
    """Of the product's `files`, the main one, then those with most changed code and most recent fixes."""
    commits = snapshot.history.commits
    found: list[tuple[float, FileToRead]] = []
    for file in sorted(files, key=_size, reverse=True)[:FILES_WEIGHED]:
        changes: np.ndarray = recent_changes(snapshot.feature_table, file.file_id, known, None)[::-1]
        fixes = [
            EarlierFix(commits[p].sha, commits[p].subject)
            for p in changes[snapshot.risk.bugs.is_fix[changes]]
            if commits[known - 1].clock - commits[p].clock <= FIX_WINDOW and is_focused(commits[p])
        ]
        to_read = FileToRead(file.path, file.added, file.deleted, len(fixes), fixes[:FIXES_SHOWN])
        found.append((_size(file) * (2 + log1p(len(fixes))) if found else inf, to_read))
    return [file for _, file in sorted(found, key=lambda pair: -pair[0])[:MOST_FILES]]


def _size(file: FileChange) -> float:
    attention = BUILD_ATTENTION if file.kind == FileKind.BUILD or file.status == "D" else 1
    return attention * sqrt(file.code_added + file.code_deleted / 4 + file.code_moved / 10)
