"""Parsing the output of `git diff-tree --raw -p`.

Every line of file content starts with `+`, `-`, `\\` or a space, so markers are safe at the start of a line.
"""

import codecs
import re
from collections.abc import Iterator
from mmap import MADV_DONTNEED, mmap

from msgspec import Struct

from bot.git.process import text

COMMIT_HEADER = "\x01" * 63  # The longer a marker, the further a search for it can skip.
COMMIT_MARK = f"\n{COMMIT_HEADER}".encode()
FILE_MARK = b"\ndiff --"
SUBMODULE = b"160000"
HUNK_HEADER = re.compile(rb"(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@ ?([^\n]*)")
NO_FINAL_NEWLINE = b"\n\\ No newline at end of file"
# In a larger patch, such as an import of a library, whole new and deleted files are counted but not read.
BULK_PATCH = 8 * 2**20
MAX_PATCH = 64 * 2**20  # In a larger one, no file is read.


class Hunk(Struct, gc=False):
    start: int  # Index of the first deleted line, or of the line that the insertion goes before.
    deleted: int
    added: int
    function: bytes = b""
    body: bytes = b""

    def sides(self) -> tuple[bytes, bytes]:
        """The deleted and the added lines, each joined by newlines."""
        old, _, new = self.body.replace(NO_FINAL_NEWLINE, b"").partition(b"\n+")
        return old[2:].replace(b"\n-", b"\n"), new.replace(b"\n+", b"\n")


class FileDiff(Struct, gc=False):
    status: str
    # One entry for each parent: more than one only in a merge's combined diff.
    old_paths: list[str]
    old_blobs: list[bytes]
    path: str
    blob: bytes
    hunks: list[list[Hunk]]
    is_submodule: bool
    is_binary: bool = False  # To git, which includes files past the size limit.
    has_text: bool = True  # If not, the hunks have only their numbers.


def parse_commits(output: mmap) -> Iterator[list[FileDiff]]:
    start = 0
    while start < len(output):
        end = len(output)
        for at in range(start, end, BULK_PATCH):
            if found := output.find(COMMIT_MARK, at, at + BULK_PATCH + len(COMMIT_MARK)) + 1:
                end = found
                break
            _release(output, at, at + BULK_PATCH)
        yield parse_diff(output, start, end)
        start = end


def parse_diff(output: mmap | bytes, start: int, end: int) -> list[FileDiff]:
    sections = _sections(output, start, end - 1)
    listing = next(sections)
    diffs = [_listed(line) for line in listing.split(b"\n") if line.startswith(b":")]
    for diff, section in zip(diffs, sections, strict=False):
        is_whole_file = diff.status in "AD"
        if diff.status == "T":  # A file that becomes a link is printed as a deletion, then an addition.
            removal, addition = _hunks(section), _hunks(next(sections))
            deleted, added = sum(h.deleted for h in removal), sum(h.added for h in addition)
            diff.hunks = [[Hunk(0, deleted, added, b"", b"".join(h.body for h in removal + addition))]]
        elif len(diff.old_paths) > 1:
            if diff.blob.strip(b"0") and diff.blob not in diff.old_blobs:  # Neither deleted nor only renamed.
                diff.hunks = _combined_hunks(section, len(diff.old_paths))
        else:
            diff.hunks = [_hunks(section, 1 if is_whole_file else -1)]
        diff.is_binary = not any(diff.hunks) and b"\nBinary files " in section
        if end - start > (BULK_PATCH if is_whole_file else MAX_PATCH) and any(diff.hunks):
            diff.has_text = False
            diff.hunks = [[Hunk(h.start, h.deleted, h.added) for h in hunks] for hunks in diff.hunks]
    return diffs


def _sections(output: mmap | bytes, start: int, end: int) -> Iterator[bytes]:
    while (found := output.find(FILE_MARK, start + 1, end)) >= 0:
        yield output[start:found]
        _release(output, start, found)
        start = found
    yield output[start:end]


def _release(output: mmap | bytes, start: int, end: int) -> None:
    """Gives back the mapped pages each time reading passes a multiple of BULK_PATCH."""
    if start // BULK_PATCH != end // BULK_PATCH and isinstance(output, mmap):
        output.madvise(MADV_DONTNEED)


def _listed(line: bytes) -> FileDiff:
    header, *names = line.split(b"\t")
    fields = header.lstrip(b":").split()
    parents = len(fields) // 2 - 1
    paths = [_path(name) for name in names]
    blobs = fields[parents + 1 : -1]
    is_submodule = fields[parents] == SUBMODULE or (fields[0] == SUBMODULE and fields[-1] == b"D")
    status = chr(fields[-1][0]) if parents == 1 else "M"
    return FileDiff(status, paths[:parents], blobs[:-1], paths[-1], blobs[-1], [[]] * parents, is_submodule)


def _path(name: bytes) -> str:
    if name.startswith(b'"'):
        # Escaping the undecodable bytes keeps two such names apart.
        return codecs.escape_decode(name[1:-1])[0].decode(errors="backslashreplace")
    return text(name)


def _hunks(section: bytes, most: int = -1) -> list[Hunk]:
    hunks = []
    for piece in section.split(b"\n@@ -", most)[1:]:
        header = HUNK_HEADER.match(piece)
        assert header
        line, deleted, added, function = header.groups(b"1")
        start = int(line) - (deleted != b"0")
        hunks.append(Hunk(start, int(deleted), int(added), function, piece[header.end() :]))
    return hunks


def _combined_hunks(section: bytes, parents: int) -> list[list[Hunk]]:
    """A merge's diff, which has a column of signs for each parent, as one ordinary diff per parent."""
    pieces = [piece.split(b"\n") for piece in section.split(b"\n" + b"@" * (parents + 1) + b" ")[1:]]
    return [list(_hunks_against(pieces, parent, parents)) for parent in range(parents)]


def _hunks_against(pieces: list[list[bytes]], parent: int, parents: int) -> Iterator[Hunk]:
    shift = 0  # Lines that the result has gained on this parent so far.
    for header, *lines in pieces:
        at = max(int(header.split()[parents][1:].partition(b",")[0]) - 1, 0)
        old: list[bytes] = []
        new: list[bytes] = []
        for line in (*lines, b" " * parents):
            sign = line[parent : parent + 1]
            if sign == b"-":
                old.append(b"\n-" + line[parents:])
            elif sign == b"+":
                new.append(b"\n+" + line[parents:])
            elif b"-" not in line[:parents]:
                if old or new:
                    yield Hunk(at - shift, len(old), len(new), b"", b"".join(old + new))
                at, shift = at + len(new) + 1, shift + len(new) - len(old)
                old, new = [], []
