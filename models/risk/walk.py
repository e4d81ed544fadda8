"""Walk-forward validation: each commit is scored by a model that knew only earlier ones."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from models.evaluation.metrics import placements
from models.risk.features import SIZE
from models.risk.outcomes import FEWEST_INDUCING, LinkArrays, Outcomes, outcomes_at
from models.risk.scale import FEWEST_COMMITS

LONGEST_STAGE = 1000
CONTEST_COMMITS = 2_000


@dataclass(frozen=True)
class Walk:
    """By position."""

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


def walk_forward(
    features: np.ndarray, links: LinkArrays, is_fix: np.ndarray, earlier: Walk | None = None, done: int = 0
) -> Walk:
    """`earlier` is a walk whose first `done` commits are the same. Its stages within them are kept."""
    from models.risk.classifier import RiskClassifier  # A stored walk is read without scikit-learn.

    count = len(features)
    walk = Walk(np.zeros(count), np.zeros(count, bool), np.zeros(count), np.zeros(count, bool))
    for name, values in vars(earlier).items() if earlier else ():
        getattr(walk, name)[:done] = values[:done]
    for start, end in stages(count):
        if end <= done:
            continue
        stage, outcomes = slice(start, end), outcomes_at(start, links, is_fix)
        past = features[:start], outcomes.inducing, outcomes.weight
        model = RiskClassifier().fit(*past)
        walk.model_score[stage] = model.predict_proba(features[stage])[:, 1]
        walk.by_size[stage] = loses_to_size(walk.model_score[:start], features[:start, SIZE], outcomes)
        if walk.by_size[start]:
            model = RiskClassifier(by_size=True).fit(*past)
        walk.risk[stage] = model.predict_proba(features[stage])[:, 1]
        walk.flagged[stage] = model.predict(features[stage])
    return walk


def loses_to_size(scores: np.ndarray, added: np.ndarray, outcomes: Outcomes) -> bool:
    """Whether, of late, lines added has had a higher AUC than scores given before the outcomes.

    The gap must pass its DeLong standard error: switching on every chance dip is worse than never.
    """
    rows = np.flatnonzero(outcomes.settled)[-CONTEST_COMMITS:]
    truth = outcomes.inducing[rows]
    if min(truth.sum(), (~truth).sum()) < FEWEST_INDUCING:
        return False
    gap = placements(truth, added[rows]) - placements(truth, scores[rows])
    return bool(gap.mean() > gap.std() / np.sqrt(len(gap)))
