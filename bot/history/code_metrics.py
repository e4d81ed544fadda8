"""What an edit does to a file's code. Comments, spacing, moved lines and inline tests count for nothing."""

import re
from collections import Counter
from itertools import compress, count, takewhile
from operator import eq

from bot.history.blame.edits import SPACING, WORD_BYTES, Edit, EditedFile
from bot.history.blame.lines import NOBODY, ORIGIN, Lines
from bot.history.blame.syntax import SPACE_IN_STRING
from bot.history.records import FileChange

# A string keeps its spaces, so that it is one constant and its words are not taken for keywords.
TOKEN_BYTES = bytes(byte if byte in SPACE_IN_STRING else WORD_BYTES[byte] for byte in range(256))
NOT_PUNCTUATION = bytes(set(TOKEN_BYTES)) + SPACING
BRANCH_WORDS = frozenset(
    b"if elif elsif elseif else unless for foreach while switch case match when catch except rescue".split()
)
# Rust keeps unit tests in the file that they test.
INLINE_TESTS = re.compile(rb"^#\[cfg\(test\)\]\s*(?:pub )?mod \w+ \{.*?(?:^\}|\Z)", re.MULTILINE | re.DOTALL)
TEST_MODULE = re.compile(rb"(?:pub )?mod \w*tests?\b")
# Python's annotations, with brackets up to three deep, and the lines that are there only to declare types.
BRACKETS = rb"\[(?:[^][\n]|\[(?:[^][\n]|\[[^]\n]{0,200}+\])*+\])*+\]"
ANNOTATION = re.compile(rb"(?:: (?<=\w: )|-> )(?:[\w.\"'| \x1a]|%s)++(?=[,=):\r\n]|\Z)" % BRACKETS)
BARE_NAME = re.compile(rb"[\w.*]*,?$|\):")
TYPING = re.compile(rb"(?:from|import)typing|@[\w.]*overload|if[\w.]*TYPE_CHECKING|\w+=[\w.]*TypeVar\(")
NEIGHBOURS = 2  # Lines of code on each side of an edit.
FARTHEST_NEIGHBOUR = 200


def measure_code(file: EditedFile, change: FileChange) -> None:
    """Fills in the counts that the risk score reads, for a product file that still exists."""
    edits = [edit for edit in file.edits if edit.code_added or edit.changed or edit.shifted]
    if not edits or change.path.endswith((".pyi", ".d.ts")):
        return
    new, old = _net_code(edits)
    if change.path.endswith(".py") and (ANNOTATION.search(new) or ANNOTATION.search(old)):
        new, old = _without_types(new, old)
    change.code_gained = _line_count(new)
    if not (new or old):
        return
    new_words, old_words = new.translate(TOKEN_BYTES).split(), old.translate(TOKEN_BYTES).split()
    change.new_names = len(set(new_words).difference(old_words))
    change.branches = abs(_branches(new, new_words) - _branches(old, old_words))
    new_shapes, old_shapes = new.translate(None, NOT_PUNCTUATION), old.translate(None, NOT_PUNCTUATION)
    change.shapes = len(set(new_shapes.split()).symmetric_difference(old_shapes.split()))
    if file.old_lines:
        change.neighbours = tuple(_neighbours(file.old_lines, edits).difference(change.rewritten))


def drop_inline_tests(file: EditedFile) -> None:
    """Makes a Rust file's edits count only what is outside its test modules."""
    for edit in file.edits:
        code = edit.new_code or edit.old_code
        if TEST_MODULE.match(edit.hunk.function) and code.lstrip(b"\n")[:1].isspace():
            edit.code_added, edit.changed, edit.shifted = 0, (), ()
        elif edit.code_added and b"#[cfg(test)]" in code:
            before = _line_count(_written(edit))
            edit.new_code = INLINE_TESTS.sub(lambda found: b"\n" * found[0].count(b"\n"), code)
            edit.code_added -= before - _line_count(_written(edit))


