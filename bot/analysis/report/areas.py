"""Rows grouped by the folder that they work in, with the tests that usually change with that code."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bot.analysis.report.worklist import Row
from bot.analysis.risk.table import product_files
from bot.analysis.snapshot import Snapshot
from bot.history.records import FileChange, FileKind

RECENT_COMMITS = 3000
SWEEPING_FILES = 20  # Such a commit joins files that have nothing to do with each other.
# An association rule "this file => that test" needs this support and confidence.
SUPPORT, CONFIDENCE = 3, 0.15
MOST_TESTS = 3


class Area(NamedTuple):
    folder: str  # Empty for the root.
    rows: list[Row]
    tests: list[str]


def by_area(snapshot: Snapshot, rows: Sequence[Row]) -> list[Area]:
    """In the order of their first rows. A commit belongs where it changes most."""
    grouped: defaultdict[str, list[Row]] = defaultdict(list)
    main_files: defaultdict[str, set[int]] = defaultdict(set)
    for row in rows:
        files = product_files(row.commit, snapshot.config.ignore) or row.commit.files
        main = max(files, key=lambda file: file.code_added + file.code_deleted)
        folder = main.path.rpartition("/")[0]
        grouped[folder].append(row)
        main_files[folder].add(main.file_id)
    tests = _usual_tests(snapshot, set().union(*main_files.values()))
    areas = []
    for folder, members in grouped.items():
        support = sum((tests[file_id] for file_id in sorted(main_files[folder])), Counter())
        areas.append(Area(folder, members, [path for path, _ in support.most_common(MOST_TESTS)]))
    return areas


def _usual_tests(snapshot: Snapshot, file_ids: set[int]) -> dict[int, Counter[str]]:
    changes: Counter[int] = Counter()
    together: dict[int, Counter[int]] = {file_id: Counter() for file_id in file_ids}
    latest: dict[int, FileChange] = {}
    for commit in snapshot.history.commits[-RECENT_COMMITS:] if file_ids else ():
        tests = {file.file_id: file for file in commit.files if file.kind == FileKind.TEST}
        latest |= tests
        for file in commit.files if len(commit.files) <= SWEEPING_FILES else ():
            if file.file_id in file_ids:
                changes[file.file_id] += 1
                together[file.file_id].update(tests.keys())
    return {
        file_id: Counter(
            {
                latest[test].path: count
                for test, count in counts.items()
                if count >= max(SUPPORT, CONFIDENCE * changes[file_id]) and latest[test].status != "D"
            }
        )
        for file_id, counts in together.items()
    }
