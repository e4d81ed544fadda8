"""The score's features, each from a change's product code and the commits before it."""

from collections.abc import Sequence

import numpy as np

from bot.analysis.risk.bugs import BITS, Bugs
from bot.analysis.risk.table import COUNTED, FeatureTable, tabulate
from bot.history.records import Commit
from bot.project.config import Ignore
from models.risk.features import FEATURES, RECENT_CHANGES, feature_matrix
from models.risk.shipped import shipped_model

USUAL = 100  # Percent.
# Empirical Bayes: a type, folder or file starts with so many bugs, at the rate of the level above it.
ASSUMED_BUGS = 1.5
LARGEST_EXPOSURE = 400  # Lines.


def features_of(changes: FeatureTable, known: np.ndarray, past: FeatureTable, bugs: Bugs) -> np.ndarray:
    """A row of FEATURES for each change, which sees only its `known` first commits of the `past`."""
    touches = changes.touches
    change, before = touches["commit"], known[touches["commit"]]
    type_rate, file_rate = _bug_rates(touches, before, past, bugs)
    # A file counts by how much of the change is in it.
    weight = np.sqrt(touches["code_added"] + 0.3 * touches["code_deleted"] + 0.1)

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(change, values, len(known))

    return feature_matrix(
        _own_features(changes)
        | {
            "troubled_commits": _troubled_commits(changes, known, past, bugs),
            "file_fixes": _most(changes, _recent_fixes(touches, before, past, bugs)),
            "type_bug_rate": np.round(_most(changes, np.maximum(USUAL * type_rate, 1))),
            "file_bug_rate": np.round(USUAL * total(weight * file_rate) / np.maximum(total(weight), 1e-9)),
        }
    )


def history_features(table: FeatureTable, bugs: Bugs) -> np.ndarray:
    return features_of(table, np.arange(len(table.original)), table, bugs)


def shipped_log_odds(commits: Sequence[Commit], ignore: Ignore) -> np.ndarray:
    """How risky each commit is by its own diff, up to a constant. It needs no history, labels or fitting."""
    own = _own_features(tabulate(commits, ignore))
    rows = feature_matrix({feature.name: np.zeros(len(commits)) for feature in FEATURES} | own)
    return shipped_model().scale.scorer.contributions(rows).sum(axis=1)


def _own_features(changes: FeatureTable) -> dict[str, np.ndarray]:
    touches, count = changes.touches, len(changes.original)
    totals = {name: np.bincount(touches["commit"], touches[name], count) for name in COUNTED}
    # A sweep makes the same few edits in many files.
    return totals | {"shapes": _most(changes, touches["shapes"])}


def _most(changes: FeatureTable, by_touch: np.ndarray) -> np.ndarray:
    found = np.zeros(len(changes.original))
    np.maximum.at(found, changes.touches["commit"], by_touch.astype(float))
    return found


class _Totals:
    """Running totals of weighted events, for each key and up to any position."""

    def __init__(self, keys: np.ndarray, positions: np.ndarray, weights: np.ndarray) -> None:
        events = keys << BITS | positions
        order = np.argsort(events)
        self._events = events[order]
        # In whole thousandths, so that no total depends on the rounding of those beside it.
        self._totals = np.r_[0, np.cumsum(np.round(1000 * weights[order]).astype(np.int64))]

    def before(self, keys: np.ndarray, positions: np.ndarray, latest: int | None = None) -> np.ndarray:
        wanted = keys << BITS | positions
        order = np.argsort(wanted)  # Searching in order is several times faster.
        first, end = np.empty((2, len(order)), dtype=np.int64)
        first[order] = np.searchsorted(self._events, keys[order] << BITS)
        end[order] = np.searchsorted(self._events, wanted[order])
        return (self._totals[end] - self._totals[np.maximum(first, end - latest) if latest else first]) / 1000


def _troubled_commits(changes: FeatureTable, known: np.ndarray, past: FeatureTable, bugs: Bugs) -> np.ndarray:
    """Of the commits that wrote the code at a change: the fixes, and those known by then to be inducing."""
    since = np.where(bugs.is_fix, 0, len(past.original))
    np.minimum.at(since, bugs.links.introducer, bugs.links.fix)
    change, owner = changes.nearby[changes.nearby[:, 1] < known[changes.nearby[:, 0]]].T
    return np.bincount(change, since[past.original[owner]] < known[change], len(known))


def _recent_fixes(touches: np.ndarray, before: np.ndarray, past: FeatureTable, bugs: Bugs) -> np.ndarray:
    earlier = past.touches[past.is_original[past.touches["commit"]]]
    fixes = _Totals(earlier["file"], earlier["commit"], bugs.is_fix[earlier["commit"]])
    return fixes.before(touches["file"], before, RECENT_CHANGES)


def _bug_rates(
    touches: np.ndarray, before: np.ndarray, past: FeatureTable, bugs: Bugs
) -> tuple[np.ndarray, np.ndarray]:
    """For each touch, the bugs traced to its type of file and to its file, over those expected by size.

    A bug is known from when its fix landed.
    """
    commit, count = past.touches["commit"], len(past.original)
    counts = (past.is_by_person & past.is_original)[commit]
    exposure = np.sqrt(np.minimum(past.touches["code_added"] + 1, LARGEST_EXPOSURE)) * counts
    found = bugs.links.fix[bugs.link]
    weight = bugs.links.weight[bugs.link] * past.is_by_person[commit[bugs.touch]]
    all_bugs, all_exposure = (
        np.r_[0, np.cumsum(np.bincount(at, amount, count))][before]
        for at, amount in ((found, weight), (commit, exposure))
    )
    usual = (all_bugs + 1e-9) / (all_exposure + 1)
    rates = [np.ones(len(touches))]
    for level in ("type", "folder", "file"):
        keys, wanted = past.touches[level], touches[level]
        observed = _Totals(keys[bugs.touch], found, weight).before(wanted, before)
        expected = _Totals(keys, commit, exposure).before(wanted, before) * usual * rates[-1]
        rates.append(rates[-1] * (observed + ASSUMED_BUGS) / (expected + ASSUMED_BUGS))
    return rates[1], rates[-1]
