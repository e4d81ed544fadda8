"""The default method: a shipped prior, corrected by a repository's answers."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from models.fixes.classifier import FixClassifier
from models.fixes.prior import Prior
from models.fixes.selection import Selector
from models.odds import sigmoid

# The model has settled once a run of answers, this many of them telling, has changed almost no other label.
_SETTLING_ANSWERS = 40
_SETTLED_SHARE = 0.01  # Of the fixes.
_TELLING_SURPRISE = 0.2


class DefaultLabeller:
    def __init__(
        self,
        prior: Prior,
        rows: csr_array,
        answers: Mapping[int, bool] = {},
        known: FixClassifier | None = None,
    ) -> None:
        """`answers` run from the oldest. `known` saves fitting to them again."""
        self.prior, self.rows = prior, rows
        self._noun_discount = known.noun_discount if known else prior.noun_discount(rows)
        self.learn(answers, known)

    def learn(self, answers: Mapping[int, bool], known: FixClassifier | None = None) -> None:
        self._answers, self.answered = answers, np.fromiter(answers, int)
        self._is_fix = np.fromiter(answers.values(), float)
        self.classifier = known or self._fit(np.ones(len(answers), bool))
        self.logits = self.classifier.decision_function(self.rows)
        self.probabilities = sigmoid(self.logits)
        self.probabilities[self.answered] = self._is_fix

    @property
    def batch_size(self) -> int:
        """One at a time, as in the terminal, until a single answer is a negligible part of them all."""
        return max(1, len(self.answered) // 100)

    @property
    def estimated_fixes(self) -> float:
        return float(self.probabilities.sum())

    @property
    def is_finished(self) -> bool:
        unanswered = np.delete(np.arange(len(self.logits)), self.answered)
        return not len(self.selector().worth_asking(unanswered)) or self.has_settled

    @property
    def has_settled(self) -> bool:
        surprise = np.abs(self._is_fix - sigmoid(self.logits[self.answered]))
        telling = np.flatnonzero(surprise >= _TELLING_SURPRISE)
        if len(telling) < 2 * _SETTLING_ANSWERS:
            return False
        earlier = self.logits_without(self.answered[telling[-_SETTLING_ANSWERS] :])
        moved = np.delete((earlier >= 0) != (self.logits >= 0), self.answered)
        return bool(moved.sum() <= _SETTLED_SHARE * self.estimated_fixes)

    def logits_without(self, answered: np.ndarray) -> np.ndarray:
        """What the model would say had these rows not been answered."""
        return self._fit(~np.isin(self.answered, answered)).decision_function(self.rows)

    def choose(self, candidates: np.ndarray, count: int) -> list[int]:
        return [choice.row for choice in self.selector().choose(candidates, count)]

    def selector(self) -> Selector:
        return Selector(self.prior, self.rows, self.logits, self._answers)

    def _fit(self, is_used: np.ndarray) -> FixClassifier:
        classifier = FixClassifier(self.prior, self._noun_discount)
        return classifier.fit(self.rows[self.answered[is_used]], self._is_fix[is_used])
