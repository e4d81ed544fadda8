"""A repository's risk model."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from models.logistic import PriorLogisticRegression
from models.risk.features import FEATURES, SIZE, has_product, logarithms
from models.risk.review_tree import ReviewTree
from models.risk.scale import FEWEST_COMMITS, REFERENCE_COMMITS, build_scale, share_to_flag
from models.risk.score import Scorer
from models.risk.shipped import shipped_model
from models.risk.tree import Tree

FEWEST_PRODUCT_COMMITS = 15
# Precisions of the normal prior. The shipped weights count for about as much as this many named causes.
PRECISION, LOCAL_PRECISION, CALIBRATION_PRECISION = 200, 25, 10
SZZ_WEIGHT = 0.15  # SZZ favours large commits, so its word teaches less than a developer's.


class RiskClassifier(ClassifierMixin, BaseEstimator):
    """Logistic regression with the shipped weights as its prior, and a tree that gives the verdict.

    `X` has rows of FEATURES, oldest first. With `by_size`, the order is that of code added, and only the
    probabilities are learned. `old_tree` and `patience` are as in ReviewTree. `scale_` holds all that
    scoring needs, without scikit-learn.
    """

    def __init__(self, by_size: bool = False, old_tree: Tree | None = None, patience: float = 1) -> None:
        self.by_size = by_size
        self.old_tree = old_tree
        self.patience = patience

    def fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        exposure: np.ndarray | None = None,
        named: np.ndarray | None = None,
    ) -> Self:
        """`y`, `exposure` and `named` are as in Outcomes."""
        self.classes_, self.scale_ = np.array([False, True]), shipped_model().scale
        rows, reference = has_product(X), X[-REFERENCE_COMMITS:]
        if len(X) < FEWEST_COMMITS or has_product(reference).sum() < FEWEST_PRODUCT_COMMITS:
            return self
        exposure = (np.ones(len(X)) if exposure is None else exposure)[rows]
        scorer = self._fit_scorer(X[rows], y[rows], exposure, (y & False if named is None else named)[rows])
        share = (np.arange(len(X)) >= len(X) - len(reference))[rows] / len(reference)
        columns = [SIZE] if self.by_size else list(range(len(FEATURES)))
        self.tree_ = ReviewTree(share_to_flag(reference), columns, self.old_tree, self.patience)
        self.tree_.fit(X[rows], y[rows], exposure, scorer.probability(X[rows]), share)
        self.scale_ = build_scale(scorer, self.tree_.tree_, reference)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        risk = self.scale_.risk(X)
        return np.column_stack([1 - risk, risk])

    def predict(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        return self.scale_.tree.predict(X)

    def _fit_scorer(
        self, features: np.ndarray, inducing: np.ndarray, exposure: np.ndarray, named: np.ndarray
    ) -> Scorer:
        shipped, logs = shipped_model().scale.scorer, logarithms(features)
        centre = logs.mean(axis=0)
        logs -= centre
        usual_odds = shipped.intercept + centre @ shipped.weights
        # A recent commit is not yet known to be clean, so it counts as clean only in part.
        weight, named_weight = (np.where(truth, 1, exposure) for truth in (inducing, named))

        if self.by_size:
            direction = 0.5 * np.eye(len(centre))[SIZE]
        else:
            # The two truths share their weights, and each has an intercept of its own.
            intercepts = np.repeat(np.eye(2), len(logs), axis=0)
            precision = np.array([LOCAL_PRECISION if feature.is_local else PRECISION for feature in FEATURES])
            scale = np.r_[(precision * (logs.var(axis=0) + 0.05)) ** -0.5, 3, 3]
            regression = PriorLogisticRegression(np.r_[shipped.weights, usual_odds, usual_odds], scale).fit(
                np.hstack([np.vstack([logs, logs]), intercepts]),
                np.r_[inducing, named],
                np.r_[SZZ_WEIGHT * weight, named_weight * named.any()],
            )
            direction = np.maximum(regression.coef_[:-2], 0)
        # Platt scaling: the prior that steadies the order would bias the probabilities.
        platt = PriorLogisticRegression([1, usual_odds], CALIBRATION_PRECISION**-0.5)
        slope, odds = platt.fit(
            np.column_stack([logs @ direction, np.ones(len(logs))]), inducing, weight
        ).coef_
        weights = direction * max(slope, 0.1)
        return Scorer(weights, float(odds - centre @ weights))
