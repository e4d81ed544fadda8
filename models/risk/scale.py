"""Turns a score into a level, by comparison with a repository's own changes.

The tree gives the verdict: low, or worth a closer look. The score orders the changes on each side of it.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from models.risk.features import SIZE, has_product
from models.risk.score import Scorer
from models.risk.tree import Tree

FLAGGED_SHARE, HIGH_SHARE = 0.25, 0.1
MOST_OF_PRODUCT = 0.4  # Where few commits change the product, no more than this share of those is flagged.
SMALLEST_HIGH = 10  # Lines of code. However small a repository's commits are, fewer are quickly read.
FEWEST_COMMITS = 30  # A shorter history borrows the shipped scale.
REFERENCE_COMMITS = 1_000
GAP = 1e-6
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
    high_boundary: float
    quantiles: np.ndarray  # The risks of the reference changes at evenly spaced quantiles.
    typical: np.ndarray  # The median features of those that change the product.
    follows_tree: bool = True

    @property
    def is_shipped(self) -> bool:
        return not self.tree.tallies

    def risk(self, features: np.ndarray) -> np.ndarray:
        """The score, moved just across a boundary where the tree, or the change's size, disagrees with it."""
        risk = self.scorer.probability(features)
        if self.follows_tree:
            flagged = self.tree.predict(features)
            risk = np.where(flagged, _above(risk, self.boundary), _below(risk, self.boundary))
        capped = np.maximum(_below(risk, self.high_boundary), np.minimum(risk, self.boundary + GAP))
        return np.where(features[:, SIZE] < SMALLEST_HIGH, capped, risk)

    def level(self, risk: float) -> Level:
        if risk <= self.boundary:
            return Level.LOW
        return Level.HIGH if risk > self.high_boundary else Level.MEDIUM

    def percentile(self, risk: float) -> float:
        """The share of the reference changes that are less risky."""
        return float((self.quantiles < risk).mean())

    def equivalent(self, percentile: float, level: Level) -> float:
        """The risk here of a change that has this percentile and level on another scale."""
        edges = (0, self.boundary, self.high_boundary, 1)
        band = list(Level).index(level)
        return float(
            np.clip(np.quantile(self.quantiles, percentile), edges[band] + GAP, edges[band + 1] - GAP)
        )

    def among(self, peers: np.ndarray) -> "RiskScale":
        """For changes unlike single commits, which the tree was not grown on: levels by the score alone."""
        return build_scale(self.scorer, self.tree, peers, follows_tree=False) if peers.any() else self


def _above(risk: np.ndarray, boundary: float) -> np.ndarray:
    """Those that are moved keep their order."""
    return np.maximum(risk, boundary + 0.01 * boundary * (1 - boundary) * (1 + risk))


def _below(risk: np.ndarray, boundary: float) -> np.ndarray:
    return np.minimum(risk, boundary - 0.01 * boundary * (1 - boundary) * (2 - risk))


def share_to_flag(reference: np.ndarray) -> float:
    return min(FLAGGED_SHARE, MOST_OF_PRODUCT * float(has_product(reference).mean()))


def build_scale(scorer: Scorer, tree: Tree, reference: np.ndarray, follows_tree: bool = True) -> RiskScale:
    """From the features of `reference` changes, of which some change the product."""
    score, aim = scorer.probability(reference), share_to_flag(reference)
    flagged = float(tree.predict(reference).mean()) if follows_tree else aim
    boundary = max(float(np.quantile(score, 1 - flagged)), 2 * GAP)
    typical = np.quantile(reference[has_product(reference)], 0.5, axis=0, method="lower")
    scale = RiskScale(scorer, tree, boundary, 1, np.empty(0), typical, follows_tree)
    eligible = scale.risk(reference) * (reference[:, SIZE] >= SMALLEST_HIGH)
    high_boundary = float(np.quantile(eligible, 1 - aim * HIGH_SHARE / FLAGGED_SHARE))
    scale = replace(scale, high_boundary=max(high_boundary, boundary + 3 * GAP))
    return replace(scale, quantiles=np.quantile(scale.risk(reference), QUANTILES))
