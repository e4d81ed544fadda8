"""Growing the tree that flags commits: it catches as many inducing ones as it can in a given share of all.

Labels are smoothed towards the score's probabilities, which act as the prior. The search is coordinate
ascent on the Lagrangian, over round thresholds. More of a feature never makes a change safer.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from models.risk.features import FEATURES, SIZE
from models.risk.growth import DEPTH
from models.risk.outcomes import FEWEST_OF_A_CLASS, SETTLED
from models.risk.scale import FLAGGED_SHARE
from models.risk.tree import Cue, Tree

PRIOR_INDUCING = 300  # The prior counts for as much as so many inducing commits.
# The next three are in units of recall.
SHARE_PENALTY = 10  # Times the square of the miss.
COST_OF_A_TEST = 0.003
REWORDING_MARGIN = 0.01
SMALLEST_EXIT = 0.02
CLEAR_GAP = 0.2  # In a new tree, each exit that flags has had this much more bugs than each that clears.

Cues = tuple[Cue, ...]


@dataclass(frozen=True)
class _Evidence:
    features: np.ndarray
    inducing: np.ndarray
    exposure: np.ndarray
    prior: np.ndarray
    share: np.ndarray
    aim: float


class ReviewTree(ClassifierMixin, BaseEstimator):
    """A fast-and-frugal tree on the `columns` of FEATURES, which flags the share `aim` of recent commits.

    People learn a rule, so `old_tree` stays unless it is unsound or clearly beaten: by `patience` margins.
    """

    def __init__(
        self,
        aim: float = FLAGGED_SHARE,
        columns: Sequence[int] = tuple(range(len(FEATURES))),
        old_tree: Tree | None = None,
        patience: float = 1,
    ) -> None:
        self.aim = aim
        self.columns = columns
        self.old_tree = old_tree
        self.patience = patience

    def fit(
        self, X: np.ndarray, y: np.ndarray, exposure: np.ndarray, prior: np.ndarray, share: np.ndarray
    ) -> Self:
        """On commits that change the product. `share` is what each adds to the flagged share, if flagged."""
        search = _Search(_Evidence(X, y, exposure, prior, share, self.aim), self.columns)
        cues, old = search.run(), self.old_tree.cues if self.old_tree else ()
        if old and all(cue.feature in self.columns for cue in old):
            margin = self.patience * (REWORDING_MARGIN + 0.25 / np.sqrt(np.count_nonzero(share)))
            if search.is_sound(old, 1 - 1 / self.patience) and search.value(old) + margin >= search.value(
                cues
            ):
                cues = old
        settled = exposure >= SETTLED
        self.classes_, self.tree_ = np.array([False, True]), Tree(cues).tallied(X[settled], y[settled])
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        return self.tree_.predict(X)


class _Search:
    """A tree is a tuple of cues whose last one flags. What no cue takes is cleared."""

    def __init__(self, evidence: _Evidence, columns: Sequence[int]) -> None:
        self._evidence, features, prior = evidence, evidence.features, evidence.prior
        # A recent commit that seems clean may yet need a fix.
        seen = np.where(evidence.inducing, 1, (1 - evidence.exposure) * prior)
        trust = evidence.inducing.sum() / (evidence.inducing.sum() + PRIOR_INDUCING)
        self._target = trust * seen + (1 - trust) * prior
        # The multiplier: what a commit at the edge of the flagged share is worth.
        edge = np.quantile(prior, max(1 - evidence.aim / evidence.share.sum(), 0)) / prior.sum()
        gain = self._target / self._target.sum() - edge
        self._worth = np.array([gain, evidence.share], dtype=np.float32)

        tests = [
            (column, threshold)
            for column in columns
            for threshold in FEATURES[column].thresholds
            if column == SIZE or 0 < (features[:, column] > threshold).mean() < 1
        ]
        self._above = np.array([features[:, column] > at for column, at in tests], dtype=np.float32).T
        self._cues = [Cue(column, at, risky, risky) for risky in (True, False) for column, at in tests]
        self._is_allowed = np.array(
            [not cue.risky or cue.threshold >= FEATURES[cue.feature].notable_above for cue in self._cues]
        )

    def run(self) -> Cues:
        # The share binds only once the tree has its shape, since no single step could otherwise keep to it.
        first = self._best_at((), (), SHARE_PENALTY)
        trees = [first]
        for _ in range(DEPTH - 1):
            tree = trees[-1]
            longer = [self._best_at(tree[:level], tree[level:], 0) for level in range(len(tree) + 1)]
            trees.append(self._refined(max(longer, key=lambda cues: self.value(cues, 0)), 0))
        refined = [self._refined(tree, SHARE_PENALTY) for tree in trees[1:]]
        return max([first, *filter(self.is_sound, refined)], key=self.value)

    def value(self, cues: Cues, penalty: float = SHARE_PENALTY) -> float:
        gain, share = self._worth @ self._flagged(cues)
        return float(gain - penalty * (share - self._evidence.aim) ** 2 - COST_OF_A_TEST * len(cues))

    def is_sound(self, cues: Cues, leniency: float = 0) -> bool:
        """Every test changes verdicts, and every exit that flags has had more bugs than any that clears."""
        if len(cues) == 1:
            return True
        evidence, tree, flagged = self._evidence, Tree(cues), self._flagged(cues)
        fewest = max(SMALLEST_EXIT * len(flagged), 3) * (1 - leniency)
        without = (self._flagged(cues[:level] + cues[level + 1 :]) for level in range(len(cues)))
        if any((flagged != other).sum() < fewest for other in without):
            return False
        taken, exits = tree.exit_taken(evidence.features), len(tree.exits)
        settled = evidence.exposure >= SETTLED
        if evidence.inducing[settled].sum() >= FEWEST_OF_A_CLASS:
            taken, outcome = taken[settled], evidence.inducing[settled]
        else:
            outcome = self._target
        commits = np.bincount(taken, minlength=exits)
        rates = np.bincount(taken, outcome, exits) / np.maximum(commits, 1)
        risky = np.array([cue.risky for cue in tree.exits])
        gap = 1 if leniency else 1 + CLEAR_GAP
        return bool(commits.all() and rates[risky].min() > gap * rates[~risky].max())

    def _refined(self, cues: Cues, penalty: float) -> Cues:
        for _ in range(3):
            before = cues
            for level in reversed(range(len(cues))):
                cues = self._best_at(cues[:level], cues[level + 1 :], penalty)
            if cues == before:
                break
        return cues

    def _best_at(self, above: Cues, below: Cues, penalty: float) -> Cues:
        """The tree with the best cue between these."""
        if_flagging, if_clearing = self._flagged(above, True), self._flagged(above)
        as_is = self._flagged(above + below)
        raised, kept = self._worth * (if_flagging - as_is), self._worth * (as_is - if_clearing)
        gain, share = np.hstack(
            [
                (self._worth @ as_is)[:, None] + raised @ self._above,
                (self._worth @ if_clearing)[:, None] + kept @ self._above,
            ]
        )
        values = np.where(self._is_allowed, gain - penalty * (share - self._evidence.aim) ** 2, -np.inf)
        best = int(values[: len(values) if below else len(values) // 2].argmax())
        return (*above, self._cues[best], *below)

    def _flagged(self, cues: Cues, otherwise: bool = False) -> np.ndarray:
        flagged = np.full(len(self._target), otherwise)
        for cue in reversed(cues):
            leaves = cue.matches(self._evidence.features)
            flagged = flagged | leaves if cue.risky else flagged & ~leaves
        return flagged.astype(np.float32)
