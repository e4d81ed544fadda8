"""Carrying line ownership from each commit to the next, as `git blame` would find it."""

from array import array
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bot.git import limits
from bot.git.limits import ChangeTooLarge
from bot.git.objects import Objects
from bot.git.patch import FileDiff, Hunk
from bot.history.blame.edits import EditedFile, read_edits
from bot.history.blame.file_versions import STEP_SHIFT, FileVersions, Splice, Version, spliced
from bot.history.blame.lines import AUTHORSHIP, FIRST, NOBODY, ORIGIN, STATE, UNREAD, Lines, repeated
from bot.history.blame.look_through import look_through
from bot.history.blame.removals import Removals
from bot.history.file_kinds import FileKinds
from bot.history.file_kinds.generated import is_generated_after
from bot.history.records import PRODUCT_KINDS

MOST_PARENTS = 100  # Of a merge, in which each incoming file is looked for.


class Ownership:
    def __init__(
        self, objects: Objects, versions: FileVersions, removals: Removals, kinds: FileKinds, files_seen: int
    ) -> None:
        self._objects, self._versions, self._kinds = objects, versions, kinds
        self._removals = removals
        self.files_seen = files_seen
        self._opened = self._restated = 0  # Lines, in the commit being read.

    def read(
        self,
        diffs: Sequence[FileDiff],
        parent: int | None,
        step: int,
        position: int,
        is_ignored: bool = False,
    ) -> list[EditedFile]:
        """Work out a change on top of the step `parent`, without recording it."""
        self._opened = self._restated = 0
        files = [self._open(diff, parent) for diff in diffs]
        # Apart, so that what happens to tests and docs never changes how the product's lines are read.
        product = [file for file in files if file.kind in PRODUCT_KINDS]
        look_through(product, step, position, is_ignored)
        if len(product) < len(files):
            look_through(
                [file for file in files if file.kind not in PRODUCT_KINDS], step, position, is_ignored
            )
        return files

    def record(self, files: Sequence[EditedFile], step: int, blame: int, position: int) -> None:
        for file in files:
            diff = file.diff
            if file.edits:
                self._removals.apply(file, step, position)
            if (
                diff.status == "A"
                and (last := self._versions.at(step, diff.path, diff.blob))
                and last.depth >= 0
            ):
                # A deleted file is back as it was, so only `git blame` takes its lines for new.
                lines = array("q", (line & ~NOBODY | blame for line in self._versions.lines(last)))
                self._add(replace(file, old_lines=lines, is_as_stored=False), step, [])
            elif diff.status != "D":
                self._add(file, step, _splices(file, blame, position))

    def record_merge(
        self, step: int, parents: Sequence[int], incoming: Sequence[FileDiff], combined: Sequence[FileDiff]
    ) -> None:
        """`incoming` lists what differs from the first parent; `combined`, what differs from them all."""
        self._opened = self._restated = 0
        resolved = {diff.path: diff for diff in combined}
        for diff in incoming:
            if diff.status == "D" or diff.blob == diff.old_blobs[0]:
                continue
            found = (self._versions.at(parent, diff.path, diff.blob) for parent in parents[1:MOST_PARENTS])
            if same := next(filter(None, found), None):
                self._versions.adopt(step, diff.path, same)
            elif diff.path in resolved:
                with suppress(ChangeTooLarge):
                    self._resolve(step, parents, resolved[diff.path])

    def _resolve(self, step: int, parents: Sequence[int], diff: FileDiff) -> None:
        """Each line belongs to the first parent that has it, and otherwise to the merge."""
        sides = [self._open(diff, parent, side) for side, parent in enumerate(parents)]
        for side, old_blob in zip(sides, diff.old_blobs, strict=True):
            if old_blob == diff.blob:
                if side.base:  # Otherwise a commit that was set aside wrote it, and it stays unknown.
                    self._versions.adopt(step, diff.path, side.base)
                return
        # Code that a merge writes has no commit of its own to blame, so it keeps the replaced code's origin.
        look_through(sides[:1], step, NOBODY, is_ignored=True)
        lines = spliced(sides[0].old_lines, _splices(sides[0], step, NOBODY))
        for side in sides[1:]:
            theirs = spliced(side.old_lines, _unread_splices(side.hunks, AUTHORSHIP | step))
            for index in _added_indexes(sides[0].hunks):
                if index < len(theirs) and lines[index] & NOBODY == step != theirs[index] & NOBODY:
                    lines[index] = theirs[index]
        known = next((side for side in sides if side.base), sides[0])
        known.old_lines, known.is_as_stored = lines, False
        self._add(known, step, [])

    def _open(self, diff: FileDiff, parent: int | None, side: int = 0) -> EditedFile:
        old_blob = diff.old_blobs[side]
        existed = parent is not None and bool(old_blob.strip(b"0"))
        base = (
            self._versions.at(parent, diff.old_paths[side], old_blob)
            if parent is not None and existed
            else None
        )
        hunks = [] if diff.is_submodule else diff.hunks[side]
        is_as_stored = base.depth >= 0 if base else not existed
        if diff.status == "D" and hunks and not diff.has_text:
            old_lines, length = array("q"), hunks[0].deleted
        else:
            if is_as_stored:
                old_lines = self._versions.lines(base) if base else array("q")
            else:
                old_lines = self._lines_of_unread(base, old_blob, hunks) if hunks else array("q")
            length = len(old_lines)
            if not hunks and len(diff.hunks) == 1:
                old_lines = array("q")
        self._opened += len(old_lines)
        if self._opened > limits.MAX_OPENED_LINES:
            raise ChangeTooLarge(f"the files that it edits hold over {limits.MAX_OPENED_LINES:,} lines")
        if len(old_lines) > limits.MAX_FILE_LINES and hunks:
            diff.has_text = False
        self.files_seen += base is None
        is_generated = bool(base and base.is_generated)
        if hunks and diff.status != "D":
            is_generated = is_generated_after(diff.path, hunks[0], is_generated)
        file_id = base.file_id if base else self.files_seen - 1
        kind = self._kinds.of(diff.path, is_generated)
        file = EditedFile(diff, base, old_lines, file_id, is_generated, kind, hunks, is_as_stored, length)
        if side == 0 and hunks and diff.has_text and file.holds_code:
            read_edits(file, self._objects.content)
            self._restated += len(file.restated)
            if self._restated > limits.MAX_READ_LINES:
                raise ChangeTooLarge(f"it comments over {limits.MAX_READ_LINES:,} lines out or in")
        return file

    def _lines_of_unread(self, base: Version | None, blob: bytes, hunks: list[Hunk]) -> Lines:
        """A file that was binary, too large or set aside until now: its last known change owns it all."""
        content = self._objects.content(blob) if self._objects.size(blob) else b""
        count = content.count(b"\n") + (content[-1:] not in b"\n")
        blame = base.id >> STEP_SHIFT if base else NOBODY
        return repeated(AUTHORSHIP | blame, max(count, hunks[-1].start + hunks[-1].deleted))

    def _add(self, file: EditedFile, step: int, splices: list[Splice]) -> None:
        diff, base = file.diff, file.base
        version = self._versions.new(step, diff.blob, file.file_id, file.is_generated)
        if diff.is_binary or not (file.is_as_stored or file.hunks or file.old_lines):
            self._versions.add_unread(diff.path, version)
        elif not file.is_as_stored:
            self._versions.add_whole(diff.path, version, spliced(file.old_lines, splices))
        else:
            self._versions.add_spliced(diff.path, version, base, splices)


def _splices(file: EditedFile, blame: int, position: int) -> list[Splice]:
    if not file.holds_code:
        return _unread_splices(file.hunks, AUTHORSHIP | blame)
    if not file.edits:
        return _unread_splices(file.hunks, UNREAD << STATE | position << FIRST | position << ORIGIN | blame)
    splices = [
        (edit.hunk.start, edit.hunk.deleted, edit.hunk.added, array("q", edit.new_lines).tobytes())
        for edit in file.edits
    ]
    if file.restated:
        splices += [(index, 1, 1, repeated(line, 1).tobytes()) for index, line in file.restated.items()]
        splices.sort(key=lambda splice: splice[:2])
    return splices


def _unread_splices(hunks: list[Hunk], line: int) -> list[Splice]:
    value = repeated(line, 1).tobytes()
    return [(hunk.start, hunk.deleted, hunk.added, value) for hunk in hunks]


def _added_indexes(hunks: list[Hunk]) -> list[int]:
    indexes: list[int] = []
    shift = 0
    for hunk in hunks:
        indexes += range(hunk.start + shift, hunk.start + shift + hunk.added)
        shift += hunk.added - hunk.deleted
    return indexes
