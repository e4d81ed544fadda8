"""Walking forward through history: each commit is scored by a model that knew only earlier ones."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from models.risk.learning import FEWEST_COMMITS, SIZE, learn, loses_to_size
from models.risk.outcomes import Suspicions, outcomes_at
from models.risk.scale import Yardstick

LONGEST_STAGE = 1000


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
    features: np.ndarray,
    suspicions: Suspicions,
    is_fix: np.ndarray,
    shipped: Yardstick,
    so_far: Walk | None = None,
) -> Walk:
    """`so_far` is the walk of a start of the same history, whose finished stages are kept."""
    count, done = len(features), len(so_far.risk) if so_far else 0
    walk = Walk(np.zeros(count), np.zeros(count, bool), np.zeros(count), np.zeros(count, bool))
    for name, values in vars(so_far).items() if so_far else ():
        getattr(walk, name)[:done] = values
    for start, end in stages(count):
        if end <= done:
            continue
        past, stage, outcomes = features[:start], slice(start, end), outcomes_at(start, suspicions, is_fix)
        model = learn(past, outcomes, shipped, by_size=False)
        walk.model_score[stage] = model.risk(features[stage])
        if loses_to_size(walk.model_score[:start], past[:, SIZE], outcomes):
            model, walk.by_size[stage] = learn(past, outcomes, shipped, by_size=True), True
        walk.risk[stage], walk.flagged[stage] = (
            model.risk(features[stage]),
            model.tree.predict(features[stage]),
        )
    return walk
