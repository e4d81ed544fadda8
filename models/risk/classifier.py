"""A repository's risk model."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from models.logistic import PriorLogisticRegression
from models.risk.features import SIZE
from models.risk.frugal_tree import FastFrugalTree
from models.risk.scale import DISTILLING, FEWEST_COMMITS, REFERENCE_COMMITS, build_scale
from models.risk.score import LogisticScorer
from models.risk.shipped import shipped_model

TRAINING_COMMITS = 10_000
# Precisions of the normal prior. The shipped weights count for about as much as this many inducing commits.
PRECISION, CALIBRATION_PRECISION = 200, 50


class RiskClassifier(ClassifierMixin, BaseEstimator):
    """Logistic regression with the shipped weights as its prior, and a tree that gives the verdict.

    `X` has rows of FEATURES, oldest first. With `by_size`, the order is that of lines added, and only the
    probabilities are learned. `scale_` holds all that scoring needs, without scikit-learn.
    """

    def __init__(self, by_size: bool = False) -> None:
        self.by_size = by_size

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        self.classes_, self.scale_ = np.array([False, True]), shipped_model().scale
        if len(X) >= FEWEST_COMMITS:
            recent = slice(-TRAINING_COMMITS, None)
            weight = np.ones(len(X)) if sample_weight is None else sample_weight
            scorer = self._fit_scorer(X[recent], y[recent], weight[recent])
            self.tree_ = FastFrugalTree(thresholds="tuned", **DISTILLING)
            self.scale_ = build_scale(
                scorer, X[-REFERENCE_COMMITS:], lambda *data: self.tree_.fit(*data).tree_
            )
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        risk = self.scale_.risk(X)
        return np.column_stack([1 - risk, risk])

    def predict(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        return self.scale_.tree.predict(X)

    def _fit_scorer(self, features: np.ndarray, truth: np.ndarray, weight: np.ndarray) -> LogisticScorer:
        shipped, logs = shipped_model().scorer, np.log1p(features)
        centre = logs.mean(axis=0)
        logs -= centre
        usual_odds = shipped.intercept + centre @ shipped.weights

        def fit(inputs: np.ndarray, mean: np.ndarray, precision: np.ndarray) -> tuple[np.ndarray, float]:
            scale = np.r_[precision, CALIBRATION_PRECISION] ** -0.5
            regression = PriorLogisticRegression(np.r_[mean, usual_odds], scale)
            fitted = regression.fit(np.column_stack([inputs, np.ones(len(inputs))]), truth, weight).coef_
            return fitted[:-1], float(fitted[-1])

        if self.by_size:
            direction = 0.5 * np.eye(len(centre))[SIZE]
        else:
            direction, _ = fit(logs, shipped.weights, PRECISION * (logs.var(axis=0) + 0.05))
        # Platt scaling: the prior that steadies the order would bias the probabilities.
        (slope,), odds = fit(logs @ direction, np.ones(1), np.array([CALIBRATION_PRECISION]))
        weights = direction * max(slope, 0.1)
        return LogisticScorer(weights, float(odds - centre @ weights))
