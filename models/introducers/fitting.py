"""Fitting the ranker to fixes and failures whose causes are known.

Minibatch Adam with weight decay. A few passes of it do better on other projects than the exact optimum.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from models.introducers.ranker import Ranker, activate, as_matrix, softmax_by_fix

FIXES_PER_STEP = 128
FEWEST_STEPS = 300
FIRST_RATE = 0.003  # It falls to zero in a straight line.


class Examples(NamedTuple):
    features: Mapping[str, np.ndarray]
    fix: np.ndarray  # Whose candidate each row is, ascending.
    is_introducer: np.ndarray
    weight: float = 1  # Of each fix.
    odds_of_none: float = 1


def fit_ranker(
    examples: Sequence[Examples], units: int, passes: float, decay: float, seed: int = 0
) -> Ranker:
    names = list(examples[0].features)
    inputs = np.concatenate([as_matrix(each.features, names) for each in examples])
    varies = np.ptp(inputs, axis=0) > 0
    names, inputs = np.array(names)[varies].tolist(), np.ascontiguousarray(inputs[:, varies])
    mean, spread = inputs.mean(axis=0, dtype=float), inputs.std(axis=0, dtype=float) + 0.01
    inputs = np.column_stack([(inputs - mean) / spread, np.ones(len(inputs))]).astype(np.float32)
    counts = [np.unique(each.fix, return_counts=True)[1] for each in examples]
    chance, odds_of_none = (
        np.repeat([getattr(each, field) for each in examples], list(map(len, counts))).astype(float)
        for field in ("weight", "odds_of_none")
    )
    lengths = np.concatenate(counts)
    starts = np.cumsum(lengths) - lengths
    # A fix with several introducers shares its one vote; one with none among its candidates votes for "none".
    is_introducer = np.concatenate([each.is_introducer for each in examples]).astype(float)
    target = is_introducer / np.repeat(np.maximum(np.add.reduceat(is_introducer, starts), 1), lengths)

    random = np.random.default_rng(seed)
    weights = random.normal(0, 0.05, (len(names) + 2, units)).astype(np.float32)
    penalty = np.full_like(weights, decay)
    weights[-2] = penalty[-2] = 0  # The biases.
    momentum, variance = np.zeros_like(weights), np.zeros_like(weights)
    steps = max(int(passes * chance.sum()) // FIXES_PER_STEP, FEWEST_STEPS)
    batches = random.choice(len(lengths), (steps, FIXES_PER_STEP), p=chance / chance.sum())
    for step, batch in enumerate(batches, start=1):
        fix = np.repeat(np.arange(len(batch)), lengths[batch])
        rows = np.arange(len(fix)) + (starts[batch] + lengths[batch] - np.cumsum(lengths[batch]))[fix]
        taken = inputs[rows]
        active = activate(taken @ weights[:-1])
        confidence = softmax_by_fix(active @ weights[-1], fix, odds_of_none[batch][fix])
        error = (confidence - target[rows]).astype(np.float32) / len(batch)
        gradient = np.vstack([taken.T @ ((active != 0) * error[:, None]) * weights[-1], error @ active])
        gradient += penalty * weights
        momentum += 0.1 * (gradient - momentum)
        variance += 0.01 * (gradient**2 - variance)
        rate = FIRST_RATE * (1 - step / (steps + 1)) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        weights -= rate * momentum / (np.sqrt(variance) + 1e-8)
    hidden = weights[:-2] / spread[:, None]
    return Ranker(names, np.vstack([hidden, weights[-2] - mean @ hidden]).astype(np.float32), weights[-1])
