"""The measures of defect prediction that scikit-learn lacks: G, Popt20, IFA and their kin.

A measure that the data cannot define, such as recall without one inducing commit, is NaN.
"""

from dataclasses import dataclass
from math import nan

import numpy as np
from numpy.typing import ArrayLike

BUDGET = 0.2


def share(flags: np.ndarray) -> float:
    return float(flags.mean()) if len(flags) else nan


def g_of_rates(recall: ArrayLike, false_alarms: ArrayLike) -> np.ndarray:
    """The harmonic mean of recall and 1 - false alarms."""
    quiet = np.subtract(1, false_alarms)
    return 2 * np.multiply(recall, quiet) / np.maximum(np.add(recall, quiet), 1e-12)


def g_score(truth: np.ndarray, flagged: np.ndarray) -> float:
    return float(g_of_rates(share(flagged[truth]), share(flagged[~truth])))


def placements(truth: np.ndarray, score: np.ndarray) -> np.ndarray:
    """DeLong's placement values: for each inducing commit, the share of clean commits that it outscores."""
    inducing, clean = score[truth], np.sort(score[~truth])
    beaten = np.searchsorted(clean, inducing, "left") + np.searchsorted(clean, inducing, "right")
    return beaten / (2 * len(clean))


def auc_gain(truth: np.ndarray, score: np.ndarray, other: np.ndarray) -> tuple[float, float]:
    """How much higher the AUC of `score` is than that of `other`, and DeLong's standard error of that."""
    gaps = [placements(side, score) - placements(side, other) for side in (truth, ~truth)]
    return float(gaps[0].mean()), float(np.sqrt(sum(gap.var() / len(gap) for gap in gaps)))


def found_after(truth: np.ndarray, score: np.ndarray, effort: np.ndarray, budgets: ArrayLike) -> np.ndarray:
    """The share of inducing commits read in full within each share of the effort, highest score first.

    Among equal scores the smaller commit is read first.
    """
    if not truth.any():
        return np.full(np.shape(budgets), nan)
    order = np.lexsort((effort, -score.astype(float)))
    spent = np.cumsum(effort[order])
    found = np.r_[0, np.cumsum(truth[order])]
    return found[np.searchsorted(spent, np.multiply(budgets, spent[-1]), "right")] / found[-1]


def popt20(truth: np.ndarray, score: np.ndarray, effort: np.ndarray) -> float:
    return float(found_after(truth, score, effort, BUDGET))


def top_share(truth: np.ndarray, score: np.ndarray) -> float:
    """The share of inducing commits among the highest-scored fifth. Ties at the edge count pro rata."""
    if not truth.any():
        return nan
    _, tie = np.unique(-score.astype(float), return_inverse=True)
    read, found = np.r_[0, np.cumsum(np.bincount(tie))], np.r_[0, np.cumsum(np.bincount(tie, truth))]
    return float(np.interp(BUDGET * len(score), read, found) / found[-1])


def initial_false_alarms(truth: np.ndarray, score: np.ndarray) -> float:
    """The clean commits read before the first inducing one, expected over the orders of ties."""
    if not truth.any():
        return nan
    first = score[truth].max()
    tied = truth[score == first]
    return float((score > first).sum() + (~tied).sum() / (tied.sum() + 1))


@dataclass(frozen=True)
class CalibrationBin:
    commits: int
    predicted: float
    observed: float


def calibration(truth: np.ndarray, probability: np.ndarray, bins: int = 10) -> list[CalibrationBin]:
    """Equal-sized groups, lowest probability first."""
    groups = np.array_split(np.argsort(probability, kind="stable"), bins)
    return [
        CalibrationBin(len(rows), float(probability[rows].mean()), share(truth[rows]))
        for rows in groups
        if len(rows)
    ]


def calibration_error(bins: list[CalibrationBin]) -> float:
    return float(np.average([abs(b.predicted - b.observed) for b in bins], weights=[b.commits for b in bins]))
