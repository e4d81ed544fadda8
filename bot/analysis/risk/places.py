"""Where in a change a reviewer should look: the files to read first, and lines that were fixed before."""

from collections import defaultdict
from dataclasses import dataclass
from math import log1p

import numpy as np

from bot.analysis.labels.fixes import FixLabels
from bot.history.history import History
from bot.history.records import PRODUCT_KINDS, Commit, FileChange, FileKind, Rewrite

MOST_FILES = 5
MOST_ANNOTATIONS = 5
FIXES_SHOWN = 2
FIX_WINDOW = 365 * 86_400
# A sweeping commit owns many lines that have nothing to do with the bug it fixed.
FOCUSED_LINES, FOCUSED_FILES = 200, 8
ATTENTION = {FileKind.PRODUCTION: 1.0, FileKind.BUILD: 0.5, FileKind.TEST: 0.2}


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


@dataclass(frozen=True)
class Annotation:
    path: str
    start_line: int
    end_line: int
    fix: EarlierFix

    title = "Rewrites an earlier fix"

    @property
    def message(self) -> str:
        return (
            f"{self.fix.sha[:7]}, labelled as a bug fix, wrote these lines. Check that its fix still holds."
        )


def files_to_read(history: History, labels: FixLabels, change: Commit, known: int) -> list[FileToRead]:
    """The files with the most changed code and the most fixes in the year before the change."""
    files = [file for file in change.files if file.kind in ATTENTION and file.code_added + file.code_deleted]
    fixes: defaultdict[int, list[Commit]] = defaultdict(list)
    for position in np.flatnonzero(labels.is_fix[:known])[::-1]:
        fix = history.commits[position]
        if history.commits[known - 1].clock - fix.clock > FIX_WINDOW:
            break
        for file in fix.files if _is_focused(fix) else ():
            fixes[file.file_id].append(fix)

    def need(file: FileChange) -> float:
        size = log1p(file.code_added + file.code_deleted / 4)
        return ATTENTION[file.kind] * size * (2 + log1p(len(fixes[file.file_id])))

    return [
        FileToRead(
            file.path,
            file.added,
            file.deleted,
            len(fixes[file.file_id]),
            [EarlierFix(fix.sha, fix.subject) for fix in fixes[file.file_id][:FIXES_SHOWN]],
        )
        for file in sorted(files, key=need, reverse=True)[:MOST_FILES]
    ]


def rewritten_fixes(
    history: History, labels: FixLabels, change: Commit, rewrites: list[Rewrite]
) -> list[Annotation]:
    """One place for each fix whose code the change rewrites: the surest fixes first, then the newest."""
    paths = {
        file.path
        for file in change.files
        if file.kind in PRODUCT_KINDS and file.status != "D" and file.code_deleted
    }

    longest_last = sorted(rewrites, key=lambda rewrite: rewrite.end_line - rewrite.start_line)
    places = {rewrite.owner: rewrite for rewrite in longest_last if rewrite.path in paths}
    owners = sorted(
        (owner for owner in places if labels.is_fix[owner] and _is_focused(history.commits[owner])),
        key=lambda p: (round(labels.probability[p], 1), p),
        reverse=True,
    )
    annotations = []
    for owner in owners[:MOST_ANNOTATIONS]:
        place, fix = places[owner], history.commits[owner]
        annotations.append(
            Annotation(place.path, place.start_line, place.end_line, EarlierFix(fix.sha, fix.subject))
        )
    return annotations


def _is_focused(fix: Commit) -> bool:
    files = [file for file in fix.files if file.kind in PRODUCT_KINDS]
    return len(files) <= FOCUSED_FILES and sum(file.code_added for file in files) <= FOCUSED_LINES
