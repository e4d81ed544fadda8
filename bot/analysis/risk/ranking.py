"""Commits ranked by risk, each with its level and reasons."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bot.analysis.risk.features import features_of
from bot.analysis.risk.reasons import reasons
from bot.analysis.risk.table import tabulate
from bot.analysis.snapshot import Snapshot
from bot.analysis.topics.types import main_types
from bot.history.records import Commit
from models.risk.scale import Level


@dataclass(frozen=True)
class CommitRisk:
    sha: str
    subject: str
    risk: float
    level: Level
    reasons: list[str]
    type: str


def rank(snapshot: Snapshot, positions: Iterable[int], limit: int | None = None) -> list[CommitRisk]:
    """Riskiest first."""
    risks = snapshot.risk.scores
    chosen = sorted(positions, key=lambda position: (risks[position], position), reverse=True)[:limit]
    return rank_commits(snapshot, [snapshot.history.commits[position] for position in chosen], chosen)


def rank_commits(snapshot: Snapshot, commits: Sequence[Commit], known: Sequence[int]) -> list[CommitRisk]:
    """Landed or not, each coming after its `known` first commits of the history. Riskiest first."""
    model, features = snapshot.risk, change_features(snapshot, commits, known)
    peers = "elsewhere" if model.is_borrowed else "here"
    risks = model.scale.risk(features).tolist()
    ranked = [
        CommitRisk(
            commit.sha,
            commit.subject,
            risk,
            model.scale.level(risk),
            reasons(model.scale, row, peers),
            kind,
        )
        for commit, risk, row, kind in zip(
            commits, risks, features, main_types(snapshot, commits), strict=True
        )
    ]
    return sorted(ranked, key=lambda commit: -commit.risk)


def change_features(snapshot: Snapshot, changes: Sequence[Commit], known: Sequence[int]) -> np.ndarray:
    return features_of(
        tabulate(changes, snapshot.config.ignore),
        np.array(known, dtype=int),
        snapshot.feature_table,
        snapshot.risk.bugs,
    )
