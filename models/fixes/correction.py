"""What a repository adds to the prior: its habits, and what `FixClassifier` learns from its answers."""

from dataclasses import dataclass, field

import numpy as np

from models.fixes.encoded import Rows, weight_sums
from models.fixes.habits import Habits
from models.fixes.prior import Prior

# Standard deviations, in log-odds, of the normal prior on how far a repository stands from the shipped table.
TERM_SCALE = 0.4
TENDENCY_SCALES = np.array([0.6, 0.15, 0.3, 0.3])


@dataclass(frozen=True)
class Correction:
    habits: Habits = field(default_factory=Habits)
    answered: Habits = field(default_factory=Habits)
    slopes: np.ndarray = field(default_factory=lambda: np.zeros_like(TENDENCY_SCALES))  # Of the tendencies.

    def logits(self, prior: Prior, rows: Rows) -> np.ndarray:
        if not len(self.answered.columns):
            return prior.ruled(rows, weight_sums(rows, self.habits.added_to(prior.weights)))
        start, tendencies = starting_point(prior, rows, self.habits)
        moves = weight_sums(rows, self.answered.added_to(np.zeros_like(prior.weights)))
        return prior.ruled(rows, start + moves + tendencies @ self.slopes)


def starting_point(prior: Prior, rows: Rows, habits: Habits) -> tuple[np.ndarray, np.ndarray]:
    """The log-odds with no answers, and the ways for many of them to move at once.

    A few answers are enough to learn those tendencies. There may be more fixes or fewer, and the prior may be
    too sure or too timid. And some people count what calls itself a fix, but not "Handle empty input".
    """
    logits = weight_sums(rows, habits.added_to(prior.weights))
    gap = weight_sums(rows, prior.literal) - logits
    columns = [np.ones(len(logits)), logits, np.maximum(gap, 0), np.minimum(gap, 0)]
    return logits, np.column_stack(columns) * TENDENCY_SCALES
