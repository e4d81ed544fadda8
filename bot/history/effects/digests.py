"""A file's hunks with each line of code as a checksum: enough to tell, without git, what undoes what.

The checksum is Adler-32, whose low half is the sum of the bytes, and so also gives a line's length.
"""

import re
from array import array
from collections.abc import Sequence
from typing import NamedTuple
from zlib import adler32

from bot.history.blame.edits import EditedFile, identifiers
from bot.history.code_metrics import TEST_MODULE

LONGEST_HUNK = 60  # Lines. Each side of a longer one has a single checksum.
BLANK = adler32(b"")
USUAL_BYTE = 100
RECURS, DECLARES, IMPORTS, FLAG_BITS = 1, 2, 4, 3
DECLARATION = re.compile(
    rb"\s*+(?:(#include|(?:import|from|use|using) )"
    rb"|@|(?:def|func|fn|function|class|const|let|var|final|static|pub|private|public|protected) )"
)
MOSTLY = 0.75


class HunkDigest(NamedTuple):
    lines: tuple[int, int]  # First and last in the new file, from 1. For a deletion, the line above it.
    function: int
    old: Sequence[int]
    new: Sequence[int]  # One for each line, with BLANK for those without code.
    long_by: int  # Its count of lines, if they have no checksums of their own.
    recurs: bool  # It only deletes, and the change uses much the same names elsewhere.
    declares: bool  # What it deletes starts with an import or a definition.
    imports: bool


def digest_edits(file: EditedFile, kept_names: set[bytes]) -> bytes:
    """The number of hunks, four numbers for each, the checksums of their lines, and those of both blobs."""
    heads, keys, shift = [0], [], 1
    is_rust = file.diff.path.endswith(".rs")
    for edit in file.edits:
        hunk, old, new = edit.hunk, edit.old_keys, edit.new_keys
        start, flags = hunk.start + shift, 0
        shift += hunk.added - hunk.deleted
        if is_rust and TEST_MODULE.match(hunk.function):
            continue
        if hunk.added + hunk.deleted > LONGEST_HUNK:
            old, new = [b"".join(old)], [b"".join(new)] * bool(new)
            flags = (hunk.added + hunk.deleted) << FLAG_BITS
        elif not new:
            if kept_names and len((names := identifiers(edit.old_code)) & kept_names) >= MOSTLY * len(names):
                flags = RECURS
        elif edit.shifted and old == new:  # Only indented, in a language where that matters.
            old, new = edit.old_code.split(b"\n"), edit.new_code.split(b"\n")
        if declared := DECLARATION.match(edit.old_code):
            flags |= DECLARES | IMPORTS if declared[1] else DECLARES
        elif hunk.function[:7] == b"import " and edit.old_code[:1] in (b" ", b"\t"):
            flags |= DECLARES | IMPORTS
        heads += start, len(old), len(new), flags
        keys.append(hunk.function)
        keys += old
        keys += new
    keys += file.diff.old_blobs[0], file.diff.blob
    heads[0] = len(heads) // 4
    heads += map(adler32, keys)
    return array("I", heads).tobytes()


def read_digests(data: bytes) -> list[HunkDigest]:
    numbers = array("I", data).tolist() or [0]
    at = end = 1 + 4 * numbers[0]
    hunks = []
    for head in range(1, end, 4):
        start, deleted, added, flags = numbers[head : head + 4]
        old, new = numbers[at + 1 : at + 1 + deleted], numbers[at + 1 + deleted : at + 1 + deleted + added]
        lines = (start, start + added - 1) if added else (max(start - 1, 1),) * 2
        marks = (bool(flags & flag) for flag in (RECURS, DECLARES, IMPORTS))
        hunks.append(HunkDigest(lines, numbers[at], old, new, flags >> FLAG_BITS, *marks))
        at += 1 + deleted + added
    return hunks


def restores(later: bytes, earlier: bytes) -> bool:
    """Whether one change takes a file back, byte for byte, to what it was before the other."""
    return bool(later) and later[-8:] == earlier[-4:] + earlier[-8:-4]


def length(checksum: int) -> float:
    """About how many characters the line has, without its spacing."""
    return (checksum & 0xFFFF or 1) / USUAL_BYTE
