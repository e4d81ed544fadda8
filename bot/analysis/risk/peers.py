"""Earlier changes of like kind, so that a long pull request is not compared with single commits."""

from collections.abc import Sequence
from itertools import groupby
from math import hypot

import numpy as np
from msgspec.structs import replace

from bot.analysis.risk.table import FeatureTable
from bot.history.history import History
from bot.history.records import Commit, FileChange

FEWEST_PEERS, MOST_PEERS = 30, 150
RECENT_COMMITS = 3000
COMMITS_COMBINED = 3000  # Bounds the work for a very long change.
SQUASH_SAMPLE = 200


def lands_squashed(history: History) -> bool:
    """Whether most recent commits are each a whole pull request."""
    steps = [step for step in history.steps[-SQUASH_SAMPLE:] if step.on_main_line]
    return 2 * sum(bool(step.pull_request) and not step.is_merge for step in steps) > len(steps)


def peer_runs(history: History, table: FeatureTable, length: int) -> list[list[int]]:
    """Recent runs of `length` people's commits to the product, by one author where there are enough.

    Empty if there are too few.
    """
    commits = history.commits
    recent = np.flatnonzero(table.alters_product & table.is_by_person)[-RECENT_COMMITS - length :].tolist()
    series = (list(run) for _, run in groupby(range(len(recent)), lambda index: commits[recent[index]].email))
    starts: Sequence[int] = [
        start for run in series for start in run[: max(len(run) - length + 1, 0) : length]
    ]
    if len(starts) < FEWEST_PEERS:
        starts = range(len(recent) - length + 1)
    if len(starts) < FEWEST_PEERS:
        return []
    wanted = min(max(COMMITS_COMBINED // length, FEWEST_PEERS), MOST_PEERS, len(starts))
    return [
        recent[start : start + length] for start in (starts[i * len(starts) // wanted] for i in range(wanted))
    ]


def combined(history: History, run: Sequence[int]) -> Commit:
    """The run as one change, as nearly as its commits' counts can tell without a new diff."""
    commits = [history.commits[position] for position in run]
    files: dict[int, FileChange] = {}
    for file in (file for commit in commits for file in commit.files):
        if before := files.get(file.file_id):
            file = replace(
                before,
                added=before.added + file.added,
                deleted=before.deleted + file.deleted,
                code_added=before.code_added + file.code_added,
                code_deleted=before.code_deleted + file.code_deleted,
                code_moved=before.code_moved + file.code_moved,
                code_gained=before.code_gained + file.code_gained,
                new_names=before.new_names + file.new_names,
                branches=before.branches + file.branches,
                # Forms of line recur, so together there are fewer than their sum.
                shapes=round(hypot(before.shapes, file.shapes)),
                rewritten=before.rewritten + file.rewritten,
                neighbours=before.neighbours + file.neighbours,
            )
        files[file.file_id] = file
    return replace(commits[-1], files=list(files.values()))
