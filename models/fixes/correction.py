"""What a repository's answers add to the prior: the weights that `FixClassifier` learns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from models.fixes.prior import Encoded, Prior, rows_with, weight_sums
from models.fixes.terms import SAYS_FIX

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Standard deviations of the normal prior: how far a repository may stand from the shipped log-odds.
TERM_SCALE = 0.4
_TENDENCY_SCALES = np.array([0.6, 0.12, 0.35, 0.2])


@dataclass(frozen=True)
class Correction:
    noun_discount: float
    columns: np.ndarray
    weights: np.ndarray
    slopes: np.ndarray  # For the tendencies.

    def logits(self, prior: Prior, rows: "Encoded | csr_array") -> np.ndarray:
        weights = np.zeros_like(prior.weights)
        weights[self.columns] = self.weights
        start, tendencies = starting_point(prior, rows, self.noun_discount)
        return start + weight_sums(rows, weights) + tendencies @ self.slopes


def starting_point(
    prior: Prior, rows: "Encoded | csr_array", noun_discount: float
) -> tuple[np.ndarray, np.ndarray]:
    """The log-odds with no answers, and their tendencies."""
    logits, declared = prior.logits(rows)
    tendencies = _tendencies(logits, declared)
    logits[rows_with(rows, prior.column(SAYS_FIX))] -= noun_discount
    return logits, tendencies


def _tendencies(logits: np.ndarray, declared: np.ndarray) -> np.ndarray:
    """Ways for many labels to move at once, which a few answers are enough to learn.

    There may be more fixes or fewer, and the prior may be too sure or too timid. And some people count only
    what calls itself a fix, while others side with authors, who count "Handle null" but not "Fix tests".
    """
    gap = declared - logits
    columns = [np.ones(len(logits)), logits, np.maximum(gap, 0), np.minimum(gap, 0)]
    return np.column_stack(columns) * _TENDENCY_SCALES
