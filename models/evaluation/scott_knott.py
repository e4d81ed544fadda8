"""Ranks treatments, telling two groups apart only where the difference is both significant and not small."""

from collections.abc import Mapping

import numpy as np
from sklearn.metrics import roc_auc_score

CONFIDENCE = 0.95
SMALL_EFFECT = 0.6
RESAMPLES = 1000


def scott_knott(results: Mapping[str, np.ndarray], seed: int = 0) -> dict[str, int]:
    """Each treatment's rank, 1 for those with the highest results."""
    random = np.random.default_rng(seed)

    def pooled(names: list[str]) -> np.ndarray:
        return np.concatenate([results[name] for name in names])

    def groups(names: list[str]) -> list[list[str]]:
        if len(names) == 1:
            return [names]
        mean = pooled(names).mean()

        def spread(cut: int) -> float:
            return sum(
                len(side) * (side.mean() - mean) ** 2 for side in map(pooled, (names[:cut], names[cut:]))
            )

        cut = max(range(1, len(names)), key=spread)
        better, worse = pooled(names[:cut]), pooled(names[cut:])
        if a12(better, worse) >= SMALL_EFFECT and _differ(better, worse, random):
            return groups(names[:cut]) + groups(names[cut:])
        return [names]

    ordered = sorted(results, key=lambda name: -results[name].mean())
    return {name: rank for rank, group in enumerate(groups(ordered), 1) for name in group}


def a12(first: np.ndarray, second: np.ndarray) -> float:
    """Vargha and Delaney's effect size: the chance that a value of `first` exceeds one of `second`."""
    values = np.r_[first, second]
    return roc_auc_score(np.arange(len(values)) < len(first), values)


def _differ(first: np.ndarray, second: np.ndarray, random: np.random.Generator) -> bool:
    """Efron and Tibshirani's bootstrap test for equal means."""
    if min(len(first), len(second)) < 2:
        return False

    def distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        error = np.sqrt(a.var(axis=-1, ddof=1) / len(first) + b.var(axis=-1, ddof=1) / len(second))
        return np.abs(a.mean(axis=-1) - b.mean(axis=-1)) / (error + 1e-12)

    by_chance = distance(
        *(random.choice(side - side.mean(), (RESAMPLES, len(side))) for side in (first, second))
    )
    return bool((by_chance >= distance(first, second)).mean() < 1 - CONFIDENCE)
