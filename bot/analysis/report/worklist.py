"""Landed commits as rows of a work list, with what has happened to each since."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bot.analysis.causes.links import fixed_by
from bot.analysis.findings.finder import find
from bot.analysis.risk.ranking import CommitRisk, rank
from bot.analysis.snapshot import Snapshot
from bot.history.history import History
from bot.history.records import Commit, Evidence
from models.risk.scale import Level


@dataclass(frozen=True)
class Row:
    commit: Commit
    risk: CommitRisk
    landed: int  # When it reached the main line.
    pull: int  # 0 if none is known.
    fixed_by: list[Commit]
    reverted_by: Commit | None
    checked: bool

    @property
    def size(self) -> tuple[int, int]:
        files = self.commit.files
        return sum(file.added for file in files), sum(file.deleted for file in files)


def ranked_rows(snapshot: Snapshot, positions: Collection[int], limit: int | None = None) -> list[Row]:
    """Riskiest first."""
    history, ranked = snapshot.history, rank(snapshot, positions, limit)
    listed = [history.position[risk.sha] for risk in ranked]
    fixes = fixed_by(history, snapshot.answers, snapshot.risk.bugs.is_fix, listed)
    reverts = _reverts(history, min(listed, default=len(history.commits)))
    return [
        Row(
            commit=history.commits[position],
            risk=risk,
            landed=_landed(history, position),
            pull=history.pull_request(position),
            fixed_by=[history.commits[fix] for fix in fixes[position] if fix != reverts.get(position)],
            reverted_by=history.commits[reverts[position]] if position in reverts else None,
            checked=position in snapshot.answers.checked,
        )
        for position, risk in zip(listed, ranked, strict=True)
    ]


def waiting(snapshot: Snapshot, positions: Sequence[int]) -> list[int]:
    """Those above low risk that nobody has checked or reverted. A cherry-pick counts once."""
    history, model, original = snapshot.history, snapshot.risk, snapshot.feature_table.original
    done = snapshot.answers.checked | _reverts(history, min(positions, default=len(history.commits))).keys()
    seen = {*positions, *done}
    open_ = [p for p in positions if p not in done and (original[p] == p or original[p] not in seen)]
    low = [position for position in open_ if model.scale.level(model.scores[position]) == Level.LOW]
    findings = find(snapshot, [history.commits[position] for position in low], low)
    calm = {p for p, found in zip(low, findings, strict=True) if not any(f.kind.raises_level for f in found)}
    return [position for position in open_ if position not in calm]


def _reverts(history: History, start: int) -> dict[int, int]:
    """Each reverted commit's revert, unless that was reverted in its turn."""
    reverts: dict[int, int] = {}
    for position in reversed(range(start, len(history.commits))):
        for link in history.findings[position].stated:
            if link.evidence == Evidence.REVERT and position not in reverts:
                reverts[link.introducer] = position
    return reverts


def _landed(history: History, position: int) -> int:
    steps = history.steps
    first = bisect_right(steps, position, key=lambda step: step.count)
    return next(steps[index].date for index in range(first, len(steps)) if steps[index].on_main_line)
