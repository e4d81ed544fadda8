"""Reading one file's hunks: which of their lines hold code, and what that code is without its spacing."""

from array import array
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from bot.git.limits import MAX_LINE_BYTES
from bot.git.patch import FileDiff, Hunk
from bot.history.blame.file_versions import Version
from bot.history.blame.lines import AUTHORSHIP, STATE, UNREAD, WITHOUT_STATE, Lines, state_before
from bot.history.blame.syntax import NO_COMMENTS, Syntax, syntax_of
from bot.history.records import FileKind

SPACING = b" \t\r\f\v"
WORD_BYTES = bytes(
    byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else 32 for byte in range(256)
)
MOST_CODE = 100_000  # Bytes of each side of a diff that are searched for names, production code first.
READ_KINDS = (FileKind.PRODUCTION, FileKind.TEST, FileKind.BUILD, FileKind.DOCUMENTATION)


class Edit(Struct, gc=False):
    hunk: Hunk
    old_code: bytes  # Without comments, and with very long lines clipped.
    new_code: bytes
    # A line's key is its code without spacing: empty for a blank line or a comment.
    old_keys: list[bytes]
    new_keys: list[bytes]
    new_states: dict[int, int]
    # Filled in by `look_through`.
    new_lines: list[int] = []
    code_added: int = 0
    changed: Sequence[int] = ()  # Deleted lines whose code is gone or different.
    changed_keys: Sequence[bytes] = ()
    shifted: Sequence[int] = ()  # Deleted lines that only moved, which can still change what a program does.


@dataclass(slots=True)
class EditedFile:
    diff: FileDiff
    base: Version | None
    old_lines: Lines
    file_id: int
    is_generated: bool
    kind: FileKind
    hunks: list[Hunk]
    is_as_stored: bool  # Whether `old_lines` are those of `base`, or none without one.
    lines_before: int  # `old_lines` is left empty where nothing needs it, as for a file that only moves.
    edits: list[Edit] = field(default_factory=list)  # Empty when the text is not read.
    # Untouched lines that an edit put into or took out of a block comment: index -> new value.
    restated: dict[int, int] = field(default_factory=dict)

    @property
    def holds_code(self) -> bool:
        return self.kind in READ_KINDS


def read_edits(file: EditedFile, content: Callable[[bytes], bytes]) -> None:
    syntax = NO_COMMENTS if file.kind == FileKind.DOCUMENTATION else syntax_of(file.diff.path)
    if file.old_lines and file.old_lines[0] >> STATE == UNREAD:
        _read_old_lines(file, syntax, content(file.diff.old_blobs[0]))
    lines, hunks = file.old_lines, file.hunks
    new_text: list[bytes] = []
    shift, carried = 0, None
    for number, hunk in enumerate(hunks, start=1):
        old, new = hunk.sides()
        if not hunk.start:
            old, new = old.removeprefix(BOM_UTF8), new.removeprefix(BOM_UTF8)
        end = hunk.start + hunk.deleted
        old_state = state_before(lines, hunk.start)
        state = old_state if carried is None else carried
        old_keys: list[bytes] = []
        new_keys: list[bytes] = []
        states: dict[int, int] = {}
        if hunk.deleted:
            old = syntax.strip(old, old_state)[0]
            old_keys = old.translate(None, SPACING).split(b"\n")
        if hunk.added:
            new, states = syntax.strip(new, state)
            new_keys = new.translate(None, SPACING).split(b"\n")
            state = states.get(hunk.added - 1, 0)
        if len(old) > MAX_LINE_BYTES or len(new) > MAX_LINE_BYTES:
            old, new = _clipped(old), _clipped(new)
        file.edits.append(Edit(hunk, old, new, old_keys, new_keys, states))

        shift += hunk.added - hunk.deleted
        until = hunks[number].start if number < len(hunks) else len(lines)
        carried = None if state == state_before(lines, end) else state
        if carried is not None and end < until:
            # The hunk opened or closed a block, so the unchanged lines after it now read differently.
            new_text = new_text or content(file.diff.blob).split(b"\n")
            _, states = syntax.strip(b"\n".join(new_text[end + shift : until + shift]), state)
            for offset, line in enumerate(lines[end:until]):
                if line >> STATE != states.get(offset, 0):
                    file.restated[end + offset] = line & WITHOUT_STATE | states.get(offset, 0) << STATE
            carried = states.get(until - end - 1, 0)


def _clipped(code: bytes) -> bytes:
    """Many patterns search this code later, and some take time quadratic in the length of a line."""
    lines = code.split(b"\n")
    if max(map(len, lines)) <= MAX_LINE_BYTES:
        return code
    return b"\n".join([line[:MAX_LINE_BYTES] for line in lines])


def _read_old_lines(file: EditedFile, syntax: Syntax, text: bytes) -> None:
    code, states = syntax.strip(text)
    keys = code.translate(None, SPACING).split(b"\n")
    file.old_lines = array("q", file.old_lines)
    for index, (line, key) in enumerate(zip(file.old_lines, keys, strict=False)):
        file.old_lines[index] = (
            line & WITHOUT_STATE | (0 if key else AUTHORSHIP) | states.get(index, 0) << STATE
        )
    file.is_as_stored = False


class Names(NamedTuple):
    """The identifiers in the code that a change really alters."""

    added: set[bytes]
    removed: set[bytes]
    kept: set[bytes]  # On both sides.


def names_in(files: Sequence[EditedFile]) -> Names:
    in_order = sorted(files, key=lambda file: file.kind)
    edits = [
        edit for file in in_order for edit in file.edits if edit.code_added or edit.changed or edit.shifted
    ]
    old = identifiers(b" ".join([edit.old_code for edit in edits])[:MOST_CODE])
    new = identifiers(b" ".join([edit.new_code for edit in edits])[:MOST_CODE])
    return Names(new - old, old - new, old & new)


def identifiers(code: bytes) -> set[bytes]:
    return set(code.translate(WORD_BYTES).split())
