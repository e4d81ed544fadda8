"""Two ways to grow a fast-and-frugal tree. Both need inducing and clean commits to learn from."""

from collections.abc import Iterator

import numpy as np

from models.evaluation.metrics import g_of_rates, g_score, popt20
from models.risk.tree import Cue, Tree

DEPTH = 4
SMOOTHING = 0.3
CANDIDATE_QUANTILES = np.linspace(0.05, 0.95, 37)


def grow_at_medians(
    features: np.ndarray, truth: np.ndarray, depth: int = DEPTH, effort: np.ndarray | None = None
) -> Tree:
    """Tu, Yu and Menzies's tree: the best of every exit pattern, by Popt20 given `effort`, else by G."""

    def goal(rows: np.ndarray, flagged: np.ndarray) -> float:
        value = (
            g_score(truth[rows], flagged) if effort is None else popt20(truth[rows], flagged, effort[rows])
        )
        # Where only one class is left neither goal is defined, and being right is what counts.
        return float((flagged == truth[rows]).mean()) if np.isnan(value) else value

    def patterns(rows: np.ndarray, levels: int) -> Iterator[tuple[Cue, ...]]:
        left = features[rows]
        ranges = [
            Cue(feature, float(median), above, risky=True)
            for feature, median in enumerate(np.median(left, axis=0))
            for above in (True, False)
        ]
        best = max(ranges, key=lambda cue: goal(rows, cue.matches(left)))
        for cue in (best, best.mirrored()):
            staying = rows[~cue.matches(left)]
            if levels > 1 and 0 < len(staying) < len(rows):
                yield from ((cue, *rest) for rest in patterns(staying, levels - 1))
            else:
                yield (cue,)

    everything = np.arange(len(truth))
    trees = map(Tree, patterns(everything, depth))
    return max(trees, key=lambda tree: goal(everything, tree.predict(features)))


def grow_tuned(
    features: np.ndarray,
    truth: np.ndarray,
    depth: int = DEPTH,
    anchor: int | None = None,
) -> Tree:
    """Start from the best single threshold, on `anchor` if given, and put exceptions in front of it.

    Thresholds that maximise G outright chase noise and lose to medians on later commits. So each is judged
    as a ramp SMOOTHING standard deviations wide, and an exception must gain a standard error.
    """
    columns, thresholds, above = _ramps(features)
    classes = np.array([truth / truth.sum(), ~truth / (~truth).sum()], dtype=np.float32)
    # Each of the two rates behind G has a variance near 0.7 * 0.3 over its class's size.
    standard_error = 0.5 * np.sqrt(0.21 / truth.sum() + 0.21 / (~truth).sum())

    def rates_of_sides(weight: np.ndarray) -> np.ndarray:
        """Recall and false alarms that leave by each side of each candidate: [rate, side, candidate]."""
        weighted = classes * weight
        upper = weighted @ above
        return np.stack([upper, weighted.sum(axis=1, keepdims=True) - upper], axis=1)

    cues: list[Cue] = []
    flagged = np.zeros(len(truth), dtype=np.float32)
    needed = -np.inf
    while len(cues) < depth:
        rates = (classes @ flagged)[:, None, None]
        # By [whether it clears rather than flags, whether the lower side leaves, candidate].
        scores = np.array(
            [
                g_of_rates(*(rates + rates_of_sides(1 - flagged))),
                g_of_rates(*(rates - rates_of_sides(flagged))),
            ]
        )
        if anchor is not None and not cues:
            scores[:, :, columns != anchor] = -1
        if scores.max() <= needed:
            break
        clears, lower, candidate = np.unravel_index(scores.argmax(), scores.shape)
        leaving = 1 - above[:, candidate] if lower else above[:, candidate]
        flagged = flagged * (1 - leaving) + (0 if clears else leaving)
        cues.insert(0, Cue(int(columns[candidate]), float(thresholds[candidate]), not lower, not clears))
        needed = scores.max() + standard_error + 1e-4
    return Tree(tuple(cues))


def _ramps(features: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each candidate's column and threshold, and how far, from 0 to 1, each row is above it."""
    columns, thresholds, ramps = [], [], []
    for column, values in enumerate(features.T):
        cuts = np.unique(np.quantile(values, CANDIDATE_QUANTILES, method="lower"))
        logs = _signed_log(values)
        levels = np.unique(logs)
        # Centred in the gap after the cut, so that a count equal to the threshold is not half above it.
        at = np.searchsorted(levels, _signed_log(cuts))
        centres = (levels[at] + np.r_[levels, np.inf][at + 1]) / 2
        distance = (logs[:, None] - centres) / (SMOOTHING * logs.std() + 1e-9)
        ramps.append(0.5 + 0.5 * np.tanh(distance.astype(np.float32) / 2))
        columns += [column] * len(cuts)
        thresholds.append(cuts)
    return np.array(columns), np.concatenate(thresholds), np.hstack(ramps)


def _signed_log(values: np.ndarray) -> np.ndarray:
    return np.sign(values) * np.log1p(np.abs(values))
