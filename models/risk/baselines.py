"""The simple rankings that a backtest sets beside ours, refitted at the same points on the same past."""

import numpy as np

from models.evaluation.rankings import Ranking
from models.risk.growth import grow_at_medians
from models.risk.outcomes import LinkArrays, outcomes_at
from models.risk.scale import FLAGGED_SHARE, REFERENCE_COMMITS
from models.risk.walk import stages

TREE_TRAINING_COMMITS = 2000


def size_ranking(size: np.ndarray) -> Ranking:
    """Flags the same share of recent commits as we aim to."""
    flagged = np.zeros(len(size), dtype=bool)
    for start, end in stages(len(size)):
        if start:
            flagged[start:end] = size[start:end] > np.quantile(
                size[:start][-REFERENCE_COMMITS:], 1 - FLAGGED_SHARE
            )
    return Ranking(size, flagged)


def paper_tree_ranking(kamei: np.ndarray, bugs: LinkArrays, is_fix: np.ndarray) -> Ranking:
    """The tree of Tu, Yu and Menzies on Kamei's features. A commit scores the past hit rate of its exit."""
    features = np.column_stack([kamei, is_fix])
    ranking = Ranking(np.zeros(len(features)), np.zeros(len(features), dtype=bool))
    for start, end in stages(len(features)):
        outcomes = outcomes_at(start, bugs)
        rows = np.flatnonzero(outcomes.settled)[-TREE_TRAINING_COMMITS:]
        truth = outcomes.inducing[rows]
        if truth.any() and not truth.all():
            tree = grow_at_medians(features[rows], truth).tallied(features[rows], truth)
            rates = np.array([tally.inducing / max(tally.commits, 1) for tally in tree.tallies])
            ranking.score[start:end] = rates[tree.exit_taken(features[start:end])]
            ranking.flagged[start:end] = tree.predict(features[start:end])
    return ranking
