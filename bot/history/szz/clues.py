"""What a commit says about which earlier commits it might be fixing. Kept whatever its label."""

import re
import struct
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum
from operator import attrgetter
from zlib import crc32

import numpy as np
from msgspec import Struct

from bot.history.blame.edits import EditedFile, Names
from bot.history.blame.lines import AUTHORSHIP, FIRST, NOBODY, ORIGIN, Lines
from bot.history.order import DAY
from bot.history.records import Commit, FileKind
from bot.history.szz.wording import body_terms, text_terms
from models.references import own_words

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
    NEAR_FIRST_WROTE = 10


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
    FOLDER = 8
    MESSAGE_WORD = 9  # Of the subject and the body.
    REWRITTEN = 10  # The positions of the commits whose lines it changes.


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
_ABOVE, _BELOW, _NEAR, _NEAR_PRODUCTION, _AROUND, _NEAR_FIRST_WROTE = map(int, list(Tie)[5:])
_NO_TIES = [0.0] * len(Tie)
_pack_ties = struct.Struct(f"{len(Tie)}f").pack
_pack_traits = struct.Struct(f"{len(Trait)}d").pack
_pack_term = struct.Struct("I").pack
_PRODUCTION, _DOCUMENTATION, _kind = FileKind.PRODUCTION, FileKind.DOCUMENTATION, attrgetter("kind")
EVERY_COMMIT = _pack_term(0)


def gather_clues(
    commit: Commit, files: Sequence[EditedFile], names: Names, forked_at: int, branch_start: int
) -> Clues:
    """The commit's ancestors are the positions below `forked_at`, and those from `branch_start` on."""
    deleted: set[int] = set()
    ties: Ties = defaultdict(_NO_TIES.copy)
    functions, folders = set(), set()
    hunks_left = MOST_HUNKS
    for file in sorted(files, key=_kind) if len(files) > 1 else files:
        lines, is_production = file.old_lines, file.kind == _PRODUCTION
        for hunk in file.hunks if lines and file.diff.has_text else ():
            if hunk.deleted:
                deleted.update(lines[hunk.start : hunk.start + hunk.deleted])
        heading = None
        for edit in file.edits:
            changed, hunk = edit.changed, edit.hunk
            if changed:
                for line, count in _counted(changed):
                    row = ties[line >> ORIGIN & NOBODY]
                    row[_CHANGED] += count
                    row[_CHANGED_PRODUCTION] += count * is_production
                    row[_CHANGED_HUNKS] += count / len(changed)
                    ties[line >> FIRST & NOBODY][_FIRST_WROTE] += count
            elif not (edit.code_added or edit.shifted):
                continue
            if edit.shifted:
                for line, count in _counted(edit.shifted):
                    ties[line >> ORIGIN & NOBODY][_SHIFTED] += count
            if hunk.function != heading:
                heading = hunk.function
                functions.add(function_term(file.file_id, heading))
            if hunks_left and lines:
                hunks_left -= 1
                _surroundings(ties, lines, hunk.start, hunk.start + hunk.deleted, not changed, is_production)
        if heading is not None and file.kind != _DOCUMENTATION:
            folders.add(folder_term(file.diff.path))
    ties.pop(NOBODY, None)
    owners = sorted(ties, key=ties.__getitem__, reverse=True)[:MOST_OWNERS]
    subject = own_words(commit.subject)
    words, lowered, author = text_terms(subject), subject.lower(), crc32(commit.author.encode())
    terms = [
        *[packed(list(map(crc32, side))) if side else b"" for side in names],
        packed(functions),
        packed({file.file_id for file in files}),
        packed(words),
        _pack_term(author),
        EVERY_COMMIT,
        packed(folders),
        packed(body_terms(commit.message) | words),
        packed(commit.rewritten),
    ]
    traits = _pack_traits(
        *_sizes(commit),
        *map(len, names),
        "fix" in lowered,
        TIDYING.search(lowered) is not None,
        author,
        crc32(lowered[: lowered.find(":") + 1].encode()),
        commit.clock / DAY,
        forked_at,
        branch_start,
    )
    blamed = sorted({line & NOBODY for line in deleted} - {NOBODY})
    return Clues(blamed, owners, b"".join([_pack_ties(*ties[owner]) for owner in owners]), terms, traits)


def _counted(lines: Sequence[int]) -> Iterable[tuple[int, int]]:
    if lines.count(lines[0]) == len(lines):
        return [(lines[0], len(lines))]
    if len(lines) < 30:  # A Counter takes longer to make.
        return [(line, lines.count(line)) for line in dict.fromkeys(lines)]
    return Counter(lines).items()


def _surroundings(
    ties: Ties, lines: Lines, start: int, end: int, is_insertion: bool, is_production: bool
) -> None:
    above, below = (
        lines[start - AROUND if start > AROUND else 0 : start].tolist(),
        lines[end : end + AROUND].tolist(),
    )
    for owner in {line >> ORIGIN & NOBODY for line in {*above, *below}}:
        ties[owner][_AROUND] += 1
    for side, adjoins in ((reversed(above), _ABOVE), (below, _BELOW)):
        distance, before = 0, None
        for line in side:
            if line != before:  # Neighbours mostly have one writer.
                if line & AUTHORSHIP == AUTHORSHIP:
                    continue
                before, row, first = line, ties[line >> ORIGIN & NOBODY], ties[line >> FIRST & NOBODY]
            if is_insertion and not distance:
                row[adjoins] += 1
            distance += 1
            closeness = 1 / distance
            row[_NEAR] += closeness
            first[_NEAR_FIRST_WROTE] += closeness
            if is_production:
                row[_NEAR_PRODUCTION] += closeness
            if distance == NEAR:
                break


def _sizes(commit: Commit) -> tuple[float, ...]:
    added = code_added = code_deleted = production = new_files = hunks = 0
    for file in commit.files:
        added += file.added
        code_added += file.code_added
        code_deleted += file.code_deleted
        production += file.code_added if file.kind == _PRODUCTION else 0
        new_files += file.status == "A"
        hunks += file.hunks
    return code_added, code_deleted, production, code_added / (added + 1), len(commit.files), new_files, hunks


def function_term(file_id: int, heading: bytes) -> int:
    """`heading` is the line that git prints above a hunk. In Go a receiver comes before the name."""
    return crc32(heading.removeprefix(b"func (").partition(b"(")[0], file_id)


def folder_term(path: str) -> int:
    return crc32(path.rpartition("/")[0].encode())


def packed(hashes: Collection[int]) -> bytes:
    if len(hashes) > 20:  # NumPy takes longer to start, but sorts faster.
        values = np.fromiter(hashes, np.uint32, len(hashes))
        values.sort()
        return values.tobytes()
    return array("I", sorted(hashes)).tobytes()
