"""A scanned history, as the rest of Emblem sees it."""

import time
from bisect import bisect_right
from dataclasses import dataclass, field

import numpy as np
from msgspec import Struct

from bot.history.order import DAY, Step
from bot.history.records import Commit, Link


class Finding(Struct, array_like=True, gc=False):
    """What follows for a commit from those before it."""

    author_name: str
    person: str
    suspected: list[Link]  # From the diff and history alone.
    stated: list[Link]


@dataclass(frozen=True)
class History:
    """Lists and arrays are indexed by position, except `steps`, which has the merges too."""

    steps: list[Step]
    commits: list[Commit]
    findings: list[Finding]
    lineage: str  # Changes when commits that were already scanned would now be read differently.
    stamp: str  # Changes when anything here does.
    is_shallow: bool
    position: dict[str, int] = field(init=False, default_factory=dict)  # By commit id.

    def __post_init__(self) -> None:
        self.position.update((commit.sha, position) for position, commit in enumerate(self.commits))

    @property
    def tip(self) -> str:
        return self.steps[-1].sha

    @property
    def stated_links(self) -> list[Link]:
        return [link for finding in self.findings for link in finding.stated]

    def links(self, stated: bool = True) -> list[Link]:
        """Every commit's links, as if it were a fix. What its author states replaces what we suspect."""
        return [
            link for finding in self.findings for link in (stated and finding.stated) or finding.suspected
        ]

    def author_name(self, position: int) -> str:
        return self.findings[position].author_name

    def pull_request(self, position: int) -> int:
        """The number of its own squash, or else of the first merge that brought it in and has one; or 0."""
        steps = self.steps
        for index in range(bisect_right(steps, position, key=lambda step: step.count), len(steps)):
            step = steps[index]
            brings_it = (
                steps[step.parents[0]].count <= position if step.is_merge else step.count == position + 1
            )
            if brings_it and (step.pull_request or step.on_main_line):
                return step.pull_request
        return 0

    def recent(self, seconds: float) -> list[int]:
        """The commits that landed within `seconds` of the newest one."""
        line = [step for step in self.steps if step.on_main_line]
        dates = np.array([step.date for step in line])
        # A date in the future takes the one before it, and any other lone outlier its neighbour's.
        believable = np.where(dates <= time.time() + DAY, np.arange(len(dates)), 0)
        dates = dates[np.maximum.accumulate(believable)]
        if len(dates) > 2:
            dates[-1] = dates[-2] if dates[-1] < dates[-3:-1].min() else dates[-1]
            dates[1:-1] = np.median([dates[:-2], dates[1:-1], dates[2:]], axis=0)
            dates[0] = dates[:2].min()
        inside = np.flatnonzero(dates >= dates[-1] - seconds)
        return [
            position for index in inside for position in range(line[index].branch_start, line[index].count)
        ]
