"""Deciding who wrote each added line, looking through re-spacing, comments, moves and ignored revisions."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, compress

from bot.history.blame.edits import Edit, EditedFile
from bot.history.blame.lines import AUTHORSHIP, FIRST, NOBODY, ORIGIN, STATE
from bot.history.blame.syntax import indentation_matters

# A shorter run of lines, such as `return 0; }`, turns up again by chance. `git blame -M` uses the same size.
SHORTEST_MOVE = 20


def look_through(files: Sequence[EditedFile], step: int, position: int, is_ignored: bool = False) -> None:
    """Fill in every edit of one commit. New code gets `position` as its origin."""
    deleted = _Deleted()
    pending = []
    for file in files:
        by_indent = indentation_matters(file.diff.path)
        rewritten = []
        for edit in file.edits:
            start = len(deleted.keys)
            old = file.old_lines[edit.hunk.start : edit.hunk.start + edit.hunk.deleted]
            if old and edit.new_keys and b"".join(edit.old_keys) == b"".join(edit.new_keys):
                edit.new_lines = [line & AUTHORSHIP | step for line in _aligned(edit, old)]
                if by_indent and _indents(edit.old_code) != _indents(edit.new_code):
                    edit.shifted = list(compress(old, edit.old_keys))
                continue
            if old:
                deleted.keys += filter(None, edit.old_keys)
                deleted.lines += compress(old, edit.old_keys)
            rewritten.append((edit, old, range(start, len(deleted.keys))))
        pending.append(rewritten)

    deleted.index()
    no_code = AUTHORSHIP | step
    # A replaced line hands on who first wrote it and, in an ignored revision, its origin too.
    inherited, written = (AUTHORSHIP, step) if is_ignored else (NOBODY << FIRST, position << ORIGIN | step)
    fresh = no_code if is_ignored else position << FIRST | written
    for rewritten in pending:
        all_keys_recur = all(key in deleted.where for edit, _, _ in rewritten for key in edit.new_keys if key)
        for edit, old, own in rewritten:
            keys = edit.new_keys
            if not keys:
                continue
            if own:
                lines = [line & inherited | written for line in _aligned(edit, old)]
                if b"" in keys:
                    lines = [line if key else no_code for line, key in zip(lines, keys, strict=True)]
            else:
                lines = [fresh if key else no_code for key in keys]
            matches = deleted.match(keys, own, 0 if all_keys_recur else SHORTEST_MOVE)
            for index, source in matches:
                lines[index] = deleted.lines[source] & AUTHORSHIP | step
            edit.new_lines = lines
            edit.code_added = 0 if is_ignored else len(keys) - keys.count(b"") - len(matches)

    for rewritten in [] if is_ignored else pending:
        for edit, _, own in rewritten:
            if deleted.kept.keys().isdisjoint(own):
                edit.changed = deleted.lines[own.start : own.stop]
                edit.changed_keys = deleted.keys[own.start : own.stop]
            else:
                gone = [index for index in own if index not in deleted.kept]
                edit.changed = [deleted.lines[index] for index in gone]
                edit.changed_keys = [deleted.keys[index] for index in gone]
                edit.shifted = [deleted.lines[index] for index in own if deleted.kept.get(index)]
    for file in files:
        for edit in file.edits:
            for index, state in edit.new_states.items():
                edit.new_lines[index] |= state << STATE


class _Deleted:
    """All the lines of code that a commit deletes, in order."""

    def __init__(self) -> None:
        self.keys: list[bytes] = []
        self.lines: list[int] = []
        self.where: dict[bytes, int] = {}
        self.kept: dict[int, bool] = {}  # Lines that were added again -> whether in another place.

    def index(self) -> None:
        self.where = dict(zip(reversed(self.keys), reversed(range(len(self.keys))), strict=True))
        self.keys.append(b"")

    def match(self, added: list[bytes], own: range, shortest_move: int) -> list[tuple[int, int]]:
        """(added line, deleted line) for each line that comes from its own hunk or as part of a move."""
        if self.where.keys().isdisjoint(added):
            return []
        nearby = {self.keys[index]: index for index in reversed(own)}
        runs: list[list[tuple[int, int]]] = [[]]
        expected = own.start if own else -1
        for index, key in enumerate(added):
            if not key:
                continue
            source = expected if self.keys[expected] == key else nearby.get(key, self.where.get(key))
            if source is None:
                expected = -1
                if runs[-1]:
                    runs.append([])
            else:
                expected = source + 1
                runs[-1].append((index, source))
        matches = []
        for run in runs:
            is_long = sum(len(added[index]) for index, _ in run) >= shortest_move
            for index, source in run:
                # A copy is new code: only one added line can be the deleted one.
                if source in own or (is_long and not (shortest_move and source in self.kept)):
                    matches.append((index, source))
                    self.kept[source] = source not in own
        return matches


def _aligned(edit: Edit, old: Sequence[int]) -> Sequence[int]:
    """For each added line, the deleted line that stood as far through the hunk's code."""
    if len(old) == 1:
        return [old[0]] * len(edit.new_keys)
    if len(old) == len(edit.new_keys) and list(map(bool, edit.old_keys)) == list(map(bool, edit.new_keys)):
        return old
    old_ends = list(accumulate(map(len, edit.old_keys)))
    new_starts = list(accumulate(map(len, edit.new_keys), initial=0))
    old_size, new_size = old_ends[-1], new_starts.pop() or 1
    return [
        old[bisect_right(old_ends, start * old_size // new_size)] if key and old_size else AUTHORSHIP
        for start, key in zip(new_starts, edit.new_keys, strict=True)
    ]


def _indents(code: bytes) -> list[int]:
    return [len(line) - len(line.lstrip()) for line in code.split(b"\n") if line.strip()]
