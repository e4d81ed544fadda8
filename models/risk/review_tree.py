"""Growing the tree that flags commits: it catches as many inducing ones as it can in a given share of all.

Labels are smoothed towards the score's probabilities, which act as the prior. The search is coordinate
ascent on the Lagrangian, over round thresholds. More of a feature never makes a change safer.
"""

from dataclasses import dataclass

import numpy as np

from models.risk.features import FEATURES, SIZE
from models.risk.growth import DEPTH
from models.risk.outcomes import FEWEST_OF_A_CLASS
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
class Evidence:
    """About commits that change the product."""

    features: np.ndarray
    inducing: np.ndarray
    exposure: np.ndarray
    prior: np.ndarray
    # What each adds to the flagged share of recent commits, and the share to aim for.
    share: np.ndarray
    aim: float


def grow_review_tree(evidence: Evidence, columns: list[int], old: Tree | None, patience: float = 1) -> Tree:
    """People learn a rule, so `old` stays unless it is wrong or clearly beaten: by `patience` margins."""
    search = _Search(evidence, columns)
    best = search.run()
    if old and {cue.feature for cue in old.cues} <= {*columns}:
        margin = patience * (REWORDING_MARGIN + 0.25 / np.sqrt(np.count_nonzero(evidence.share)))
        kept = old.cues
        if search.is_sound(kept, 1 - 1 / patience) and search.value(kept) + margin >= search.value(best):
            best = kept
    settled = evidence.exposure >= 0.5
    return Tree(best).tallied(evidence.features[settled], evidence.inducing[settled])


class _Search:
    """A tree is a tuple of cues whose last one flags. What no cue takes is cleared."""

    def __init__(self, evidence: Evidence, columns: list[int]) -> None:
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
        settled = evidence.exposure >= 0.5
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
