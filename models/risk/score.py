"""Scorers: stored weights that turn a change's features into the chance of a later fix."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from models.odds import sigmoid


class Scorer(Protocol):
    """Takes rows of FEATURES."""

    def probability(self, features: np.ndarray) -> np.ndarray: ...

    def contributions(self, features: np.ndarray) -> np.ndarray:
        """What each feature adds to the log-odds."""

    def rises_with(self, column: int) -> bool: ...


@dataclass(frozen=True)
class LogisticScorer:
    """Linear in ln(1 + x) of each feature."""

    weights: np.ndarray
    intercept: float

    def probability(self, features: np.ndarray) -> np.ndarray:
        return sigmoid(self.contributions(features).sum(axis=1) + self.intercept)

    def contributions(self, features: np.ndarray) -> np.ndarray:
        return np.log1p(features) * self.weights

    def rises_with(self, column: int) -> bool:
        return bool(self.weights[column] > 0)