def _written(edit: Edit) -> bytes:
    keys = edit.new_keys
    if edit.code_added == len(keys) - keys.count(b""):
        return edit.new_code
    origins = [line >> ORIGIN & NOBODY if key else -1 for line, key in zip(edit.new_lines, keys, strict=True)]
    return b"\n".join(compress(edit.new_code.split(b"\n"), map(max(origins).__eq__, origins)))


def _net_code(edits: list[Edit]) -> tuple[bytes, bytes]:
    """The lines that a file gains and loses, but not by a move between files.

    As differences of multisets, they do not depend on how git aligns the diff.
    """
    written = b"\n".join([_written(edit) for edit in edits if edit.code_added])
    old_keys = [key for edit in edits for key in edit.old_keys]
    if not old_keys:
        return written, b""
    old = b"\n".join([edit.old_code for edit in edits if edit.old_keys])
    if sum([len(edit.changed) for edit in edits]) == len(old_keys) - old_keys.count(b""):
        had = set(old_keys) - {b""}
        if all(had.isdisjoint(edit.new_keys) for edit in edits):
            return written, old
    new_keys = [key for edit in edits for key in edit.new_keys]
    new = b"\n".join([edit.new_code for edit in edits if edit.new_keys])
    line_of = dict(zip(old_keys, old.split(b"\n"), strict=True))
    line_of.update(zip(new_keys, new.split(b"\n"), strict=False))
    before, after = Counter(old_keys), Counter(new_keys)
    own = {*written.translate(None, SPACING).split(), *(key for edit in edits for key in edit.changed_keys)}
    own |= before.keys() & after.keys()
    gained, lost = (
        [line_of[key] for key in side.elements() if key in own] for side in (after - before, before - after)
    )
    return b"\n".join(gained), b"\n".join(lost)


def _without_types(new: bytes, old: bytes) -> tuple[bytes, bytes]:
    """Both sides without their annotations, or the lines in which nothing else changes."""

    def keyed(code: bytes) -> list[tuple[bytes, bytes, bytes]]:
        bare = ANNOTATION.sub(b"", code)
        lines, keys = bare.split(b"\n"), bare.translate(None, SPACING).split(b"\n")
        return list(zip(code.split(b"\n"), lines, keys, strict=True))

    def rest(side: list[tuple[bytes, bytes, bytes]], other: list[tuple[bytes, bytes, bytes]]) -> bytes:
        same = {key for _, _, key in other}
        return b"\n".join(
            bare
            for line, bare, key in side
            if key not in same and not TYPING.match(key) and not (line != bare and BARE_NAME.match(key))
        )

    new_lines, old_lines = keyed(new), keyed(old)
    return rest(new_lines, old_lines), rest(old_lines, new_lines)


def _neighbours(lines: Lines, edits: list[Edit]) -> set[int]:
    """Who wrote the nearest lines of code."""
    owners = set()
    for edit in edits:
        start, end = _bounds(edit)
        above = range(start - 1, max(start - FARTHEST_NEIGHBOUR, -1), -1)
        for side in (above, range(end, min(end + FARTHEST_NEIGHBOUR, len(lines)))):
            found = 0
            for index in side:
                if (owner := lines[index] >> ORIGIN & NOBODY) != NOBODY:
                    owners.add(owner)
                    found += 1
                    if found == NEIGHBOURS:
                        break
    return owners


def _bounds(edit: Edit) -> tuple[int, int]:
    """Where its old lines start and end, less any at either end that keep their code."""
    start, keys = edit.hunk.start, edit.old_keys
    if len(edit.changed) == len(keys) - keys.count(b""):
        return start, start + len(keys)
    indexes = [start - 1, *compress(count(start), keys), start + len(keys)]
    old, new = [*filter(None, keys)], [*filter(None, edit.new_keys)]
    head = _common_start(old, new)
    tail = _common_start(old[head:][::-1], new[head:][::-1])
    return indexes[head] + 1, indexes[-1 - tail]


def _common_start(one: list[bytes], other: list[bytes]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _line_count(code: bytes) -> int:
    return len(code.translate(None, SPACING).split())


def _branches(code: bytes, words: list[bytes]) -> int:
    return len([*filter(BRANCH_WORDS.__contains__, words)]) + code.count(b"&&") + code.count(b"||")
