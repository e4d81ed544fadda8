"""Turns a score into a level, by comparison with a repository's own changes.

The tree gives the verdict: low, or worth a closer look. The score orders the changes on each side of it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import Any

import numpy as np

from models.risk.features import FEATURES, SIZE
from models.risk.growth import grow_tuned
from models.risk.score import Scorer
from models.risk.tree import Cue, Tree

MEDIUM_FROM, HIGH_FROM = 0.75, 0.9
FEWEST_COMMITS = 30  # A shorter history borrows the shipped scale.
REFERENCE_COMMITS = 1_000
GAP = 1e-6
# The tree is distilled from the score's own verdicts. They have none of the labels' noise, so it can follow
# them closely.
DISTILLING: dict[str, Any] = {"smoothing": 0.05, "caution": 0, "rising": True}
Grow = Callable[[np.ndarray, np.ndarray], Tree]
_distil = partial(grow_tuned, **DISTILLING)
QUANTILES = np.linspace(0, 1, 101)


class Level(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


@dataclass(frozen=True)
class RiskScale:
    scorer: Scorer
    tree: Tree
    boundary: float  # Every risk that the tree flags is above this, and no other is.
    quantiles: np.ndarray  # The risks of the reference changes at evenly spaced quantiles.
    typical: np.ndarray  # Their median features.

    def risk(self, features: np.ndarray) -> np.ndarray:
        """The score, moved just across the boundary where the tree disagrees with it."""
        score = self.scorer.probability(features)
        margin = 0.01 * self.boundary * (1 - self.boundary)
        raised = np.maximum(score, self.boundary + margin * (1 + score))
        lowered = np.minimum(score, self.boundary - margin * (2 - score))
        return np.where(self.tree.predict(features), raised, lowered)

    def level(self, risk: float) -> Level:
        if risk <= self.boundary:
            return Level.LOW
        return Level.HIGH if risk > self._high_boundary else Level.MEDIUM

    def equivalent(self, percentile: float, level: Level) -> float:
        """The risk here of a change that has this percentile and level on another scale."""
        edges = (0, self.boundary, self._high_boundary, 1)
        band = list(Level).index(level)
        return float(
            np.clip(np.quantile(self.quantiles, percentile), edges[band] + GAP, edges[band + 1] - GAP)
        )

    @property
    def _high_boundary(self) -> float:
        return max(float(np.quantile(self.quantiles, HIGH_FROM)), self.boundary + 3 * GAP)

    def percentile(self, risk: float) -> float:
        """The share of the reference changes that are less risky."""
        return float((self.quantiles < risk).mean())


def build_scale(scorer: Scorer, reference: np.ndarray, grow: Grow = _distil) -> RiskScale:
    """From the features of `reference` changes."""
    score = scorer.probability(reference)
    tree = _tree_for(score > np.quantile(score, MEDIUM_FROM), reference, scorer, grow)
    boundary = float(np.quantile(score, 1 - tree.predict(reference).mean()))
    scale = RiskScale(
        scorer, tree, boundary, np.empty(0), np.quantile(reference, 0.5, axis=0, method="lower")
    )
    return replace(scale, quantiles=np.quantile(scale.risk(reference), QUANTILES))


def _tree_for(flagged: np.ndarray, reference: np.ndarray, scorer: Scorer, grow: Grow) -> Tree:
    usable = [
        column for column, feature in enumerate(FEATURES) if feature.is_cue and scorer.rises_with(column)
    ]
    if not (usable and flagged.any()):
        return Tree((Cue(SIZE, float(reference[:, SIZE].max()), above=True, risky=True),))
    grown = grow(reference[:, usable], flagged)
    return Tree(tuple(replace(cue, feature=usable[cue.feature]) for cue in grown.cues))
