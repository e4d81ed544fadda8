"""From the frames of a failure to lines of the repository's files."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname, splitext
from typing import NamedTuple

from bot.analysis.failures.frames import Frame, Role
from bot.analysis.suspects.source import Source
from bot.history.past import Revision
from bot.history.records import FileKind

MOST_FILES_READ = 150
MOST_NAMESAKES = 12
MOST_PLACES = 60
UNNAMED_TEST = 8  # Lines above the failing one that stand for a block such as `it("...")`.
# Where other people's code is installed. A file there is ours only if more than its name agrees.
INSTALLED = re.compile(
    r".*(?:(?:site|dist)-packages|node_modules|/lib/python[\d.]*|/usr/include|/usr/local/go/src|/pkg/mod|/gems"
    r"|/lib/ruby|\.cargo/registry|/rustc/\w+|/sysdeps|libsanitizer|^internal(?=/.*\.js$))/"
)
PACKAGE = re.compile(rb"^package ([\w.]+)", re.MULTILINE)
COMPILED_FROM = {".js": (".ts", ".tsx", ".jsx"), ".mjs": (".mts", ".ts"), ".cjs": (".cts", ".ts")}


class Place(NamedTuple):
    source: Source
    line: int | None  # From 0. None if only the file is known.
    is_exact: bool  # Rather than somewhere in the right function.
    function: bytes
    span: range  # The function's lines.
    role: Role
    trace: int  # Among the stacks with a frame of ours, from 1.
    number: int  # Of the frame in its trace, from 1.
    weight: float

    @property
    def is_failing_test(self) -> bool:
        """Then the rest of its file, which holds other tests, tells nothing."""
        return self.source.file.kind == FileKind.TEST and self.role in (
            Role.CALL,
            Role.ASSERTION,
            Role.MENTION,
        )


class Files:
    """The files of one revision, each read at most once."""

    def __init__(self, revision: Revision) -> None:
        self.revision = revision
        self.opened: dict[str, Source | None] = {}
        self._by_name = defaultdict(list)
        for path in revision.blobs:
            self._by_name[path.rpartition("/")[2].removesuffix(".in")].append(path)

    def open(self, path: str) -> Source | None:
        if path not in self.opened and len(self.opened) < MOST_FILES_READ:
            file = self.revision.read(path)
            self.opened[path] = Source(file) if file and len(file.writers) else None
        return self.opened.get(path)

    def matching(self, printed: str, beside: Sequence[str] = ()) -> list[tuple[float, str]]:
        """The paths that a printed one may mean, best first, with how well each agrees."""
        stem, ending = splitext(basename(printed).removesuffix(".in"))
        paths = self._by_name.get(stem + ending, [])
        paths = paths or [
            p for other in COMPILED_FROM.get(ending, ()) for p in self._by_name.get(stem + other, [])
        ]
        folders = printed.split("/")[:-1]
        is_foreign = "/" in INSTALLED.sub("", printed) and INSTALLED.match(printed)
        near = {path.rpartition("/")[0] for path in beside}
        scored = []
        for path in paths:
            own = path.split("/")[:-1]
            pairs = zip(reversed(own), reversed(folders), strict=False)
            same = next((n for n, (a, b) in enumerate(pairs) if a != b), min(len(own), len(folders)))
            if same or not is_foreign:
                hints = 0.5 * (same == len(own) and bool(folders)) + 0.2 * len({*own} & {*folders})
                scored.append((same + hints + 0.3 * ("/".join(own) in near), path))
        if len(scored) > MOST_NAMESAKES:
            scored.sort(key=lambda pair: -self.revision.last_change(pair[1]))
        return sorted(scored, key=lambda pair: -pair[0])[:MOST_NAMESAKES]


def locate(traces: Sequence[Sequence[Frame]], names: Sequence[str], files: Files) -> list[Place]:
    """Frames outside the repository are dropped, and count for nothing in how deep the others lie."""
    places: dict[tuple[str, int | None], Place] = {}
    rank = stacks = 0
    for trace in traces:
        depth, known = 0, len(places)
        for number, frame in enumerate(trace, start=1):
            found = _likeliest(frame, names, files, [path for path, _ in places]) if frame.path else []
            for source, line, is_exact in found:
                name, span = (b"", range(0)) if line is None else source.function_around(line)
                if line is not None and not name and source.file.kind == FileKind.TEST:
                    span = range(max(line - UNNAMED_TEST, 0), line + 1)
                weight = 1 / (1 + 0.4 * depth) / (1 + 0.3 * rank) / len(found)
                place = Place(source, line, is_exact, name, span, frame.role, stacks + 1, number, weight)
                if weight > places.setdefault((source.file.path, line), place).weight:
                    places[source.file.path, line] = place
            depth += bool(found)
            if len(places) >= MOST_PLACES:
                return list(places.values())
        rank += len(places) > known
        stacks += len(places) > known and trace[0].role == Role.CALL
    return list(places.values())


def _likeliest(
    frame: Frame, names: Sequence[str], files: Files, beside: Sequence[str]
) -> list[tuple[Source, int | None, bool]]:
    options = list(_options(frame, names, files, beside))
    best = max((score for score, _ in options), default=0)
    return [option for score, option in options if score > best - 0.1][:3]


def _options(
    frame: Frame, names: Sequence[str], files: Files, beside: Sequence[str]
) -> Iterator[tuple[float, tuple[Source, int | None, bool]]]:
    matching = files.matching(frame.path, beside)
    for agreement, path in matching:
        if agreement < matching[0][0] - 1.5 or not (source := files.open(path)):
            continue
        function = frame.function.encode()
        lacks_function = bool(function) and function not in source.file.text
        # A namesake, such as another library's `util.c`.
        if agreement < 1 and lacks_function and (len(matching) > 1 or "/" in frame.path):
            continue
        if agreement < 1 and frame.role == Role.CALL and _is_of_another_package(frame, source):
            continue
        is_compiled = splitext(path.removesuffix(".in"))[1] != splitext(frame.path.removesuffix(".in"))[1]
        line, is_exact, is_borne_out = _line(frame, source, -1 if is_compiled else frame.line - 1)
        if line is not None and len(matching) > 1:
            is_borne_out |= any(name.decode() in names for name in source.names(line))
        yield agreement + is_borne_out + 0.4 * is_exact - lacks_function, (source, line, is_exact)


def _is_of_another_package(frame: Frame, source: Source) -> bool:
    declared = frame.path.endswith((".java", ".kt")) and PACKAGE.search(source.file.text[:5000])
    return bool(declared and declared[1].decode().replace(".", "/") != dirname(frame.path))


def _line(frame: Frame, source: Source, line: int) -> tuple[int | None, bool, bool]:
    """The frame's line in our version of the file, whether it is sure, and whether the file bears it out."""
    if len(code := b"".join(frame.code.encode(errors="replace").split())) > 3:
        if 0 <= line < len(source.lines) and b"".join(source.lines[line].split()) == code:
            return line, True, True
        same = [index for index, text in enumerate(source.lines) if b"".join(text.split()) == code]
        if same:
            return min(same, key=lambda index: abs(index - line)), True, True
    if frame.function and (spans := source.definitions(frame.function.encode())):
        # Ruby gives a built-in's frame the line that calls it.
        if any(line in span for span in spans) or line in source.lines_with(frame.function.encode()):
            return line, True, True
        span = min(spans, key=lambda span: min(abs(span.start - line), abs(span.stop - line)))
        return min(max(line, span.start), span.stop - 1), False, True
    if line < 0:
        return None, False, False
    return min(line, len(source.lines) - 1), line < len(source.lines), False
