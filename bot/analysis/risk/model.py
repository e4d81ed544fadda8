"""A repository's risk model, fitted to the commits that its fixes are traced back to."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from bot.analysis.labels.fixes import FixLabels
from bot.analysis.risk.features import FeatureTable, history_features
from models.evaluation.metrics import top_share
from models.risk.features import FEATURES, SIZE
from models.risk.outcomes import FEWEST_INDUCING, LinkArrays, Outcomes, has_both_classes, outcomes_at
from models.risk.scale import FEWEST_COMMITS, RiskScale
from models.risk.tree import Tree
from models.risk.walk import Walk, loses_to_size
from models.text import counted

if TYPE_CHECKING:  # Stored scores and weights are read without scikit-learn.
    from models.risk.classifier import RiskClassifier


@dataclass(frozen=True)
class RiskModel:
    scale: RiskScale
    by_size: bool
    outcomes: Outcomes
    scores: np.ndarray
    track_record: str

    @property
    def tree(self) -> Tree:
        return self.scale.tree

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
class TrainingSet:
    features: np.ndarray
    outcomes: Outcomes


def training_set(table: FeatureTable, links: LinkArrays, labels: FixLabels) -> TrainingSet:
    """A commit is inducing when a commit labelled as a fix has a link to it."""
    return TrainingSet(
        history_features(table, labels.is_fix), outcomes_at(len(table.own), links, labels.is_fix)
    )


def fit_risk_model(training: TrainingSet, walk: Walk) -> "RiskClassifier":
    from models.risk.classifier import RiskClassifier

    features, outcomes = training.features, training.outcomes
    by_size = loses_to_size(walk.model_score, features[:, SIZE], outcomes)
    return RiskClassifier(by_size).fit(features, outcomes.inducing, outcomes.weight)


def score_commits(model: "RiskClassifier", training: TrainingSet, walk: Walk) -> RiskModel:
    features, outcomes = training.features, training.outcomes
    tree = model.scale_.tree.tallied(features[outcomes.settled], outcomes.inducing[outcomes.settled])
    tree = tree.worded(lambda cue: f"it {FEATURES[cue.feature].wording(cue.above)}")
    scores, track_record = model.predict_proba(features)[:, 1], _track_record(training, walk)
    return RiskModel(replace(model.scale_, tree=tree), model.by_size, outcomes, scores, track_record)


def _track_record(training: TrainingSet, walk: Walk) -> str:
    settled = training.outcomes.settled
    truth = training.outcomes.inducing[settled]
    if not has_both_classes(truth):
        return "No track record yet: too few commits have been linked to a later fix."
    ours, size = (top_share(truth, score[settled]) for score in (walk.risk, training.features[:, SIZE]))
    return f"In a backtest, the top 20% held {ours:.0%} of later-fixed commits; by size alone, {size:.0%}."
