"""A project's size, its mix of work over time, and the files that the work falls on."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import compress, islice

from bot.analysis.snapshot import Snapshot
from bot.analysis.topics.types import count_main_types
from bot.history.history import History
from bot.history.order import DAY
from bot.history.records import Commit, FileChange, FileKind

_MOST_PERIODS = 16
_NOT_WRITTEN_HERE = (FileKind.VENDORED, FileKind.GENERATED, FileKind.DATA)
_YEAR_1980 = 315_532_800


@dataclass(frozen=True)
class Statistics:
    commits: int
    authors: int
    files: int  # Every file that a commit ever touched. A renamed file counts once.
    lines_added: int
    lines_deleted: int
    days_active: int
    first_day: str
    last_day: str
    days_spanned: int


@dataclass(frozen=True)
class Period:
    name: str
    counts: dict[str, int]


@dataclass(frozen=True)
class BusyFile:
    path: str
    changes: int
    fixes: int


def statistics(history: History) -> Statistics:
    commits = history.commits
    changes = [file for commit in commits for file in commit.files]
    days = {_day(commit) for commit in commits}
    return Statistics(
        commits=len(commits),
        authors=len({history.author_name(position) for position in range(len(commits))}),
        files=len({file.file_id for file in changes}),
        lines_added=sum(file.added for file in changes),
        lines_deleted=sum(file.deleted for file in changes),
        days_active=len(days),
        first_day=min(days).isoformat(),
        last_day=max(days).isoformat(),
        days_spanned=(max(days) - min(days)).days + 1,
    )


def mix_over_time(commits: Sequence[Commit], main_types: Sequence[str]) -> list[Period]:
    """By month, quarter or year: the finest that gives a short table. Idle periods are left out."""
    months = [day.year * 12 + day.month - 1 for day in map(_day, commits)]
    length = next((length for length in (1, 3) if max(months) - min(months) < length * _MOST_PERIODS), 12)
    by_period = defaultdict(list)
    for month, name in zip(months, main_types, strict=True):
        by_period[month - month % length].append(name)
    return [
        Period(_period_name(start, length), count_main_types(by_period[start])) for start in sorted(by_period)
    ]


def busiest_files(snapshot: Snapshot, limit: int = 10) -> tuple[list[BusyFile], list[BusyFile]]:
    """The files most often changed, and the product's most often fixed, among those that still exist."""
    table, ignore = snapshot.feature_table, snapshot.config.ignore
    commits = list(compress(snapshot.history.commits, table.is_original))
    latest: dict[int, FileChange] = {file.file_id: file for commit in commits for file in commit.files}
    changes = Counter(file.file_id for commit in commits for file in commit.files)
    fixes = Counter(table.touches["file"][snapshot.risk.bugs.is_fix[table.touches["commit"]]].tolist())

    def top(counts: Counter[int]) -> list[BusyFile]:
        files = (latest[file_id] for file_id, _ in counts.most_common())
        kept = (
            file
            for file in files
            if file.status != "D" and file.kind not in _NOT_WRITTEN_HERE and not ignore.has_path(file.path)
        )
        return [
            BusyFile(file.path, changes[file.file_id], fixes[file.file_id]) for file in islice(kept, limit)
        ]

    return top(changes), top(fixes)


def _day(commit: Commit) -> date:
    """The day it was written, unless its author's clock was plainly wrong."""
    now = time.time()
    seconds = commit.authored if _YEAR_1980 < commit.authored < now + DAY else min(max(commit.clock, 0), now)
    return datetime.fromtimestamp(seconds, UTC).date()


def _period_name(start: int, length: int) -> str:
    year, month = divmod(start, 12)
    return {1: f"{year}-{month + 1:02}", 3: f"{year} Q{month // 3 + 1}", 12: str(year)}[length]
