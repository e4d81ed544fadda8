"""Adapts the shipped model to one repository."""

import numpy as np

from models.evaluation.metrics import placements
from models.risk.features import COLUMN
from models.risk.outcomes import Outcomes
from models.risk.scale import Yardstick, measure
from models.risk.score import Scorer, fit_logistic

FEWEST_COMMITS = 30
FEWEST_INDUCING = 30
TRAINING_COMMITS = 10_000
REFERENCE_COMMITS = 1_000
CONTEST_COMMITS = 2_000
# The shipped weights count for about as much as this many inducing commits of the repository's own.
STIFFNESS, CALIBRATION_STIFFNESS = 200, 50
SIZE = COLUMN["lines_added"]


def learn(features: np.ndarray, outcomes: Outcomes, shipped: Yardstick, by_size: bool) -> Yardstick:
    """With `by_size`, the order is that of lines added, and only the probabilities are learned."""
    if len(features) < FEWEST_COMMITS:
        return shipped
    recent = slice(-TRAINING_COMMITS, None)
    logs, truth, weight = np.log1p(features[recent]), outcomes.inducing[recent], outcomes.weight[recent]
    centre = logs.mean(axis=0)
    logs -= centre
    usual_odds = shipped.scorer.intercept + centre @ shipped.scorer.weights

    def fit(inputs: np.ndarray, start: np.ndarray, stiffness: np.ndarray) -> tuple[np.ndarray, float]:
        inputs = np.column_stack([inputs, np.ones(len(inputs))])
        fitted = fit_logistic(
            inputs, truth, weight, np.r_[start, usual_odds], np.r_[stiffness, CALIBRATION_STIFFNESS]
        )
        return fitted[:-1], float(fitted[-1])

    if by_size:
        direction = 0.5 * np.eye(len(centre))[SIZE]
    else:
        direction, _ = fit(logs, shipped.scorer.weights, STIFFNESS * (logs.var(axis=0) + 0.05))
    # The pull that steadies the order would bias the probabilities, so they get a looser fit of their own.
    (slope,), odds = fit(logs @ direction, np.ones(1), np.array([CALIBRATION_STIFFNESS]))
    weights = direction * max(slope, 0.1)
    return measure(Scorer(weights, float(odds - centre @ weights)), features[-REFERENCE_COMMITS:])


def loses_to_size(scores: np.ndarray, added: np.ndarray, outcomes: Outcomes) -> bool:
    """Whether, of late, lines added has had a higher AUC than scores given before the outcomes.

    The gap must pass its standard error: switching on every chance dip did worse than never switching.
    """
    rows = np.flatnonzero(outcomes.settled)[-CONTEST_COMMITS:]
    truth = outcomes.inducing[rows]
    if min(truth.sum(), (~truth).sum()) < FEWEST_INDUCING:
        return False
    gap = placements(truth, added[rows]) - placements(truth, scores[rows])
    return bool(gap.mean() > gap.std() / np.sqrt(len(gap)))
