"""Who owns each line of each version of each file.

A version is stored as splices on an earlier one, and now and then whole, so any of them is quick to rebuild.
"""

import zlib
from array import array
from bisect import bisect_left
from collections import OrderedDict
from typing import NamedTuple

from msgspec import msgpack

from bot.history.blame.lines import Lines
from bot.history.cache import HistoryCache, VersionRow
from bot.history.order import FirstParentTree

STEP_SHIFT = 24  # A version's id is its step, then its number within that step.
LONGEST_CHAIN = 48
LINES_IN_MEMORY = 8_000_000
COMPRESS_ABOVE = 2048
ZLIB_HEADER = b"\x78"

# Where, how many lines go, how many come, and their values. One value stands for a run of equal ones.
Splice = tuple[int, int, int, bytes]


class Version(NamedTuple):
    id: int
    blob: bytes  # The start of its object id.
    file_id: int
    is_generated: bool
    depth: int  # Splices since it was last stored whole; -1 for content that git would not diff.


def blob_key(blob: bytes) -> bytes:
    return blob[:12]


def spliced(base: Lines, splices: list[Splice]) -> Lines:
    lines, done = array("q"), 0
    for start, removed, count, values in splices:
        lines += base[done:start]
        lines.frombytes(values * count if len(values) == lines.itemsize else values)
        done = start + removed
    lines += base[done:]
    return lines


class FileVersions:
    def __init__(self, cache: HistoryCache, tree: FirstParentTree) -> None:
        self._cache, self._tree = cache, tree
        self._by_path: dict[str, list[Version]] = {}
        # A version that has been edited is needed again only by another branch, so it is forgotten sooner.
        self._current, self._superseded = _Memory(LINES_IN_MEMORY), _Memory(LINES_IN_MEMORY // 4)
        self._last_id = -1
        self.unsaved: dict[int, VersionRow] = {}

    def at(self, step: int, path: str, blob: bytes) -> Version | None:
        """The version of `path` in the tree of `step`, if that has the content `blob`."""
        versions = self._of(path)
        for index in reversed(range(bisect_left(versions, ((step + 1) << STEP_SHIFT,)))):
            version = versions[index]
            if self._tree.reaches(step, version.id >> STEP_SHIFT):
                return version if version.blob == blob_key(blob) else None
        return None

    def lines(self, version: Version) -> Lines:
        chain: list[bytes] = []
        link: int | None = version.id
        lines = array("q")
        while link is not None:
            if (found := self._current.get(link, self._superseded.get(link))) is not None:
                lines = found
                break
            row = self.unsaved.get(link)
            link, data = row[-2:] if row else self._cache.version_content(link)
            chain.append(data)
        for data in reversed(chain):
            lines = spliced(lines, msgpack.decode(zlib.decompress(data) if data[:1] == ZLIB_HEADER else data))
        if chain:
            self._current.keep(version.id, lines)
        return lines

    def new(self, step: int, blob: bytes, file_id: int, is_generated: bool) -> Version:
        return Version(self._next_id(step), blob_key(blob), file_id, is_generated, 0)

    def add_unread(self, path: str, version: Version) -> None:
        self._record(path, version._replace(depth=-1), None, [])

    def add_whole(self, path: str, version: Version, lines: Lines) -> None:
        self._record(path, version, None, [(0, 0, len(lines), lines.tobytes())])
        self._current.keep(version.id, lines)

    def add_spliced(self, path: str, version: Version, base: Version | None, splices: list[Splice]) -> None:
        if base is None:  # Most new files in a large commit are never edited, so their lines can wait.
            self._record(path, version, None, splices)
            return
        old = self.lines(base)
        self._current.forget(base.id)
        self._superseded.keep(base.id, old)
        if base.depth < LONGEST_CHAIN:
            self._record(path, Version(*version[:-1], base.depth + 1), base, splices)
            self._current.keep(version.id, spliced(old, splices))
        else:
            self.add_whole(path, version, spliced(old, splices))

    def adopt(self, step: int, path: str, version: Version) -> None:
        """`step` has an earlier version at `path`, unchanged."""
        self._record(path, version._replace(id=self._next_id(step)), version, [])

    def _record(self, path: str, version: Version, base: Version | None, splices: list[Splice]) -> None:
        data = msgpack.encode(splices)
        if len(data) > COMPRESS_ABOVE:
            data = zlib.compress(data, 1)
        self._of(path).append(version)
        self.unsaved[version.id] = (path, *version, base.id if base else None, data)

    def _next_id(self, step: int) -> int:
        self._last_id = max(self._last_id + 1, step << STEP_SHIFT)
        return self._last_id

    def _of(self, path: str) -> list[Version]:
        if path not in self._by_path:
            self._by_path[path] = [Version(*row) for row in self._cache.versions_of(path)]
        return self._by_path[path]


class _Memory:
    """The versions most lately kept, up to a number of lines."""

    OVERHEAD = 32  # An entry costs about as much as so many lines.

    def __init__(self, room: int) -> None:
        self._versions: OrderedDict[int, Lines] = OrderedDict()
        self._room = room
        self.get = self._versions.get

    def keep(self, version_id: int, lines: Lines) -> None:
        self.forget(version_id)
        self._versions[version_id] = lines
        self._room -= len(lines) + self.OVERHEAD
        while self._room < 0:
            self.forget(next(iter(self._versions)))

    def forget(self, version_id: int) -> "Lines | None":
        lines = self._versions.pop(version_id, None)
        if lines is not None:
            self._room += len(lines) + self.OVERHEAD
        return lines
