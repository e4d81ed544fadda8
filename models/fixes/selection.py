"""Which commits to ask about: greedy variance reduction, under a Laplace approximation of the fix model.

An answer is worth its own chance of correcting a label, plus the variance that it takes from the log-odds of
other doubtful commits. Plain uncertainty sampling would ask about ten near-copies in a row.
"""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from models.fixes import rules
from models.fixes.correction import TERM_SCALE, starting_point
from models.fixes.encoded import Rows
from models.fixes.habits import Habits
from models.fixes.prior import Prior
from models.odds import sigmoid

_SHORTLIST = 2000
_POOL = 200
_REMEMBERED_ANSWERS = 200
_TEACHING_WORTH = 0.04  # Against correcting the commit's own label.
_NEAR_COPY = 0.8  # Share of the subjects' words and word pairs in common.


def is_askable(prior: Prior, rows: Rows) -> np.ndarray:
    """Changes to the product whose authors have not declared what they are, and that are not plain upkeep."""
    return ~prior.has(
        rows, *rules.NEVER_A_FIX, *rules.FOR_A_FIX, *rules.AGAINST_A_FIX, rules.UPKEEP, rules.NO_CODE
    )


class Selector:
    def __init__(
        self, prior: Prior, rows: csr_array, logits: np.ndarray, answers: Mapping[int, bool]
    ) -> None:
        self._prior, self._rows, self._logits = prior, rows, logits
        self._answered = np.fromiter(answers, int)
        self._answered_wordings = self._wordings(self._answered)

    def choose(self, candidates: np.ndarray, count: int) -> list[int]:
        """Up to `count` candidates, best first, none a near-copy of another or of an answered row.

        After each pick the covariance is conditioned on its answer, which keeps the batch varied.
        """
        pool, copies = self._pool(candidates, count)
        if not len(pool):
            return []
        # Answers near the boundary are the ones that constrain the model there.
        remembered = self._answered[np.argsort(np.abs(self._logits[self._answered]))[:_REMEMBERED_ANSWERS]]
        size, both = len(pool), np.append(pool, remembered)
        compared, chances = self._rows[both], sigmoid(self._logits[both])
        likeness = _jaccard(compared, self._prior.is_word)[:size]
        information = np.maximum(chances * (1 - chances), 1e-6)
        covariance = _posterior_covariance(_prior_covariance(self._prior, compared), information[size:])

        is_open = ~(likeness[:, size:] >= _NEAR_COPY).any(axis=1)
        own_error = np.minimum(chances, 1 - chances)[:size]
        stake = np.exp(-(self._logits[pool] ** 2) / 2) * np.sqrt(copies)
        chosen: list[int] = []
        while len(chosen) < count and is_open.any():
            variance = np.diag(covariance)
            gain = information[:size] / (1 + information[:size] * variance)
            teaching = gain * (covariance**2 @ stake - variance**2 * stake / np.sqrt(copies))
            worth = own_error + _TEACHING_WORTH * teaching
            best = int(np.argmax(np.where(is_open, worth, -1)))
            chosen.append(int(pool[best]))
            is_open &= likeness[best, :size] < _NEAR_COPY
            covariance = covariance - gain[best] * np.outer(covariance[best], covariance[best])
        return chosen

    def _pool(self, candidates: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The most doubtful, one for each new wording, and how many share it. Of equals, the newest."""
        nearest = candidates[np.lexsort((-candidates, np.abs(self._logits[candidates])))]
        size = max(_POOL, 2 * count)
        pool, copies = self._distinct(nearest[:_SHORTLIST], size)
        return (pool, copies) if len(pool) == size else self._distinct(nearest, size)

    def _distinct(self, ranked: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
        wordings, firsts, copies = np.unique(self._wordings(ranked), return_index=True, return_counts=True)
        is_new = ~np.isin(wordings, self._answered_wordings)
        order = np.argsort(firsts[is_new])[:size]
        return ranked[firsts[is_new][order]], copies[is_new][order]

    def _wordings(self, rows: np.ndarray) -> np.ndarray:
        """A number that rows share when their subjects have the same words."""
        taken = self._rows[rows]
        hashes = np.sin(taken.indices) * self._prior.is_word[taken.indices]
        return np.add.reduceat(hashes, taken.indptr[:-1]).round(9)


def _shared_terms(rows: csr_array, is_counted: np.ndarray) -> np.ndarray:
    columns = np.unique(rows.indices)
    counted = rows[:, columns[is_counted[columns]]]
    return (counted @ counted.T).toarray()


def _jaccard(rows: csr_array, is_counted: np.ndarray) -> np.ndarray:
    shared = _shared_terms(rows, is_counted)
    either = np.diag(shared)[:, None] + np.diag(shared) - shared
    return np.where(either > 0, shared / np.maximum(either, 1), 1)


def _prior_covariance(prior: Prior, rows: csr_array) -> np.ndarray:
    """Of these rows' log-odds, before any answer."""
    _, tendencies = starting_point(prior, rows, Habits())
    return TERM_SCALE**2 * _shared_terms(rows, ~prior.is_size) + tendencies @ tendencies.T


def _posterior_covariance(covariance: np.ndarray, information: np.ndarray) -> np.ndarray:
    """Among the first rows, once the last ones are answered, each with this Fisher `information`."""
    size = len(covariance) - len(information)
    across, noisy = covariance[:size, size:], covariance[size:, size:] + np.diag(1 / information)
    return covariance[:size, :size] - across @ np.linalg.solve(noisy, across.T)
