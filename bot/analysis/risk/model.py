"""A project's risk model, and its commits ranked by it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bot.analysis.labels.fixes import fix_labels
from bot.analysis.risk.features import features_of, history_features, history_ledger, make_ledger
from bot.analysis.risk.reasons import reasons
from bot.analysis.risk.walk import project_walk, suspicions
from bot.analysis.topics.types import main_types
from bot.history.records import Commit
from bot.project.project import Project
from models.risk.features import FEATURES
from models.risk.learning import FEWEST_COMMITS, FEWEST_INDUCING, SIZE, learn, loses_to_size
from models.risk.outcomes import Outcomes, outcomes_at
from models.risk.scale import Level, Yardstick
from models.risk.shipped import shipped_model
from models.risk.tree import Tree
from models.text import counted


@dataclass(frozen=True)
class RiskModel:
    yardstick: Yardstick
    by_size: bool
    outcomes: Outcomes
    scores: np.ndarray

    @property
    def tree(self) -> Tree:
        return self.yardstick.tree

    @property
    def is_borrowed(self) -> bool:
        """The history is too short to compare changes with, so other projects' commits stand in."""
        return len(self.scores) < FEWEST_COMMITS

    @property
    def notes(self) -> list[str]:
        commits, suspected = len(self.scores), int(self.outcomes.inducing.sum())
        if self.by_size:
            return ["Ranked by size: on this repository's past, lines added did better than the model."]
        if self.is_borrowed or suspected < FEWEST_INDUCING:
            return [
                f"The model has little to go on here: {counted(commits, 'commit')}, {suspected} of them "
                "suspected of a bug so far. It leans on what it learned from other projects."
            ]
        return []


@dataclass(frozen=True)
class CommitRisk:
    sha: str
    subject: str
    risk: float
    level: Level
    reasons: list[str]
    type: str


def risk_model(project: Project) -> RiskModel:
    labels = fix_labels(project)

    def build(_: RiskModel | None) -> RiskModel:
        features = history_features(history_ledger(project), labels.is_fix)
        outcomes = outcomes_at(len(features), suspicions(project), labels.is_fix)
        by_size = loses_to_size(project_walk(project).model_score, features[:, SIZE], outcomes)
        yardstick = learn(features, outcomes, shipped_model().yardstick, by_size)
        tree = yardstick.tree.tallied(features[outcomes.settled], outcomes.inducing[outcomes.settled])
        tree = tree.worded(lambda cue: f"it {FEATURES[cue.feature].wording(cue.above)}")
        return RiskModel(replace(yardstick, tree=tree), by_size, outcomes, yardstick.risk(features))

    return project.cached("risk", labels.stamp, build)


def inducing(project: Project) -> np.ndarray:
    return risk_model(project).outcomes.inducing


def scores(project: Project) -> np.ndarray:
    return risk_model(project).scores


def rank(project: Project, positions: Iterable[int], limit: int | None = None) -> list[CommitRisk]:
    """Riskiest first."""
    risks = scores(project)
    chosen = sorted(positions, key=lambda position: (risks[position], position), reverse=True)[:limit]
    return rank_commits(project, [project.history.commits[position] for position in chosen], chosen)


def rank_commits(project: Project, commits: Sequence[Commit], known: Sequence[int]) -> list[CommitRisk]:
    """Landed or not, each coming after its `known` first commits of the history. Riskiest first."""
    model, features = risk_model(project), change_features(project, commits, known)
    peers = "elsewhere" if model.is_borrowed else "here"
    risks = model.yardstick.risk(features).tolist()
    ranked = [
        CommitRisk(
            commit.sha,
            commit.subject,
            risk,
            model.yardstick.level(risk),
            reasons(model.yardstick, row, peers),
            kind,
        )
        for commit, risk, row, kind in zip(
            commits, risks, features, main_types(project, commits), strict=True
        )
    ]
    return sorted(ranked, key=lambda commit: -commit.risk)


def change_features(project: Project, changes: Sequence[Commit], known: Sequence[int]) -> np.ndarray:
    past, is_fix = history_ledger(project), fix_labels(project).is_fix
    return features_of(make_ledger(changes), np.array(known, dtype=int), past, is_fix)
