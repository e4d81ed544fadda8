"""Kamei et al.'s change features, as docs/how-it-works.md defines them."""

from array import array
from collections import defaultdict
from math import log2

import numpy as np

from bot.history.history import History
from bot.history.order import DAY
from bot.history.records import Commit

FEATURE_NAMES = ("ns", "nd", "nf", "entropy", "la", "ld", "lt", "ndev", "age", "nuc", "exp", "rexp", "sexp")
DAYS_A_YEAR = 365.25


class _FileLog:
    """Sets of commits and of people are integers used as bit sets, which makes their unions cheap."""

    __slots__ = ("changed_at", "commits", "first", "people")

    def __init__(self, first: int) -> None:
        self.first = first  # The position of bit 0 of `commits`.
        self.commits = self.people = self.changed_at = 0


class _AuthorLog:
    def __init__(self, number: int) -> None:
        self.bit = 1 << number
        self.count = 0
        # Commits are tallied by day, so the cost of `rexp` stops growing with a busy author's count.
        self.days, self.commits_that_day = array("d"), array("d")
        self.subsystems: defaultdict[str, int] = defaultdict(int)

    def experience(self, day: int, subsystems: set[str]) -> tuple[float, ...]:
        days_plus_a_year = np.maximum(day + DAYS_A_YEAR - np.frombuffer(self.days), DAYS_A_YEAR)
        recent = DAYS_A_YEAR * (np.frombuffer(self.commits_that_day) / days_plus_a_year).sum()
        here = 0
        for subsystem in subsystems:
            here |= self.subsystems[subsystem]
        return self.count, recent, here.bit_count()

    def add(self, day: int, subsystems: set[str]) -> None:
        if self.count and self.days[-1] == day:
            self.commits_that_day[-1] += 1
        else:
            self.days.append(day)
            self.commits_that_day.append(1)
        for subsystem in subsystems:
            self.subsystems[subsystem] |= 1 << self.count
        self.count += 1


def kamei_features(history: History) -> np.ndarray:
    """A row of FEATURE_NAMES for each commit."""
    people = [finding.person for finding in history.findings]
    authors = {person: _AuthorLog(number) for number, person in enumerate(dict.fromkeys(people))}
    logs: dict[int, _FileLog] = {}
    rows = []
    for position, (commit, person) in enumerate(zip(history.commits, people, strict=True)):
        author, day = authors[person], commit.authored // DAY
        subsystems = {file.path[: file.path.find("/") + 1] for file in commit.files}
        earlier = [logs[file.file_id] for file in commit.files if file.file_id in logs]
        rows.append(
            (
                len(subsystems),
                *_size(commit),
                *_file_history(commit, earlier),
                *author.experience(day, subsystems),
            )
        )
        author.add(day, subsystems)
        for file in commit.files:
            log = logs.get(file.file_id) or logs.setdefault(file.file_id, _FileLog(position))
            log.commits |= 1 << (position - log.first)
            log.people |= author.bit
            log.changed_at = commit.authored
    return np.array(rows, dtype=float).reshape(-1, len(FEATURE_NAMES))


def _size(commit: Commit) -> tuple[float, ...]:
    added = deleted = before = 0
    for file in commit.files:
        added, deleted, before = added + file.added, deleted + file.deleted, before + file.lines_before
    total = added + deleted
    sizes = [size for file in commit.files if (size := file.added + file.deleted)]
    entropy = sum(size / total * log2(total / size) for size in sizes)
    directories = {file.path.rpartition("/")[0] for file in commit.files}
    return len(directories), len(commit.files), entropy, added, deleted, before


def _file_history(commit: Commit, logs: list[_FileLog]) -> tuple[float, ...]:
    if not logs:
        return 0, 0, 0
    first = min(log.first for log in logs)
    people = commits = age = 0
    for log in logs:
        people |= log.people
        commits |= log.commits << (log.first - first)
        age += max(commit.authored - log.changed_at, 0)
    return people.bit_count(), age / len(logs) / DAY, commits.bit_count()
