"""The history and the files as they stood at one commit, read from the scan's cache."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from bot.git.objects import Objects
from bot.history.blame.lines import FIRST, NOBODY, ORIGIN
from bot.history.cache import HistoryCache
from bot.history.change import unscanned
from bot.history.conventions import Conventions
from bot.history.file_kinds import FileKinds
from bot.history.history import History
from bot.history.order import DAY, Step
from bot.history.records import Commit, FileKind
from bot.history.saved import read_clues
from bot.history.scanner import Scanner
from bot.history.szz.clues import Clues, Term, Trait, packed

FILE_ENTRY = re.compile(rb"100\d{3} blob ([0-9a-f]++)\t([^\0]++)\0")
LARGEST_FILE = 2_000_000


class BlamedFile(NamedTuple):
    """The arrays give a position for each line. The number of commits stands for nobody."""

    path: str
    file_id: int
    kind: FileKind
    text: bytes
    writers: np.ndarray  # Looking through cosmetic changes.
    first_writers: np.ndarray
    last_touched: np.ndarray  # As `git blame` has it.


class Past:
    def __init__(self, objects: Objects, cache: HistoryCache, history: History, head: str) -> None:
        """Commits of `head` that have not landed are read on top of the history, and not stored."""
        new = unscanned(objects, history, head)
        self.scanner = Scanner(objects, cache, Conventions.saved(cache), history.steps, history.commits, new)
        self.clues = read_clues(cache)
        self.clues += [clues for _, _, clues in self.scanner.scan() if clues] if new else []
        self.objects, self.kinds = objects, FileKinds([])
        # A merge has no position. The last entry is for NOBODY.
        positions = [NOBODY if step.is_merge else step.count - 1 for step in self.scanner.steps]
        self.position_of_step = np.array([*positions, NOBODY])

    def at(self, sha: str) -> "Revision":
        """Only the commit's ancestors remain, numbered as in a clone that ends with it."""
        steps, commits = self.scanner.steps, self.scanner.commits
        kept = np.flatnonzero(_ancestors(steps, self.scanner.step_of[sha], len(commits)))
        renumbered = np.full(len(commits) + 1, len(kept))
        renumbered[kept] = np.arange(len(kept))
        clues = [self.clues[position] for position in kept.tolist()]
        for new in np.flatnonzero(kept != np.arange(len(kept))).tolist():
            date = steps[self.scanner.step_of[commits[kept[new]].sha]].date
            clues[new] = _moved(clues[new], renumbered, date)
        paths = {
            path.decode(errors="backslashreplace"): blob
            for blob, path in self.objects.find_in_tree(sha, FILE_ENTRY)
        }
        return Revision(
            self, sha, [commits[position] for position in kept.tolist()], clues, paths, renumbered
        )


@dataclass(frozen=True)
class Revision:
    past: Past
    sha: str
    commits: Sequence[Commit]
    clues: Sequence[Clues]
    blobs: dict[str, bytes]  # By path.
    renumbered: np.ndarray  # From the whole history's positions.

    def read(self, path: str) -> BlamedFile | None:
        """None for a binary or very large file."""
        scanner, objects, blob = self.past.scanner, self.past.objects, self.blobs[path]
        version = scanner.versions.at(scanner.step_of[self.sha], path, blob)
        if version is None or version.depth < 0 or objects.size(blob) > LARGEST_FILE:
            return None
        lines = np.frombuffer(scanner.versions.lines(version), dtype=np.int64)
        blamed = self.past.position_of_step.take(lines & NOBODY, mode="clip")
        owners = (lines >> ORIGIN & NOBODY, lines >> FIRST & NOBODY, blamed)
        kind = self.past.kinds.of(path, version.is_generated)
        renumbered = (self.renumbered.take(each, mode="clip") for each in owners)
        return BlamedFile(path, version.file_id, kind, objects.content(blob), *renumbered)

    def last_change(self, path: str) -> int:
        """A number that is higher for a file that changed later."""
        scanner = self.past.scanner
        version = scanner.versions.at(scanner.step_of[self.sha], path, self.blobs[path])
        return version.id if version else -1

    def date(self, sha: str) -> int:
        return self.past.scanner.steps[self.past.scanner.step_of[sha]].date


def _ancestors(steps: Sequence[Step], head: int, count: int) -> np.ndarray:
    """Marks their positions. A commit on the main line descends from everything before it."""
    is_ancestor = np.zeros(count, dtype=bool)
    pending, seen = [head], {head}
    while pending:
        step = steps[pending.pop()]
        if step.on_main_line:
            is_ancestor[: step.count] = True
            continue
        if not step.is_merge:
            is_ancestor[step.count - 1] = True
        pending += [parent for parent in step.parents if parent not in seen]
        seen.update(step.parents)
    return is_ancestor


def _moved(clues: Clues, renumbered: np.ndarray, date: int) -> Clues:
    """A branch's commit, without what the commits that landed before the branch did to its numbers."""
    terms, traits = list(clues.terms), np.frombuffer(clues.traits).copy()
    terms[Term.REWRITTEN] = packed(renumbered[np.frombuffer(terms[Term.REWRITTEN], np.uint32)].tolist())
    traits[Trait.DAY] = date / DAY
    return replace(clues, terms=terms, traits=traits.tobytes())
