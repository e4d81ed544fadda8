"""Commits ranked by risk, each with its level, reasons and findings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bot.analysis.findings.finder import find
from bot.analysis.findings.finding import Finding
from bot.analysis.risk.features import features_of
from bot.analysis.risk.reasons import Explanation, explain, record_of_rule, size_of, without_product
from bot.analysis.risk.table import product_files, tabulate
from bot.analysis.snapshot import Snapshot
from bot.analysis.topics.types import main_types
from bot.history.records import Commit
from models.risk.scale import Level, RiskScale


@dataclass(frozen=True)
class CommitRisk:
    sha: str
    subject: str
    risk: float
    level: Level
    reasons: list[str]
    type: str
    findings: list[Finding]


def rank(snapshot: Snapshot, positions: Iterable[int], limit: int | None = None) -> list[CommitRisk]:
    """Riskiest first."""
    risks, commits = snapshot.risk.scores, snapshot.history.commits
    chosen = sorted(positions, key=lambda position: (risks[position], position), reverse=True)
    # A finding lifts a commit only to the foot of the medium ones, so it cannot enter a list full of those.
    if limit and len(chosen) > limit and snapshot.risk.scale.level(risks[chosen[limit - 1]]) != Level.LOW:
        chosen = chosen[:limit]
    return rank_commits(snapshot, [commits[position] for position in chosen], chosen)[:limit]


def rank_commits(
    snapshot: Snapshot,
    commits: Sequence[Commit],
    known: Sequence[int],
    findings: Sequence[list[Finding]] | None = None,
) -> list[CommitRisk]:
    """Landed or not, each coming after its `known` first commits of the history. Riskiest first."""
    scale, features = snapshot.risk.scale, change_features(snapshot, commits, known)
    findings = find(snapshot, commits, known) if findings is None else findings
    ranked = []
    for commit, count, row, score, kind, found in zip(
        commits, known, features, scale.risk(features), main_types(snapshot, commits), findings, strict=True
    ):
        reasons = explain_commit(snapshot, commit, count, row, scale.level(score)).reasons
        risk = with_findings(scale, float(score), found)
        ranked.append(CommitRisk(commit.sha, commit.subject, risk, scale.level(risk), reasons, kind, found))
    return sorted(ranked, key=lambda commit: -commit.risk)


def explain_commit(
    snapshot: Snapshot, commit: Commit, known: int, row: np.ndarray, level: Level
) -> Explanation:
    """Beside single commits. `level` is that of its score alone."""
    model, files = snapshot.risk, product_files(commit, snapshot.config.ignore)
    if not files:
        return Explanation("", [without_product(commit, snapshot.config.ignore)])
    if level == Level.LOW:
        return Explanation("", [size_of(files)])
    peer = "change elsewhere" if model.is_borrowed else "change here"
    found = explain(snapshot, model.scale, files, known, row, peer)
    return Explanation(found.summary, found.reasons + record_of_rule(model.tree, row))


def with_findings(scale: RiskScale, risk: float, findings: Iterable[Finding]) -> float:
    """Some findings make a change at least medium. Its risk follows, so that a risk means one level."""
    if scale.level(risk) == Level.LOW and any(finding.kind.raises_level for finding in findings):
        return scale.equivalent(0, Level.MEDIUM)
    return risk


def change_features(snapshot: Snapshot, changes: Sequence[Commit], known: Sequence[int]) -> np.ndarray:
    return features_of(
        tabulate(changes, snapshot.config.ignore),
        np.array(known, dtype=int),
        snapshot.feature_table,
        snapshot.risk.bugs,
    )
