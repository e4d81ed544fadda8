"""Walk-forward validation: each commit is scored by a model that knew only earlier ones."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from models.evaluation.metrics import auc_gain
from models.risk.features import SIZE
from models.risk.outcomes import FEWEST_INDUCING, LinkArrays, outcomes_at
from models.risk.scale import FEWEST_COMMITS, RiskScale
from models.risk.shipped import shipped_model
from models.risk.tree import Tree

if TYPE_CHECKING:  # Stored weights are read, and new commits scored, without scikit-learn.
    from models.risk.classifier import RiskClassifier

LONGEST_STAGE = 1000
TRAINING_COMMITS = 5_000
CONTEST_COMMITS = 2_000


@dataclass(frozen=True)
class Sample:
    """What the model learns from, by position."""

    features: np.ndarray
    is_typical: np.ndarray  # Neither a bot's commit nor a copy of another.
    bugs: LinkArrays


@dataclass(frozen=True)
class Fit:
    """A model of the commits before `start`."""

    start: int
    scale: RiskScale
    by_size: bool


@dataclass(frozen=True)
class Training:
    """All that one fit depends on."""

    data: tuple[np.ndarray, ...]
    by_size: bool
    old_tree: Tree | None
    patience: float

    @classmethod
    def before(
        cls, start: int, sample: Sample, by_size: bool, last: RiskScale | None, patience: float = 1
    ) -> "Training":
        outcomes = outcomes_at(start, sample.bugs)
        rows = np.flatnonzero(sample.is_typical[:start])[-TRAINING_COMMITS:]
        columns = sample.features, outcomes.inducing, outcomes.exposure, outcomes.named
        old_tree = last.tree if last and not last.is_shipped else None
        return cls(tuple(column[rows] for column in columns), by_size, old_tree, patience)

    def digest(self) -> str:
        settings = repr((self.by_size, self.old_tree, self.patience)).encode()
        return hashlib.sha256(b"".join([settings, *(array.tobytes() for array in self.data)])).hexdigest()

    def fit(self) -> "RiskClassifier":
        from models.risk.classifier import RiskClassifier

        return RiskClassifier(self.by_size, self.old_tree, self.patience).fit(*self.data)


@dataclass(frozen=True)
class Walk:
    fits: list[Fit]  # One for each stage.
    # By position.
    risk: np.ndarray  # As Emblem would have shown it.
    flagged: np.ndarray
    model_score: np.ndarray  # The model's own, even while Emblem ranked by size.
    by_size: np.ndarray


def stages(commits: int) -> Iterator[tuple[int, int]]:
    """The positions from one refit to the next. They count from the start, so later history moves none."""
    start, end = 0, FEWEST_COMMITS
    while start < commits:
        yield start, min(end, commits)
        start, end = end, end + min(end // 4, LONGEST_STAGE)


def walk_forward(sample: Sample, earlier: Walk | None = None, done: int = 0) -> Walk:
    """`earlier` is a walk whose first `done` commits are the same. Its fits to those are kept."""
    count, features = len(sample.features), sample.features
    fits = [fit for fit in earlier.fits if fit.start <= min(done, count - 1)] if earlier else []
    walk = Walk(fits, np.zeros(count), np.zeros(count, bool), np.zeros(count), np.zeros(count, bool))
    shipped = shipped_model().scale
    for number, (start, end) in enumerate(stages(count)):
        if number == len(fits):
            by_size = loses_to_size(walk.model_score[:start], sample)
            training = Training.before(start, sample, by_size, fits[-1].scale if fits else None)
            fits.append(Fit(start, training.fit().scale_ if start else shipped, by_size))
        fit, stage = fits[number], slice(start, end)
        walk.risk[stage] = fit.scale.risk(features[stage])
        walk.flagged[stage] = walk.risk[stage] > fit.scale.boundary
        walk.model_score[stage] = (shipped if fit.by_size else fit.scale).scorer.probability(features[stage])
        walk.by_size[stage] = fit.by_size
    return walk


def loses_to_size(scores: np.ndarray, sample: Sample) -> bool:
    """Whether, of late, size alone has had a higher AUC than `scores`, which were given before the outcomes.

    The gap must pass two standard errors: switching on every chance dip is worse than never.
    """
    outcomes = outcomes_at(len(scores), sample.bugs)
    rows = np.flatnonzero(outcomes.settled & sample.is_typical[: len(scores)])[-CONTEST_COMMITS:]
    truth = outcomes.inducing[rows]
    if min(truth.sum(), (~truth).sum()) < FEWEST_INDUCING:
        return False
    gain, error = auc_gain(truth, sample.features[rows, SIZE], scores[rows])
    return gain > 2 * error
