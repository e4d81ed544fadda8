"""What a commit says about which earlier commits it might be fixing. Kept whatever its label."""

import re
import struct
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from zlib import crc32

import numpy as np
from msgspec import Struct

from bot.history.blame.edits import EditedFile, Names, identifiers
from bot.history.blame.lines import FIRST, NOBODY, ORIGIN, Lines
from bot.history.order import DAY
from bot.history.records import Commit, FileKind
from models.references import own_words
from models.text import stem

NEAR = 3  # Lines of code on each side of a hunk.
AROUND = 20  # Lines of any kind.
MOST_HUNKS = 6  # Whose surroundings are looked at, production code first.
MOST_OWNERS = 16
TIDYING = re.compile(
    "refactor|clean|renam|style|move[d ]|trivial|cosmetic|format|simplif|spell|typo|pep8|warning|convert"
    "|split|factor|consisten|unused"
)


class Tie(IntEnum):
    """How an earlier commit's lines relate to this commit's hunks."""

    CHANGED = 0
    CHANGED_PRODUCTION = 1
    CHANGED_HUNKS = 2  # Each hunk has one vote, shared among its lines.
    FIRST_WROTE = 3
    SHIFTED = 4
    ABOVE_INSERTION = 5
    BELOW_INSERTION = 6
    NEAR = 7
    NEAR_PRODUCTION = 8
    AROUND = 9


class Term(IntEnum):
    """Kinds of things that two commits can have in common."""

    ADDED_NAME = 0
    REMOVED_NAME = 1
    KEPT_NAME = 2  # On both sides of the diff.
    FUNCTION = 3
    FILE = 4
    SUBJECT_WORD = 5
    AUTHOR = 6
    PROJECT = 7  # Every commit has it, which makes the latest commits candidates.


class Trait(IntEnum):
    """Facts about the commit alone. Those from AUTHOR on mean something only beside another commit's."""

    CODE_ADDED = 0
    CODE_DELETED = 1
    PRODUCTION_ADDED = 2
    CODE_SHARE = 3
    FILES = 4
    NEW_FILES = 5
    HUNKS = 6
    NAMES_ADDED = 7
    NAMES_REMOVED = 8
    NAMES_KEPT = 9
    SAYS_FIX = 10
    SAYS_TIDYING = 11
    AUTHOR = 12
    AREA = 13  # The part of the subject before a colon.
    DAY = 14
    FORKED_AT = 15
    BRANCH_START = 16


class Clues(Struct, array_like=True, gc=False):
    blamed: list[int]  # The steps that plain blame names for the deleted lines.
    owners: list[int]
    ties: bytes  # float32, one row of Ties for each owner.
    terms: list[bytes]  # Sorted uint32 hashes, for each Term.
    traits: bytes  # float64


Ties = defaultdict[int, list[float]]
# Plain integers index a list several times faster than members of an enum do.
_CHANGED, _CHANGED_PRODUCTION, _CHANGED_HUNKS, _FIRST_WROTE, _SHIFTED = map(int, list(Tie)[:5])
_ABOVE, _BELOW, _NEAR, _NEAR_PRODUCTION, _AROUND = map(int, list(Tie)[5:])
_NO_TIES = [0.0] * len(Tie)
_pack_ties = struct.Struct(f"{len(Tie)}f").pack


