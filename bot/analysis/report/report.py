"""The report: the work list, the fixes that release branches lack, hot spots and open questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.analysis.causes.explain import missing_backports
from bot.analysis.causes.releases import Releases
from bot.analysis.labels.questions import Question, questions
from bot.analysis.labels.verdicts import is_declared_fix
from bot.analysis.report.scope import Scope
from bot.analysis.report.trends import HotSpot, hot_spots
from bot.analysis.report.worklist import Row, ranked_rows, waiting
from bot.analysis.snapshot import Snapshot
from bot.analysis.topics.types import work_mix
from bot.git.clone import Clone
from bot.history.records import Commit

FIXES_CHECKED = 100  # The newest, for backports.


class Backport(NamedTuple):
    fix: Commit
    branches: list[str]


@dataclass(frozen=True)
class Report:
    snapshot: Snapshot
    scope: Scope
    positions: list[int]  # The scope's, without ignored commits.
    mix: dict[str, int]
    waiting: list[int]  # Those that deserve a look.
    rows: list[Row]  # The riskiest of those.
    backports: list[Backport]
    hot_spots: list[HotSpot]
    questions: list[Question]

    @property
    def date(self) -> int:
        """That of the newest commit, so that a report changes only when the repository does."""
        return self.snapshot.history.commits[-1].clock


def build_report(
    snapshot: Snapshot, scope: Scope, limit: int, backports: Sequence[Backport] = (), most_questions: int = 10
) -> Report:
    positions = not_ignored(snapshot, scope.positions)
    to_read = waiting(snapshot, positions)
    return Report(
        snapshot=snapshot,
        scope=scope,
        positions=positions,
        mix=work_mix(snapshot, positions),
        waiting=to_read,
        rows=ranked_rows(snapshot, to_read, limit) if limit else [],
        backports=list(backports),
        hot_spots=hot_spots(snapshot),
        questions=questions(snapshot, most_questions, audit=True) if most_questions else [],
    )


def not_ignored(snapshot: Snapshot, positions: Sequence[int]) -> list[int]:
    return [p for p in positions if not snapshot.config.ignore.has_commit(snapshot.history.commits[p])]


def find_backports(
    clone: Clone, snapshot: Snapshot, releases: Releases, positions: Sequence[int]
) -> list[Backport]:
    """Newest first. Only for maintained branches, and for fixes that a person or their author called one."""
    if not any(branch.is_maintained for branch in releases.branches):
        return []
    commits, labels = snapshot.history.commits, snapshot.labels
    fixes = [p for p in not_ignored(snapshot, sorted(positions)) if snapshot.risk.bugs.is_fix[p]][
        -FIXES_CHECKED:
    ]
    certain = [p for p in reversed(fixes) if labels.answered[p] or is_declared_fix(snapshot, commits[p])]
    return [
        Backport(commits[fix], names)
        for fix, branches in missing_backports(clone, snapshot, releases, certain).items()
        if (names := [branch.name for branch in branches if branch.is_maintained])
    ]
