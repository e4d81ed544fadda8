"""A repository's fix model as plain data. scikit-learn is loaded only when there is something new to fit."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from models.fixes.correction import Correction
from models.fixes.encoded import Encoded
from models.fixes.habits import Habits, learn_habits
from models.fixes.prior import Prior
from models.odds import sigmoid

# Habits are learned from the history rounded down to this many binary digits, so they are seldom refitted.
_HABIT_DIGITS = 5
# The model has settled once a run of answers, this many of them telling, has changed almost no other label.
_SETTLING_ANSWERS = 40
_SETTLED_SHARE = 0.01  # Of the fixes.
_TELLING_SURPRISE = 0.2


@dataclass(frozen=True)
class FixModel:
    correction: Correction
    unaudited: Correction  # Fitted without the answers to questions drawn at random.
    has_settled: bool  # More answers would change little.
    habits_stamp: str
    stamp: str


def fit_model(
    prior: Prior, rows: Encoded, answers: Mapping[int, bool], drawn: set[int], earlier: FixModel | None
) -> FixModel:
    """`answers` run from the oldest. Whatever `earlier` fitted to the same data is kept."""
    habits_stamp = _digest(*_habit_rows(rows))
    answered = Encoded.of([rows.row(position) for position in answers])
    verdicts = np.array([(is_fix, position in drawn) for position, is_fix in answers.items()])
    stamp = habits_stamp + _digest(*answered, verdicts)
    if earlier and earlier.stamp == stamp:
        return earlier
    is_known = earlier and earlier.habits_stamp == habits_stamp
    habits = earlier.correction.habits if earlier and is_known else fit_habits(prior, rows)
    correction = fit_correction(prior, rows, habits, answers)
    chosen = {position: is_fix for position, is_fix in answers.items() if position not in drawn}
    unaudited = fit_correction(prior, rows, habits, chosen) if drawn else correction
    return FixModel(correction, unaudited, has_settled(prior, rows, correction, answers), habits_stamp, stamp)


def fit_habits(prior: Prior, rows: Encoded) -> Habits:
    return learn_habits(prior, _habit_rows(rows))


def fit_correction(prior: Prior, rows: Encoded, habits: Habits, answers: Mapping[int, bool]) -> Correction:
    if not answers:
        return Correction(habits)
    from models.fixes.classifier import FixClassifier

    answered = prior.matrix(Encoded.of([rows.row(position) for position in answers]))
    return FixClassifier(prior, habits).fit(answered, list(answers.values())).correction_


def has_settled(prior: Prior, rows: Encoded, correction: Correction, answers: Mapping[int, bool]) -> bool:
    if len(answers) < 2 * _SETTLING_ANSWERS:
        return False
    logits, answered = correction.logits(prior, rows), np.fromiter(answers, int)
    surprise = np.abs(np.fromiter(answers.values(), float) - sigmoid(logits[answered]))
    telling = np.flatnonzero(surprise >= _TELLING_SURPRISE)
    if len(telling) < 2 * _SETTLING_ANSWERS:
        return False
    before = dict(list(answers.items())[: telling[-_SETTLING_ANSWERS]])
    earlier = fit_correction(prior, rows, correction.habits, before).logits(prior, rows)
    moved = np.delete((earlier >= 0) != (logits >= 0), answered)
    return bool(moved.sum() <= _SETTLED_SHARE * sigmoid(logits).sum())


def _habit_rows(rows: Encoded) -> Encoded:
    dropped = max(rows.size.bit_length() - _HABIT_DIGITS, 0)
    return rows.head(rows.size >> dropped << dropped)


def _digest(*arrays: np.ndarray) -> str:
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]
