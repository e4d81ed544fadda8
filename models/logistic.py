"""Logistic regression that starts from what is already known. scikit-learn's own can only shrink to zero."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data


class PriorLogisticRegression(ClassifierMixin, BaseEstimator):
    """The maximum a posteriori coefficients under independent normal priors. There is no intercept.

    `y` is 0 or 1, and may be all of one class. `offset` is added to each row's log-odds.
    """

    def __init__(self, prior_mean: ArrayLike = 0.0, prior_scale: ArrayLike = 1.0) -> None:
        self.prior_mean = prior_mean
        self.prior_scale = prior_scale

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike = 1.0, offset: ArrayLike = 0.0) -> Self:
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, ensure_min_samples=0)
        y, weight = np.asarray(y, float), np.asarray(sample_weight, float)
        mean, scale = (np.broadcast_to(value, X.shape[1]) for value in (self.prior_mean, self.prior_scale))
        start, transposed = X @ mean + offset, X.T

        # In units of the prior's scale, where the penalty is a plain ridge and a scale of 0 fixes a weight.
        def loss(units: np.ndarray) -> tuple[float, np.ndarray]:
            logits = start + X @ (scale * units)
            value = np.sum(weight * (np.logaddexp(0, logits) - y * logits)) + units @ units / 2
            return value, scale * (transposed @ (weight * (expit(logits) - y))) + units

        fitted = minimize(loss, np.zeros(X.shape[1]), jac=True, method="L-BFGS-B", options={"ftol": 1e-10})
        self.classes_, self.coef_ = np.array([False, True]), mean + scale * fitted.x
        return self

    def decision_function(self, X: Any, offset: ArrayLike = 0.0) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, accept_sparse="csr", reset=False) @ self.coef_ + offset

    def predict(self, X: Any, offset: ArrayLike = 0.0) -> np.ndarray:
        return self.decision_function(X, offset) > 0
