"""The default method, for replays: the shipped prior, a repository's habits, and then its answers."""

from collections.abc import Mapping

import numpy as np

from models.fixes.encoded import Encoded
from models.fixes.fitted import fit_correction, fit_habits, has_settled
from models.fixes.prior import LEAN, Prior, is_unsure
from models.fixes.selection import Selector, is_askable
from models.odds import sigmoid


class DefaultLabeller:
    def __init__(self, prior: Prior, rows: Encoded, answers: Mapping[int, bool] = {}) -> None:
        self._prior, self._rows, self._matrix = prior, rows, prior.matrix(rows)
        self._habits, self._is_askable = fit_habits(prior, rows), is_askable(prior, rows)
        self.learn(answers)

    def learn(self, answers: Mapping[int, bool]) -> None:
        self._answers = answers
        self._correction = fit_correction(self._prior, self._rows, self._habits, answers)
        self._logits = self._correction.logits(self._prior, self._rows)
        self.probabilities = sigmoid(self._logits)
        self.probabilities[list(answers)] = list(answers.values())

    @property
    def batch_size(self) -> int:
        """One at a time, as in the terminal, until a single answer is a negligible part of them all."""
        return max(1, len(self._answers) // 100)

    @property
    def estimated_fixes(self) -> float:
        unanswered = np.delete(self._logits, list(self._answers))
        return float(sigmoid(unanswered - LEAN).sum() + sum(self._answers.values()))

    @property
    def is_finished(self) -> bool:
        in_doubt = np.delete(self._is_askable & is_unsure(self._logits), list(self._answers))
        return not in_doubt.any() or self.has_settled

    @property
    def has_settled(self) -> bool:
        return has_settled(self._prior, self._rows, self._correction, self._answers)

    def choose(self, candidates: np.ndarray, count: int) -> list[int]:
        selector = Selector(self._prior, self._matrix, self._logits, self._answers)
        return selector.choose(candidates[self._is_askable[candidates]], count)
