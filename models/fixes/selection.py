"""Which commits to ask about: greedy variance reduction, under a Laplace approximation of the fix model.

An answer is worth its own chance of correcting a label, plus the variance that it takes from the log-odds of
other doubtful commits. Plain uncertainty sampling would ask about ten near-copies in a row.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from models.fixes.correction import TERM_SCALE, starting_point
from models.fixes.prior import Prior, is_unsure
from models.odds import sigmoid

# A commit is disputed if the model is sure that it is no fix, but its author might well have declared it one.
_MIGHT_BE_DECLARED, _WOULD_BE_DECLARED = 0.35, 0.6
_EARLY_ANSWERS = 50
_PROBE_INTERVAL = 3
_PROBE_PATIENCE = 3  # Answers of "not a fix", net of twice the others.

_SHORTLIST = 2000
_POOL, _PROBE_POOL = 200, 20
_REMEMBERED_ANSWERS = 200
_TEACHING_WORTH = 0.04  # Against correcting the commit's own label.
_NEAR_COPY = 0.8  # Share of the subjects' words and word pairs in common.
_SIMILAR = 0.25


class Choice(NamedTuple):
    row: int
    similar: int  # Other doubtful commits that are worded like it.


class Selector:
    def __init__(
        self, prior: Prior, rows: csr_array, logits: np.ndarray, answers: Mapping[int, bool]
    ) -> None:
        self._prior, self._rows, self._logits = prior, rows, logits
        self._answered, self._is_fix = np.fromiter(answers, int), np.fromiter(answers.values(), bool)
        self._declared = sigmoid(rows @ prior.declared)
        self._word_hashes = np.sin(np.arange(rows.shape[1])) * prior.is_word
        self._answered_wordings = self._wordings(self._answered)

    def worth_asking(self, candidates: np.ndarray) -> np.ndarray:
        worth = is_unsure(self._logits[candidates])
        if len(self._answered) < _EARLY_ANSWERS or self._is_probing():
            worth |= self._is_disputed(candidates, _MIGHT_BE_DECLARED)
        return candidates[worth]

    def choose(self, candidates: np.ndarray, count: int) -> list[Choice]:
        """Up to `count` candidates, best first, none a near-copy of another or of an answered row.

        After each pick the covariance is conditioned on its answer, which keeps the batch varied.
        """
        pool, copies = self._pool(candidates, count)
        # Answers near the boundary are the ones that constrain the model there.
        remembered = self._answered[np.argsort(np.abs(self._logits[self._answered]))[:_REMEMBERED_ANSWERS]]
        size, both = len(pool), np.append(pool, remembered)
        compared, chances = self._rows[both], sigmoid(self._logits[both])
        likeness = _jaccard(compared, self._prior.is_word)[:size]
        information = np.maximum(chances * (1 - chances), 1e-6)
        covariance = _posterior_covariance(_prior_covariance(self._prior, compared), information[size:])

        is_open = ~(likeness[:, size:] >= _NEAR_COPY).any(axis=1)
        is_probe = self._is_disputed(pool, _WOULD_BE_DECLARED) & self._is_probing()
        own_error = np.minimum(chances, 1 - chances)[:size]
        stake = np.exp(-(self._logits[pool] ** 2) / 2) * np.sqrt(copies)
        chosen: list[Choice] = []
        while len(chosen) < count and is_open.any():
            variance = np.diag(covariance)
            gain = information[:size] / (1 + information[:size] * variance)
            teaching = gain * (covariance**2 @ stake - variance**2 * stake / np.sqrt(copies))
            worth = own_error + _TEACHING_WORTH * teaching
            if (len(self._answered) + len(chosen)) % _PROBE_INTERVAL == 1 and (is_probe & is_open).any():
                worth = is_probe * self._declared[pool]
            best = int(np.argmax(np.where(is_open, worth, -1)))
            chosen.append(Choice(int(pool[best]), int(copies[likeness[best, :size] >= _SIMILAR].sum()) - 1))
            is_open &= likeness[best, :size] < _NEAR_COPY
            covariance = covariance - gain[best] * np.outer(covariance[best], covariance[best])
        return chosen

    def _is_disputed(self, rows: np.ndarray, declared_chance: float) -> np.ndarray:
        logits = self._logits[rows]
        return (logits < 0) & ~is_unsure(logits) & (self._declared[rows] >= declared_chance)

    def _is_probing(self) -> bool:
        """Doubt alone never leads to disputed commits, so some are asked until they are dismissed."""
        was_dismissed = self._prior.logits(self._rows[self._answered])[0] < 0
        said = self._is_fix[was_dismissed & (self._declared[self._answered] >= _WOULD_BE_DECLARED)]
        return bool((~said).sum() - 2 * said.sum() < _PROBE_PATIENCE)

    def _pool(self, candidates: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The most doubtful and the most disputed, one for each new wording, and how many share it."""
        nearest = candidates[
            np.lexsort((-candidates, np.abs(self._logits[candidates])))
        ]  # Of equals, the newest.
        size = max(_POOL, 2 * count)
        pool, copies = self._distinct(nearest[:_SHORTLIST], size)
        if len(pool) < size:
            return self._distinct(nearest, size)
        disputed = np.setdiff1d(candidates[self._is_disputed(candidates, _WOULD_BE_DECLARED)], pool)
        probes, probe_copies = self._distinct(disputed[np.argsort(-self._declared[disputed])], _PROBE_POOL)
        return np.append(pool, probes), np.append(copies, probe_copies)

    def _distinct(self, ranked: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
        wordings, firsts, copies = np.unique(self._wordings(ranked), return_index=True, return_counts=True)
        is_new = ~np.isin(wordings, self._answered_wordings)
        order = np.argsort(firsts[is_new])[:size]
        return ranked[firsts[is_new][order]], copies[is_new][order]

    def _wordings(self, rows: np.ndarray) -> np.ndarray:
        """A number that rows share when their subjects have the same words."""
        return self._rows[rows] @ self._word_hashes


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
    _, tendencies = starting_point(prior, rows, 0)
    return TERM_SCALE**2 * _shared_terms(rows, ~prior.is_size) + tendencies @ tendencies.T


def _posterior_covariance(covariance: np.ndarray, information: np.ndarray) -> np.ndarray:
    """Among the first rows, once the last ones are answered, each with this Fisher `information`."""
    size = len(covariance) - len(information)
    across, noisy = covariance[:size, size:], covariance[size:, size:] + np.diag(1 / information)
    return covariance[:size, :size] - across @ np.linalg.solve(noisy, across.T)
