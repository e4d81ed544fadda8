"""The longer view: where fixes go, how many there are, and what the scores have meant."""

from bisect import bisect_left
from collections import Counter
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bot.analysis.risk.table import product_files
from bot.analysis.snapshot import Snapshot
from bot.history.order import DAY

YEAR = 365 * DAY
MOST_SPOTS = 5
FEWEST_FIXES = 2
MOST_PERIODS = 12
FEWEST_COMMITS = 20  # A share of fewer says little.
SCORE_BANDS = (0, 0.1, 0.2, 0.4, 0.6, 1)


class HotSpot(NamedTuple):
    path: str
    fixes: int
    changes: int


class Period(NamedTuple):
    name: str
    fixes: int
    commits: int


class Band(NamedTuple):
    start: float
    end: float
    fixed: int
    commits: int


def hot_spots(snapshot: Snapshot) -> list[HotSpot]:
    """The product's files with the most fixes in the year up to the newest commit."""
    commits, table = snapshot.history.commits, snapshot.feature_table
    start = bisect_left(commits, commits[-1].clock - YEAR, key=lambda commit: commit.clock)
    changes: Counter[int] = Counter()
    fixes: Counter[int] = Counter()
    for position in (start + np.flatnonzero(table.is_original[start:])).tolist():
        files = [file.file_id for file in product_files(commits[position], snapshot.config.ignore)]
        changes.update(files)
        fixes.update(files if snapshot.risk.bugs.is_fix[position] else ())
    latest = {file.file_id: file for commit in commits[start:] for file in commit.files}
    return [
        HotSpot(latest[file_id].path, count, changes[file_id])
        for file_id, count in fixes.most_common()
        if count >= FEWEST_FIXES and latest[file_id].status != "D"
    ][:MOST_SPOTS]


def fixes_over_time(snapshot: Snapshot) -> list[Period]:
    """The latest months, quarters or years, idle ones too. Empty if they would show no trend."""
    clocks = np.array([commit.clock for commit in snapshot.history.commits])
    months = clocks.astype("datetime64[s]").astype("datetime64[M]").astype(int)
    length = next((n for n in (1, 3) if months[-1] // n - months[0] // n < MOST_PERIODS), 12)
    periods = months // length - months[0] // length
    commits, fixes = np.bincount(periods), np.bincount(periods, snapshot.labels.is_fix)
    if len(clocks) < FEWEST_COMMITS or len(commits) < 2 or not fixes.any():
        return []
    return [
        Period(
            _period_name(int(months[0] // length + index) * length, length),
            int(fixes[index]),
            int(commits[index]),
        )
        for index in range(len(commits))
    ][-MOST_PERIODS:]


def score_bands(snapshot: Snapshot) -> list[Band]:
    """Calibration: how often commits later needed a fix, by the score that they had at the time."""
    outcomes = snapshot.risk.outcomes
    scores, fixed = snapshot.walk.risk[outcomes.settled], outcomes.inducing[outcomes.settled]
    bands = []
    for start, end in pairwise(SCORE_BANDS):
        inside = (start < scores) & (scores <= end)
        if inside.sum() >= FEWEST_COMMITS:
            bands.append(Band(start, end, int(fixed[inside].sum()), int(inside.sum())))
    return bands if len(bands) > 1 else []


def _period_name(month: int, length: int) -> str:
    first = datetime(1970 + month // 12, month % 12 + 1, 1, tzinfo=UTC)
    return {1: f"{first:%b %Y}", 3: f"{first.year} Q{month % 12 // 3 + 1}", 12: str(first.year)}[length]
