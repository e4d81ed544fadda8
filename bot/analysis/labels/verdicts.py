"""What a commit's author declares, and which commits of a pull request carry its fix."""

from collections.abc import Sequence

import numpy as np

from bot.analysis.labels.pull_requests import carriers
from bot.analysis.labels.terms import encode_commits
from bot.analysis.snapshot import Snapshot
from bot.history.records import Commit
from models.fixes import rules
from models.fixes.prior import shipped_prior


def is_declared_fix(snapshot: Snapshot, commit: Commit) -> bool:
    """By its type, a named cause, a revert, its pull request's title or a label. Answers have no say."""
    prior, rows = shipped_prior(), encode_commits(snapshot.history, snapshot.terms, snapshot.hints, [commit])
    return bool(prior.has(rows, *rules.FOR_A_FIX)[0] and prior.logits(rows)[0] >= 0)


def fix_carriers(snapshot: Snapshot, commits: Sequence[Commit]) -> list[Commit]:
    """Of a pull request's commits, oldest first, given that it is a fix. At least one, if there are any."""
    if not commits:
        return []
    prior, rows = shipped_prior(), encode_commits(snapshot.history, snapshot.terms, snapshot.hints, commits)
    logits = prior.logits(rows)
    is_work = ~prior.has(rows, *rules.NEVER_A_FIX, rules.UPKEEP, rules.NO_CODE)
    eligible = np.flatnonzero(is_work if is_work.any() else ~is_work)
    return [commits[eligible[n]] for n in carriers(logits[eligible])]
