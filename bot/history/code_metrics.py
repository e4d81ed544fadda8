"""What an edit does to a file's code. Comments, spacing, moved lines and inline tests count for nothing."""

import re
from itertools import compress

from bot.history.blame.edits import WORD_BYTES, Edit, EditedFile
from bot.history.blame.lines import NOBODY, ORIGIN
from bot.history.blame.syntax import SPACE_IN_STRING

# A string keeps its spaces, so that it is one constant and its words are not taken for keywords.
TOKEN_BYTES = bytes(byte if byte in SPACE_IN_STRING else WORD_BYTES[byte] for byte in range(256))
BRANCH_WORDS = frozenset(
    b"if elif elsif elseif else unless for foreach while switch case match when catch except rescue".split()
)
# Rust keeps unit tests in the file that they test.
INLINE_TESTS = re.compile(rb"^#\[cfg\(test\)\]\s*(?:pub )?mod \w+ \{.*?(?:^\}|\Z)", re.MULTILINE | re.DOTALL)
TEST_MODULE = re.compile(rb"(?:pub )?mod \w*tests?\b")


def names_and_branches(file: EditedFile) -> tuple[int, int]:
    """The distinct names and constants that it brings in, and the change in McCabe's count of branches."""
    written, erased = [], []
    for edit in file.edits:
        if edit.code_added:
            written.append(_written(edit))
        if edit.changed:
            erased.append(_erased(edit))
    new, old = b"\n".join(written), b"\n".join(erased)
    new_words, old_words = new.translate(TOKEN_BYTES).split(), old.translate(TOKEN_BYTES).split()
    branches = _branches(new, new_words) - _branches(old, old_words)
    return len(set(new_words).difference(old_words)), abs(branches)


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


def _erased(edit: Edit) -> bytes:
    keys = edit.old_keys
    if len(edit.changed) == len(keys) - keys.count(b""):
        return edit.old_code
    kept = set(edit.new_keys)
    return b"\n".join(compress(edit.old_code.split(b"\n"), [key not in kept for key in keys]))


def _line_count(code: bytes) -> int:
    return sum(bool(line.strip()) for line in code.split(b"\n"))


def _branches(code: bytes, words: list[bytes]) -> int:
    return len([*filter(BRANCH_WORDS.__contains__, words)]) + code.count(b"&&") + code.count(b"||")
