"""Several rankings of the same commits, measured against one truth."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from sklearn.metrics import recall_score, roc_auc_score

from models.evaluation import metrics

CURVE_BUDGETS = np.linspace(0, 1, 51)
BAND_STARTS = (0, 10, 50, 250)  # Lines added.


@dataclass(frozen=True)
class Ranking:
    score: np.ndarray
    flagged: np.ndarray


@dataclass(frozen=True)
class Measures:
    auc: float
    g: float
    recall: float
    false_alarms: float
    popt20: float
    initial_false_alarms: float
    top20: float


@dataclass(frozen=True)
class Band:
    """Commits of similar size, among which size itself says little."""

    lines_added: str
    commits: int
    inducing: int
    measures: dict[str, Measures]


@dataclass(frozen=True)
class Evaluation:
    truth: str
    commits: int
    inducing: int
    measures: dict[str, Measures]
    bands: list[Band]
    curves: dict[
        str, list[float]
    ]  # The share found after reading each of CURVE_BUDGETS of the changed lines.
    calibration: list[metrics.CalibrationBin]


def evaluate(
    name: str,
    truth: np.ndarray,
    rows: np.ndarray,
    rankings: Mapping[str, Ranking],
    added: np.ndarray,
    effort: np.ndarray,
    probability: np.ndarray | None = None,
) -> Evaluation:
    """Only `rows` count. `probability` is for a score that claims to be calibrated to this truth."""

    def measured(among: np.ndarray) -> dict[str, Measures]:
        return {
            ranker: _measures(truth[among], ranking.score[among], ranking.flagged[among], effort[among])
            for ranker, ranking in rankings.items()
        }

    bands = []
    for start, end in pairwise((*BAND_STARTS, np.inf)):
        band = rows[(start <= added[rows]) & (added[rows] < end)]
        if 0 < truth[band].sum() < len(band):
            label = f"{start}+" if end == np.inf else f"{start}-{end - 1}"
            bands.append(Band(label, len(band), int(truth[band].sum()), measured(band)))
    curves = {
        ranker: metrics.found_after(truth[rows], ranking.score[rows], effort[rows], CURVE_BUDGETS).tolist()
        for ranker, ranking in rankings.items()
    }
    calibration = [] if probability is None else metrics.calibration(truth[rows], probability[rows])
    return Evaluation(name, len(rows), int(truth[rows].sum()), measured(rows), bands, curves, calibration)


def _measures(truth: np.ndarray, score: np.ndarray, flagged: np.ndarray, effort: np.ndarray) -> Measures:
    return Measures(
        auc=roc_auc_score(truth, score),
        g=metrics.g_score(truth, flagged),
        recall=recall_score(truth, flagged),
        false_alarms=recall_score(~truth, flagged),
        popt20=metrics.popt20(truth, score, effort),
        initial_false_alarms=metrics.initial_false_alarms(truth, score),
        top20=metrics.top_share(truth, score),
    )
