"""Code that a failure leads to without showing it: what a test calls, and functions known only by name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from posixpath import basename, dirname
from typing import NamedTuple
from zlib import crc32

from bot.analysis.failures.failure import Failure
from bot.analysis.suspects.places import MOST_NAMESAKES, Files, Place
from bot.analysis.suspects.source import NAME, Source
from bot.history.records import FileKind
from bot.history.szz.postings import Postings

MOST_NAMES = 25  # Followed in one step.
FILES_SEARCHED = 10  # For them, besides those already open.
MOST_DEFINITIONS = 4  # A name with more, such as `run`, leads nowhere.
FRAMES_FOLLOWED = 3
TEST_AFFIX = re.compile(r"^tests?[-_]|[-_.](?:tests?|spec)$|Tests?$")


class Route(StrEnum):
    NAMED = "named"  # By the text, or by a frame without a file.
    CALLED = "called"  # From a frame's line.
    TESTED = "tested"  # Called by a failing test, or by what that calls.


class Reached(NamedTuple):
    source: Source
    name: bytes  # Empty for a whole file.
    span: range
    route: Route
    weight: float


class Finder:
    """Searching every file would take seconds. The commits that added a name tell where to look instead."""

    def __init__(self, files: Files, added_names: Postings) -> None:
        self._files, self._added_names = files, added_names
        self._by_stem: dict[bytes, list[str]] = {}
        for path in files.revision.blobs:
            self._by_stem.setdefault(_key(path.rpartition("/")[2].partition(".")[0].encode()), []).append(
                path
            )

    def reach(self, failure: Failure, places: Sequence[Place]) -> list[Reached]:
        bare = [frame.function for trace in failure.traces for frame in trace if not frame.path]
        named = self._defined(_fading(name.encode() for name in [*bare, *failure.names]), Route.NAMED)
        in_tests = [place for place in places if place.is_failing_test]
        tests = [(p.source, p.span, p.line if p.is_exact else None, p.weight) for p in in_tests]
        tests += [(r.source, r.span, None, r.weight) for r in named if r.source.file.kind == FileKind.TEST]
        known = {place.function for place in places}
        reached = [each for each in named if each.source.file.kind != FileKind.TEST]
        for place in [place for place in places if not place.is_failing_test][:FRAMES_FOLLOWED]:
            if place.line is not None and place.is_exact:
                calls = [name for name in place.source.calls([place.line]) if name not in known]
                reached += self._defined(dict.fromkeys(calls, place.weight), Route.CALLED)
        strongest: dict[tuple[Source, range], Reached] = {}
        for test in tests[:FRAMES_FOLLOWED]:
            for each in self._tested(*test):
                if each.weight > strongest.setdefault((each.source, each.span), each).weight:
                    strongest[each.source, each.span] = each
        return [*reached, *strongest.values()]

    def _tested(self, test: Source, span: range, line: int | None, weight: float) -> list[Reached]:
        """The test's last calls before the failing line count most."""
        end = span.stop if line is None else line + 1
        calls = _fading(test.calls(range(end - 1, span.start - 1, -1)), weight)
        subjects = self._stem_paths(TEST_AFFIX.sub("", basename(test.file.path).rpartition(".")[0]).encode())
        subjects = ([path for path in subjects if dirname(path) == dirname(test.file.path)] or subjects)[:3]
        imported = [path for name in NAME.findall(test.file.text[:3000]) for path in self._stem_paths(name)]
        found = self._defined(calls, Route.TESTED, [*subjects, *imported])
        onward: dict[bytes, float] = {}
        for each in sorted(found, key=lambda each: -each.weight)[:5]:
            for name in each.source.calls(each.span)[:12]:
                if name not in calls:
                    onward.setdefault(name, each.weight / 2)
        found += self._defined(onward, Route.TESTED)
        for source in filter(None, map(self._files.open, subjects)):
            found.append(Reached(source, b"", range(len(source.lines)), Route.TESTED, weight / len(subjects)))
        return [each for each in found if (each.source, each.span) != (test, span)]

    def _defined(
        self, weights: Mapping[bytes, float], route: Route, likely: Sequence[str] = ()
    ) -> list[Reached]:
        names = sorted(weights, key=weights.__getitem__, reverse=True)[:MOST_NAMES]
        votes = defaultdict(float, dict.fromkeys(likely, 1.0))
        for name in names:
            for path, share in self._homes(name):
                votes[path] += share * weights[name] / weights[names[0]]
        for path in sorted(votes, key=votes.__getitem__, reverse=True)[:FILES_SEARCHED]:
            self._files.open(path)
        sources = [s for s in self._files.opened.values() if s and s.file.kind != FileKind.DOCUMENTATION]
        reached = []
        for name in names:
            found = [(source, span) for source in sources for span in source.entered(name)]
            if len(found) <= MOST_DEFINITIONS:
                reached += [
                    Reached(source, name, span, route, weights[name] / len(found)) for source, span in found
                ]
        return reached

    def _homes(self, name: bytes) -> Iterable[tuple[str, float]]:
        """Files that may define it: those called after it, and those of the first commits that added it."""
        yield from ((path, 1) for path in self._stem_paths(name))
        revision = self._files.revision
        adders = self._added_names.commits_with(crc32(name), len(revision.commits))
        for position in adders[:2].tolist():
            changed = [file for file in revision.commits[position].files if file.kind <= FileKind.TEST]
            lines = sum(file.code_added for file in changed) + 1
            for file in sorted(changed, key=lambda file: -file.code_added)[:FILES_SEARCHED]:
                for _, path in self._files.matching(file.path)[:1]:  # It may have been moved since.
                    yield path, file.code_added / lines / len(adders) ** 0.5

    def _stem_paths(self, name: bytes) -> list[str]:
        paths, kinds = self._by_stem.get(_key(name), []), self._files.revision.past.kinds
        if len(paths) > MOST_NAMESAKES:
            return []
        return [path for path in paths if kinds.of(path, False) == FileKind.PRODUCTION]


def _key(name: bytes) -> bytes:
    """`SlotPool` lives in `slot_pool.py`, `slot-pool.ts` or `SlotPool.java`."""
    return name.lower().translate(None, b"-_")


def _fading(names: Iterable[bytes], first: float = 1) -> dict[bytes, float]:
    return {name: first / (1 + 0.3 * index) for index, name in enumerate(dict.fromkeys(names))}
