"""The history of the files that some changes touch, indexed for looking findings up."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

from bot.analysis.findings.undoing import Patch, is_telling
from bot.analysis.snapshot import Snapshot
from bot.history.effects.digests import read_digests
from bot.history.records import Commit, Evidence, FileChange

MOST_CANDIDATES = 200  # For one change, the newest.


class Past:
    def __init__(self, snapshot: Snapshot, changes: Sequence[Commit]) -> None:
        self.history, self.labels, self.config = snapshot.history, snapshot.labels, snapshot.config
        self.commits = self.history.commits
        self.is_fix: list[bool] = self.labels.is_fix.tolist()
        self.reverts: dict[int, list[int]] = defaultdict(list)  # A revert -> what it reverts.
        self.reverted_at: dict[int, int] = {}
        for link in self.history.stated_links:
            if link.evidence == Evidence.REVERT:
                self.reverts[link.fix].append(link.introducer)
                self.reverted_at.setdefault(link.introducer, link.fix)
        self._touches: dict[int, list[tuple[int, FileChange]]] = {
            file.file_id: [] for change in changes for file in change.files
        }
        self._removed: dict[str, list[int]] = defaultdict(list)  # When a path was deleted or renamed.
        for position, commit in enumerate(self.commits):
            for file in commit.files:
                if file.status in "DR":
                    self._removed[file.old_path or file.path].append(position)
                if file.file_id in self._touches:
                    self._touches[file.file_id].append((position, file))
        self._steps = {step.sha: step for step in self.history.steps}
        self._patches: dict[int, Patch] = {}
        self._removals: dict[int, dict[int, list[int]]] = {}

    def product(self, commit: Commit) -> list[FileChange]:
        ignore = self.config.ignore
        return [f for f in commit.files if (f.digests or f.alters_product) and not ignore.has_path(f.path)]

    def touches(self, file: FileChange, known: int, limit: int) -> list[int]:
        """The last commits before `known` to change the file, oldest first."""
        touches = self._touches[file.file_id]
        end = bisect_left(touches, known, key=lambda touch: touch[0])
        return [position for position, _ in touches[max(end - limit, 0) : end]]

    def parallel_to(self, change: Commit, known: int, base: str) -> range:
        """The positions that landed before the change, and are not its ancestors."""
        if step := self._steps.get(change.sha):
            return range(step.forked_at, step.branch_start)
        fork = self._steps.get(base)
        return range(fork.count, known) if fork else range(0)

    def is_removed(self, path: str, since: int, known: int) -> bool:
        return any(since <= position < known for position in self._removed.get(path, ()))

    def patch(self, position: int) -> Patch:
        if position not in self._patches:
            self._patches[position] = Patch(self.product(self.commits[position]))
        return self._patches[position]

    def candidates(self, patch: Patch, known: int) -> set[int]:
        """The fixes and reverts that last changed one of its files, or removed a line that it adds."""
        found: set[int] = set()
        for hunk in patch.hunks:
            found.update(p for p in self.touches(hunk.file, known, 1) if self.is_fix[p] or p in self.reverts)
            if hunk.added and hunk.file.status != "A":
                removals = self._removals_from(hunk.file.file_id)
                lines: Iterable[int] = list(filter(is_telling, hunk.added)) or hunk.added
                found.update(position for line in lines for position in removals.get(line, ()))
        return set(sorted(position for position in found if position < known)[-MOST_CANDIDATES:])

    def _removals_from(self, file_id: int) -> dict[int, list[int]]:
        if file_id not in self._removals:
            removals = self._removals[file_id] = defaultdict(list)
            for position, file in self._touches[file_id]:
                if file.deleted and (self.is_fix[position] or position in self.reverts):
                    for line in {line for digest in read_digests(file.digests) for line in digest.old}:
                        removals[line].append(position)
        return self._removals[file_id]
