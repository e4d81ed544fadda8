"""Parsing the output of `git diff-tree --raw -p`.

Every line of file content starts with `+`, `-`, `\\` or a space, so markers are safe at the start of a line.
"""

import codecs
import re
from collections.abc import Iterator
from mmap import MADV_DONTNEED, mmap

from msgspec import Struct

from bot.git import limits
from bot.git.limits import ChangeTooLarge
from bot.git.process import GitError, text

SETTINGS = (*limits.BIG_FILES, "-c", "core.quotePath=true")
LISTING = ("-r", "--raw", "--no-abbrev")
RENAMES = ("-M", "-l1000")
PATCH = (*LISTING, *RENAMES, "-p", "-U0", "--indent-heuristic")
COMBINED_LISTING = (*LISTING, "-c", "--combined-all-paths")
# Without a line of context, git leaves out lines of a combined hunk that the numbering needs.
COMBINED = (*COMBINED_LISTING, "-p", "-U1")

COMMIT_HEADER = "\x01" * 63  # The longer a marker, the further a search for it can skip.
COMMIT_MARK = f"\n{COMMIT_HEADER}".encode()
FILE_MARK = b"\ndiff --"
SUBMODULE = b"160000"
HUNK_HEADER = re.compile(rb"(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@ ?([^\n]*)")
NO_FINAL_NEWLINE = b"\n\\ No newline at end of file"
STRIDE = 8 * limits.MB  # Of mapped output that stays in memory.
LARGE = limits.MB  # A smaller patch can reach no limit.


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


def commit_spans(output: mmap | bytes) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(output):
        end = len(output)
        for at in range(start, end, STRIDE):
            if found := output.find(COMMIT_MARK, at, at + STRIDE + len(COMMIT_MARK)) + 1:
                end = found
                break
            _release(output)
        yield start, end
        start = end


def parse_diff(output: mmap | bytes, start: int, end: int) -> list[FileDiff]:
    """Git lists some files without a patch, such as one that a merge only renames, so they pair by name."""
    sections = _sections(output, start, end - 1)
    listing = next(sections, b"").split(b"\n", limits.MAX_FILES + 3)
    if len(listing) > limits.MAX_FILES + 3:
        raise ChangeTooLarge(f"it touches over {limits.MAX_FILES:,} files at once")
    size, hunks_left = end - start, limits.MAX_HUNKS
    diffs = []
    section = next(sections, b"")
    for line in listing:
        if not line.startswith(b":"):
            continue
        diff, title = _listed(line)
        diffs.append(diff)
        if not section or not (section.startswith(title) or section == title[:-1]):
            continue
        is_whole_file = diff.status in "AD"
        if size > LARGE and not is_whole_file and (hunks_left := hunks_left - section.count(b"\n@@")) < 0:
            raise ChangeTooLarge(f"it edits over {limits.MAX_HUNKS:,} places at once")
        if len(diff.old_paths) > 1:
            if diff.blob.strip(b"0") and diff.blob not in diff.old_blobs:  # Neither deleted nor only renamed.
                diff.hunks = _combined_hunks(section, len(diff.old_paths))
        elif diff.status == "T":  # A file that becomes a link is printed as a deletion, then an addition.
            removal, addition = _hunks(section), _hunks(next(sections))
            deleted, added = sum(h.deleted for h in removal), sum(h.added for h in addition)
            diff.hunks = [[Hunk(0, deleted, added, b"", b"".join(h.body for h in removal + addition))]]
        else:
            diff.hunks = [_hunks(section, 1 if is_whole_file else -1)]
        diff.is_binary = not any(diff.hunks) and b"\nBinary files " in section
        if size > (limits.BULK_PATCH if is_whole_file else limits.MAX_READ_PATCH):
            _drop_text(diff)
        section = next(sections, b"")
    if section:
        raise GitError(f"git printed a patch for a file that it did not list: {text(section[1:200])!r}")
    if size > LARGE:
        read = [hunk.added + hunk.deleted for diff in diffs if diff.has_text for hunk in diff.hunks[0]]
        if sum(read) > limits.MAX_READ_LINES or len(read) > limits.MAX_READ_HUNKS:
            for diff in diffs:
                _drop_text(diff)
    return diffs


def _drop_text(diff: FileDiff) -> None:
    if any(diff.hunks):
        diff.has_text = False
        diff.hunks = [[Hunk(h.start, h.deleted, h.added) for h in hunks] for hunks in diff.hunks]


def _sections(output: mmap | bytes, start: int, end: int) -> Iterator[bytes]:
    """The listing, then each file's patch."""
    while start < end:
        found = output.find(FILE_MARK, start + 1, min(end, start + limits.MAX_SECTION_BYTES))
        if found < 0:
            found = end
            if end - start > limits.MAX_SECTION_BYTES:
                most = limits.MAX_SECTION_BYTES // limits.MB
                raise ChangeTooLarge(f"its list of files, or one file's patch, is over {most} MB")
        yield output[start:found]
        if start // STRIDE != found // STRIDE:
            _release(output)
        start = found


def _release(output: mmap | bytes) -> None:
    """Gives back the mapped pages."""
    if isinstance(output, mmap):
        output.madvise(MADV_DONTNEED)


def _listed(line: bytes) -> tuple[FileDiff, bytes]:
    """The file, and the line that starts its patch."""
    header, *names = line.split(b"\t")
    if not line.startswith(b"::"):
        old_mode, mode, old_blob, blob, status = header.split()
        is_submodule = mode == SUBMODULE or (old_mode[1:] == SUBMODULE and status == b"D")
        old, new = names[0], names[-1]
        diff = FileDiff(
            chr(status[0]), [unquoted_path(old)], [old_blob], unquoted_path(new), blob, [[]], is_submodule
        )
        old = b'"a/' + old[1:] if old.startswith(b'"') else b"a/" + old
        new = b'"b/' + new[1:] if new.startswith(b'"') else b"b/" + new
        return diff, b"\ndiff --git %s %s\n" % (old, new)
    fields = header.lstrip(b":").split()
    parents = len(fields) // 2 - 1
    *old_paths, path = map(unquoted_path, names)
    *old_blobs, blob = fields[parents + 1 : -1]
    diff = FileDiff("M", old_paths, old_blobs, path, blob, [[]] * parents, fields[parents] == SUBMODULE)
    return diff, b"\ndiff --combined %s\n" % names[-1]


def unquoted_path(name: bytes) -> str:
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
    if section.count(b"\n") * parents > 2 * limits.MAX_READ_LINES:
        raise ChangeTooLarge(f"a merge in it changes over {limits.MAX_READ_LINES:,} lines of one file")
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
