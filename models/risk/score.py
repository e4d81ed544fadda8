"""Stored weights that turn a change's features into the chance of a later fix."""

from dataclasses import dataclass

import numpy as np

from models.odds import sigmoid
from models.risk.features import has_product, logarithms


@dataclass(frozen=True)
class Scorer:
    """Logistic in the logarithms of rows of FEATURES. No weight is negative."""

    weights: np.ndarray
    intercept: float

    def probability(self, features: np.ndarray) -> np.ndarray:
        return sigmoid(self.contributions(features).sum(axis=1) + self.intercept) * has_product(features)

    def contributions(self, features: np.ndarray) -> np.ndarray:
        """What each feature adds to the log-odds."""
        return logarithms(features) * self.weights