def gather_clues(
    commit: Commit, files: Sequence[EditedFile], names: Names, forked_at: int, branch_start: int
) -> Clues:
    """The commit's ancestors are the positions below `forked_at`, and those from `branch_start` on."""
    deleted: set[int] = set()
    ties: Ties = defaultdict(_NO_TIES.copy)
    functions = set()
    hunks_left = MOST_HUNKS
    for file in sorted(files, key=lambda file: file.kind):
        lines, is_production = file.old_lines, file.kind == FileKind.PRODUCTION
        for hunk in file.hunks if file.diff.has_text else ():
            if hunk.deleted:
                deleted.update(lines[hunk.start : hunk.start + hunk.deleted])
        for edit in file.edits:
            changed, hunk = edit.changed, edit.hunk
            if not (edit.code_added or changed or edit.shifted):
                continue
            functions.add(b"%d %s" % (file.file_id, hunk.function.partition(b"(")[0]))
            for line, count in _counted(changed) if changed else ():
                row = ties[line >> ORIGIN & NOBODY]
                row[_CHANGED] += count
                row[_CHANGED_PRODUCTION] += count * is_production
                row[_CHANGED_HUNKS] += count / len(changed)
                ties[line >> FIRST & NOBODY][_FIRST_WROTE] += count
            for line, count in _counted(edit.shifted) if edit.shifted else ():
                ties[line >> ORIGIN & NOBODY][_SHIFTED] += count
            if hunks_left and lines:
                hunks_left -= 1
                _surroundings(ties, lines, hunk.start, hunk.start + hunk.deleted, not changed, is_production)
    ties.pop(NOBODY, None)
    owners = sorted(ties, key=ties.__getitem__, reverse=True)[:MOST_OWNERS]
    subject = own_words(commit.subject)
    words, lowered = identifiers(subject.encode()), subject.lower()
    touched = [b"%d" % file.file_id for file in files]
    terms = (*names, functions, touched, [*words, *map(_stem, words)], [commit.author.encode()], [b""])
    traits = (
        *_sizes(commit),
        *map(len, names),
        "fix" in lowered,
        TIDYING.search(lowered) is not None,
        crc32(commit.author.encode()),
        crc32(lowered[: lowered.find(":") + 1].encode()),
        commit.clock / DAY,
        forked_at,
        branch_start,
    )
    return Clues(
        blamed=sorted({line & NOBODY for line in deleted} - {NOBODY}),
        owners=owners,
        ties=b"".join([_pack_ties(*ties[owner]) for owner in owners]),
        terms=list(map(_hashed, terms)),
        traits=array("d", traits).tobytes(),
    )


def _counted(lines: Sequence[int]) -> Iterable[tuple[int, int]]:
    if lines.count(lines[0]) == len(lines):
        return [(lines[0], len(lines))]
    if len(lines) < 30:  # A Counter takes longer to make.
        return [(line, lines.count(line)) for line in dict.fromkeys(lines)]
    return Counter(lines).items()


def _surroundings(
    ties: Ties, lines: Lines, start: int, end: int, is_insertion: bool, is_production: bool
) -> None:
    above, below = lines[max(start - AROUND, 0) : start][::-1].tolist(), lines[end : end + AROUND].tolist()
    for owner in {line >> ORIGIN & NOBODY for line in {*above, *below}}:
        ties[owner][_AROUND] += 1
    for side, adjoins in ((above, _ABOVE), (below, _BELOW)):
        distance = 0
        for line in side:
            if (owner := line >> ORIGIN & NOBODY) != NOBODY:
                distance += 1
                row = ties[owner]
                row[adjoins] += is_insertion and distance == 1
                row[_NEAR] += 1 / distance
                row[_NEAR_PRODUCTION] += is_production / distance
                if distance == NEAR:
                    break


def _sizes(commit: Commit) -> tuple[float, ...]:
    added = code_added = code_deleted = production = new_files = hunks = 0
    for file in commit.files:
        added += file.added
        code_added += file.code_added
        code_deleted += file.code_deleted
        production += file.code_added if file.kind == FileKind.PRODUCTION else 0
        new_files += file.status == "A"
        hunks += file.hunks
    return code_added, code_deleted, production, code_added / (added + 1), len(commit.files), new_files, hunks


@lru_cache(maxsize=50_000)
def _stem(word: bytes) -> bytes:
    return stem(word.decode().lower()).encode()


def _hashed(terms: Collection[bytes]) -> bytes:
    if len(terms) > 100:  # NumPy takes longer to start, but sorts faster.
        return np.sort(np.fromiter(set(map(crc32, terms)), np.uint32)).tobytes()
    return array("I", sorted(set(map(crc32, terms)))).tobytes()
