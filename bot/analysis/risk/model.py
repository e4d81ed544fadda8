"""A repository's risk model, fitted to the commits that its fixes are traced back to."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bot.analysis.risk.bugs import Bugs
from bot.analysis.risk.features import history_features
from bot.analysis.risk.table import FeatureTable
from bot.analysis.risk.track_record import TrackRecord, track_record
from bot.history.history import History
from bot.project.stages import Earlier
from models.risk.features import FEATURES
from models.risk.outcomes import FEWEST_INDUCING, LinkArrays, Outcomes, outcomes_at
from models.risk.scale import RiskScale
from models.risk.tree import Tree
from models.risk.walk import Sample, Training, Walk, walk_forward
from models.text import counted

PATIENCE_WITH_ANSWERS = 2  # So that no one answer can tip a tree that the walk only just kept.


@dataclass(frozen=True)
class RiskModel:
    scale: RiskScale
    by_size: bool
    # The history has too little to compare changes with, so other projects' commits stand in.
    is_borrowed: bool
    bugs: Bugs
    outcomes: Outcomes
    scores: np.ndarray
    record: TrackRecord | None

    @property
    def tree(self) -> Tree:
        return self.scale.tree

    @property
    def track_record(self) -> str:
        if self.record is None:
            return "No track record yet: too few commits have been linked to a later fix."
        return self.record.sentence

    @property
    def notes(self) -> list[str]:
        commits, suspected = len(self.scores), int(self.outcomes.inducing.sum())
        if self.by_size:
            return ["Ranked by size: on this repository's past, lines of code did better than the model."]
        if self.is_borrowed or suspected < FEWEST_INDUCING:
            return [
                f"The model has little to go on here: {counted(commits, 'commit')}, {suspected} of them "
                "suspected of a bug so far. It leans on what it learned from other projects."
            ]
        return []


def training_sample(table: FeatureTable, bugs: Bugs) -> Sample:
    return Sample(history_features(table, bugs), table.is_by_person & table.is_original, bugs.links)


def walk_history(_: History, sample: Sample, earlier: Earlier[Walk] | None) -> Walk:
    return walk_forward(sample, *(earlier or ()))


def score_commits(
    fit: Callable[[Training], RiskScale], table: FeatureTable, links: LinkArrays, bugs: Bugs, walk: Walk
) -> RiskModel:
    """By a model of the commits up to the walk's last stage, as answers label them.

    So between stages a new commit changes the features, and nothing that the model is fitted to.
    """
    sample, last = training_sample(table, bugs), walk.fits[-1]
    scale = fit(Training.before(last.start, sample, last.by_size, last.scale, PATIENCE_WITH_ANSWERS))

    outcomes = outcomes_at(len(sample.features), bugs.links)
    outcomes = replace(outcomes, inducing=outcomes.inducing[table.original])
    tree = scale.tree.worded(lambda cue: f"it {FEATURES[cue.feature].wording(cue.above)}")
    if scale.is_shipped:
        rows = outcomes.settled & table.alters_product
        tree = tree.tallied(sample.features[rows], outcomes.inducing[rows])
    scores, record = scale.risk(sample.features), track_record(table, links, outcomes, walk.risk)
    return RiskModel(
        replace(scale, tree=tree), last.by_size, scale.is_shipped, bugs, outcomes, scores, record
    )
