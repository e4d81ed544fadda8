"""A repository's fix model."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, hstack
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from models.fixes.correction import TERM_SCALE, Correction, starting_point
from models.fixes.habits import Habits
from models.fixes.prior import LEAN, Prior, shipped_prior
from models.logistic import PriorLogisticRegression
from models.odds import sigmoid


class FixClassifier(ClassifierMixin, BaseEstimator):
    """Logistic regression on the answered commits' terms, with the prior's log-odds as its offset.

    `X` is from `Prior.matrix`, and may have no rows. Without a `prior`, the shipped one is used.
    """

    def __init__(self, prior: Prior | None = None, habits: Habits | None = None) -> None:
        self.prior = prior
        self.habits = habits

    def fit(self, X: csr_array, y: ArrayLike) -> Self:
        prior, columns = self.prior or shipped_prior(), np.unique(X.indices)
        habits = self.habits or Habits()
        offset, tendencies = starting_point(prior, X, habits)
        # Sizes keep the prior's weights: every commit has some, so a few answers would move many for nothing.
        scale = np.r_[np.where(prior.is_size[columns], 0, TERM_SCALE), np.ones(tendencies.shape[1])]
        design = hstack([X[:, columns], csr_array(tendencies)], format="csr")
        regression = PriorLogisticRegression(prior_scale=scale).fit(design, y, offset=offset - LEAN)
        self.classes_ = regression.classes_
        weights, slopes = np.split(regression.coef_, [len(columns)])
        self.correction_ = Correction(habits, Habits(columns, weights), slopes)
        return self

    def decision_function(self, X: csr_array) -> np.ndarray:
        check_is_fitted(self)
        return self.correction_.logits(self.prior or shipped_prior(), X)

    def predict_proba(self, X: csr_array) -> np.ndarray:
        chance = sigmoid(self.decision_function(X))
        return np.column_stack([1 - chance, chance])

    def predict(self, X: csr_array) -> np.ndarray:
        return self.decision_function(X) >= 0
