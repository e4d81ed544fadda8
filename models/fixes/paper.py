"""EMBLEM as Tu, Yu and Menzies published it (arXiv 1905.01719): a linear SVM that starts from nothing."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from models.odds import sigmoid

_MIN_PRESUMED_NON_FIXES = 100
_MAX_ESTIMATE_ROUNDS = 50


@dataclass(frozen=True)
class PaperParameters:
    n1: int = 4000  # Terms kept.
    n2: int = 1  # Fixes to find by asking at random.
    n3: int = 30  # Fixes to find by asking near the boundary.
    n4: float = 0.95  # Share of the estimated fixes at which to stop.


class PaperLabeller:
    batch_size = 10

    def __init__(
        self, messages: Sequence[str], parameters: PaperParameters | None = None, seed: int = 0
    ) -> None:
        self._parameters = parameters or PaperParameters()
        self._features = term_matrix(messages, self._parameters.n1)
        self._random = np.random.default_rng(seed)
        self.learn({})

    def learn(self, answers: Mapping[int, bool]) -> None:
        answered, is_fix = np.fromiter(answers, int), np.fromiter(answers.values(), bool)
        self._fixes, self._non_fixes = answered[is_fix], answered[~is_fix]
        self._unanswered = np.setdiff1d(np.arange(self._features.shape[0]), answered)
        self._scores = self._train() if len(self._fixes) >= self._parameters.n2 else None
        # The paper labels by the side of the boundary. These are squashed margins, not calibrated.
        self.probabilities = (
            np.zeros(self._features.shape[0]) if self._scores is None else sigmoid(self._scores)
        )
        self.probabilities[answered] = is_fix
        self.estimated_fixes = float(len(self._fixes))
        if self._scores is not None:
            self.estimated_fixes = estimate_fixes(self._scores, self._fixes, self._unanswered)

    @property
    def is_finished(self) -> bool:
        found = len(self._fixes)
        return found >= self._parameters.n3 and found >= self._parameters.n4 * self.estimated_fixes

    @property
    def phase(self) -> str:
        if self._scores is None:
            return "asks at random until it has found a fix"
        if len(self._fixes) < self._parameters.n3:
            return f"asks near its boundary until it has found {self._parameters.n3} fixes"
        return "now asks about the likeliest fixes"

    def choose(self, candidates: np.ndarray, count: int) -> list[int]:
        shuffled = self._random.permutation(candidates)
        if self._scores is None:
            return shuffled[:count].tolist()
        scores = self._scores[shuffled]
        rank = np.abs(scores) if len(self._fixes) < self._parameters.n3 else -scores
        return shuffled[np.argsort(rank, kind="stable")[:count]].tolist()

    def _train(self) -> np.ndarray | None:
        # As in the authors' code, random unanswered commits stand in as non-fixes.
        answered = len(self._fixes) + len(self._non_fixes)
        wanted = max(_MIN_PRESUMED_NON_FIXES, answered, 2 * len(self._fixes))
        non_fixes = np.append(self._non_fixes, self._random.permutation(self._unanswered)[:wanted])
        if not len(non_fixes):
            return None
        scores = self._svm_scores(non_fixes)
        if len(self._fixes) >= self._parameters.n3:
            farthest = non_fixes[np.argsort(scores[non_fixes], kind="stable")[: len(self._fixes)]]
            scores = self._svm_scores(farthest)
        return scores

    def _svm_scores(self, non_fixes: np.ndarray) -> np.ndarray:
        labels = np.repeat([True, False], [len(self._fixes), len(non_fixes)])
        svm = LinearSVC(loss="hinge", class_weight="balanced", random_state=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.fit(self._features[np.append(self._fixes, non_fixes)], labels)
        return svm.decision_function(self._features)


def term_matrix(messages: Sequence[str], size: int) -> Any:
    """TF-IDF of the `size` terms with the highest total, each row of unit length."""
    vectorizer = TfidfVectorizer(stop_words="english", smooth_idf=False, norm=None)
    if not any(map(vectorizer.build_analyzer(), messages)):
        return csr_matrix((len(messages), 1))
    weighted = vectorizer.fit_transform(messages)
    kept = np.argsort(-np.asarray(weighted.sum(axis=0)).ravel(), kind="stable")[:size]
    return normalize(weighted[:, kept])


def estimate_fixes(scores: np.ndarray, fixes: np.ndarray, unanswered: np.ndarray) -> float:
    """SEMI: mark the unanswered commits that are probably fixes, and refit until their number holds still."""
    found = np.zeros(len(scores), bool)
    found[fixes] = True
    marked, regression = found, LogisticRegression(solver="newton-cholesky", warm_start=True)
    for _ in range(_MAX_ESTIMATE_ROUNDS if len(unanswered) else 0):
        regression.fit(scores[:, None], marked)
        chances = regression.predict_proba(scores[unanswered, None])[:, 1]
        order = np.argsort(-chances, kind="stable")
        totals = np.cumsum(chances[order])
        run_ends = np.searchsorted(totals, np.arange(1, int(totals[-1]) + 1))
        run_starts = np.append(0, run_ends + 1)[:-1]
        previous, marked = marked, found.copy()
        marked[unanswered[order[run_starts]]] = True
        if marked.sum() == previous.sum() or marked.all():
            break
    return float(marked.sum())
