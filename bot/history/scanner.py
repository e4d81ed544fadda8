"""One pass over commits in landing order, continuing from what has been scanned."""

import time
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress

from bot.errors import EmblemError
from bot.git.limits import ChangeTooLarge
from bot.git.objects import Header, Objects
from bot.git.spool import Diff, readable
from bot.history.blame.edits import EditedFile, names_in
from bot.history.blame.file_versions import FileVersions
from bot.history.blame.lines import MAX_COMMITS, NOBODY
from bot.history.blame.ownership import Ownership
from bot.history.blame.removals import Removals
from bot.history.cache import HistoryCache
from bot.history.conventions import Conventions
from bot.history.file_kinds import FileKinds
from bot.history.order import DAY, FirstParentTree, Step
from bot.history.records import Commit
from bot.history.summary import summarise
from bot.history.szz.clues import Clues, gather_clues
from models.references import pull_request_number

LONGEST_UNCONFIRMED_GAP = 30 * DAY
MERGE_MESSAGE = 600  # Characters that are kept.


class Scanner:
    """Appends to its own copies of `steps` and `commits`. Saving is up to the caller."""

    def __init__(
        self,
        objects: Objects,
        cache: HistoryCache,
        conventions: Conventions,
        steps: Sequence[Step],
        commits: Sequence[Commit],
        new: Mapping[str, Sequence[str]],
    ) -> None:
        """`new` has the commits to scan, in landing order, with their parents."""
        if len(steps) + len(new) > MAX_COMMITS:
            raise EmblemError(
                f"this history has over {MAX_COMMITS:,} commits, which is more than Emblem reads"
            )
        self._objects, self._ignored = objects, conventions.ignored
        self.steps, self.commits = list(steps), list(commits)
        self.step_of = {sha: number for number, sha in enumerate([*(step.sha for step in steps), *new])}
        self._new = {sha: [self.step_of[parent] for parent in parents] for sha, parents in new.items()}
        all_parents = [*(step.parents for step in steps), *self._new.values()]
        self.versions = FileVersions(cache, FirstParentTree(all_parents))
        files_seen = steps[-1].files_seen if steps else 0
        self.removals = Removals(cache)
        kinds = FileKinds(conventions.linguist)
        self.ownership = Ownership(objects, self.versions, self.removals, kinds, files_seen)

    def scan(self, main_line: Container[str] = ()) -> Iterator[tuple[Step, Commit | None, Clues | None]]:
        objects, steps, commits, shas = self._objects, self.steps, self.commits, list(self.step_of)
        merges = {sha: shas[parents[0]] for sha, parents in self._new.items() if len(parents) > 1}
        patches = objects.diffs([sha for sha in self._new if sha not in merges])
        merged = objects.merge_diffs(merges)
        headers = objects.headers(list(self._new))

        clock, branch_start = commits[-1].clock if commits else 0, len(commits)
        landing_dates = _landing_dates(list(self._new), headers, main_line)
        for (sha, parents), header, landed in zip(self._new.items(), headers, landing_dates, strict=True):
            number, on_main_line = len(steps), sha in main_line
            commit = clues = None
            too_large = ""
            date = min(header.committed, landed)
            count = len(commits) + (sha not in merges)
            forked_at = count if on_main_line else max((steps[p].forked_at for p in parents), default=0)
            if sha in merges:
                self._read_merge(number, parents, *next(merged))
            else:
                clock = _advanced(clock, [*(step.date for step in steps[-2:]), date])
                files, too_large = self._read_commit(sha, parents, next(patches))
                names = names_in(files)
                commit = summarise(sha, header, clock, files, names, objects)
                clues = gather_clues(commit, files, names, forked_at, branch_start)
                commits.append(commit)
            pull_request = pull_request_number(header.message.partition("\n")[0])
            files_seen = self.ownership.files_seen
            steps.append(
                Step(
                    sha,
                    parents,
                    on_main_line,
                    date,
                    count,
                    forked_at,
                    branch_start,
                    pull_request,
                    files_seen,
                    header.message[:MERGE_MESSAGE] if sha in merges else "",
                    too_large,
                )
            )
            if on_main_line:
                branch_start = count
            yield steps[-1], commit, clues

    def _read_commit(self, sha: str, parents: list[int], diff: Diff) -> tuple[list[EditedFile], str]:
        """Its files, or none and the reason why it is set aside. Its lines are then nobody's."""
        number, is_ignored = len(self.steps), sha in self._ignored
        # A shallow clone's oldest commit seems to write every line.
        is_cut_off = self._objects.is_cut_off(sha)
        blame, position = (NOBODY, NOBODY) if is_cut_off else (number, len(self.commits))
        try:
            files = self.ownership.read(
                readable(diff), next(iter(parents), None), blame, position, is_ignored
            )
        except ChangeTooLarge as refusal:
            return [], refusal.reason
        self.ownership.record(files, number, blame, NOBODY if is_ignored else position)
        return [] if is_cut_off else files, ""

    def _read_merge(self, number: int, parents: list[int], incoming: Diff, combined: Diff) -> None:
        with suppress(ChangeTooLarge):
            resolved = combined if isinstance(combined, list) else []
            self.ownership.record_merge(number, parents, readable(incoming), resolved)


def _advanced(clock: int, latest_dates: list[int]) -> int:
    """Any one date may be wrong, so the newest counts only as far as the two before it bear it out."""
    middle = sorted(latest_dates)[(len(latest_dates) - 1) // 2]
    date = min(latest_dates[-1], middle + LONGEST_UNCONFIRMED_GAP)
    return clock if max(middle, latest_dates[-1]) > time.time() + DAY else max(clock, date)


def _landing_dates(shas: list[str], headers: list[Header], main_line: Container[str]) -> list[int]:
    dates, landed = [], None
    for sha, header in zip(reversed(shas), reversed(headers), strict=True):
        if sha in main_line or landed is None:
            landed = header.committed
        dates.append(landed)
    return dates[::-1]
