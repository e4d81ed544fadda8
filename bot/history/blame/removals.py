"""Giving restored lines back to their first writer: after a revert, a revert of that, or a re-land.

Each file's latest removals are kept as hashes of their lines. No message is needed to recognise an undo.
"""

from array import array
from collections.abc import Sequence
from struct import Struct
from typing import NamedTuple
from zlib import crc32

from bot.history.blame.edits import Edit, EditedFile
from bot.history.blame.file_versions import STEP_SHIFT
from bot.history.blame.lines import AUTHORSHIP, NOBODY, ORIGIN
from bot.history.blame.look_through import SHORTEST_MOVE
from bot.history.cache import HistoryCache, RemovalRow

REMEMBERED = 32  # Removals from each file.
LONG_PASSAGE = 200  # Bytes of code. So much is restored even if the rest of its removal is not.
_PAIR = Struct("<II")


class _Added(NamedTuple):
    key: bytes
    edit: Edit
    offset: int


class Removals:
    def __init__(self, cache: HistoryCache) -> None:
        self._cache = cache
        self._signatures: dict[str, bytes] = {}  # Of each path's removals, newest first,
        self._ids: dict[str, tuple[int, ...]] = {}  # and in the same order.
        self._last_id = -1
        self.unsaved: dict[int, RemovalRow] = {}

    def apply(self, file: EditedFile, step: int, position: int) -> None:
        """Credits what the commit at `position` restores to this file, and remembers what it removes."""
        path = file.diff.path
        added: list[bytes] = []
        keys: list[bytes] = []
        lines: list[int] = []
        for edit in file.edits:
            if edit.code_added:
                added += edit.new_keys
            if edit.changed:
                keys += edit.changed_keys
                lines += edit.changed
        if path not in self._ids:
            rows = self._cache.removals_from(path, REMEMBERED)
            self._ids[path] = tuple(number for number, _ in rows)
            self._signatures[path] = b"".join(signature for _, signature in rows)
        signatures = self._signatures[path]
        if signatures and added and position != NOBODY:
            signature = _signature(added)
            if signature[:4] in signatures or signature[4:] in signatures:
                self._restore(file, position)
        if keys:
            self._last_id = number = max(self._last_id + 1, step << STEP_SHIFT)
            signature = _signature(keys)
            self._signatures[path] = signature + signatures[: (REMEMBERED - 1) * _PAIR.size]
            self._ids[path] = (number, *self._ids[path][: REMEMBERED - 1])
            hashes = array("I", list(map(crc32, keys))).tobytes()
            self.unsaved[number] = (path, number, signature, hashes, array("q", lines).tobytes())

    def _restore(self, file: EditedFile, position: int) -> None:
        """Only if most of what the file gains is an undo. A reverted merge undoes several removals."""
        added = [
            _Added(key, edit, offset)
            for edit in file.edits
            for offset, key in enumerate(edit.new_keys)
            if edit.new_lines[offset] >> ORIGIN & NOBODY == position
        ]
        signatures = self._signatures[file.diff.path]
        untried = dict(zip(self._ids[file.diff.path], _PAIR.iter_unpack(signatures), strict=True))
        restored: list[tuple[_Added, int]] = []
        while added:
            longest = set(_PAIR.unpack(_signature([line.key for line in added])))
            number = next((number for number, pair in untried.items() if longest.intersection(pair)), None)
            if number is None:
                break
            del untried[number]
            hashes, packed = (self.unsaved.get(number) or self._cache.removal(number))[-2:]
            sources, lines = _undone(added, array("I", hashes)), array("q", packed)
            restored += [(added[index], lines[source]) for index, source in sources.items()]
            added = [line for index, line in enumerate(added) if index not in sources]
        if sum(len(line.key) for line, _ in restored) >= sum(len(line.key) for line in added):
            for (_, edit, offset), old in restored:
                edit.new_lines[offset] = edit.new_lines[offset] & ~AUTHORSHIP | old & AUTHORSHIP


def _signature(keys: list[bytes]) -> bytes:
    """The hashes of the two longest lines. An undo shares one at least with the removal that it undoes."""
    longest = sorted(keys, key=len)[-2:] if len(keys) > 2 else keys
    return _PAIR.pack(crc32(longest[0]), crc32(longest[-1]))


def _undone(added: Sequence[_Added], removed: Sequence[int]) -> dict[int, int]:
    """Added line -> removed line. Empty if they share too little, as a line or two may recur by chance."""
    places: dict[int, list[int]] = {}
    for source in reversed(range(len(removed))):
        places.setdefault(removed[source], []).append(source)
    sources = {index: left.pop() for index, line in enumerate(added) if (left := places.get(crc32(line.key)))}
    size = sum(len(added[index].key) for index in sources)
    is_exact = len(sources) == len(added) == len(removed)
    is_most = size >= SHORTEST_MOVE and 2 * len(sources) > len(removed)
    return sources if is_exact or is_most or size >= LONG_PASSAGE else {}
