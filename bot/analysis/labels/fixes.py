"""Which commits are bug fixes: people's answers where there are any, the model elsewhere."""

from dataclasses import dataclass

import numpy as np

from bot.analysis.answers.current import Answers
from bot.history.history import History
from bot.project.stages import Earlier
from bot.store.answers import Verdict
from models.fixes.correction import Correction
from models.fixes.encoded import Encoded
from models.fixes.fitted import FixModel, fit_model
from models.fixes.habits import logits_at_the_time
from models.fixes.prior import FIX_THRESHOLD, shipped_prior
from models.odds import sigmoid


@dataclass(frozen=True)
class FixLabels:
    # By position.
    probability: np.ndarray
    is_fix: np.ndarray
    answered: np.ndarray
    skipped: np.ndarray

    answers: dict[int, bool]  # By position, oldest first.
    drawn_at_random: np.ndarray  # Positions.
    has_settled: bool  # More answers would change little.
    correction: Correction
    unaudited: Correction  # Without the answers drawn at random.


def fixes_by_prior(terms: Encoded) -> np.ndarray:
    """Each commit's label as it was when it landed, for backtests. Answers and habits have hindsight."""
    return sigmoid(logits_at_the_time(shipped_prior(), terms)) >= FIX_THRESHOLD


def fit_fix_model(
    _: History, terms: Encoded, answers: Answers, earlier: Earlier[FixModel] | None
) -> FixModel:
    verdicts, known = _verdicts(answers), earlier.value if earlier else None
    return fit_model(shipped_prior(), terms, verdicts, set(_drawn_at_random(answers)), known)


def label_commits(model: FixModel, terms: Encoded, answers: Answers) -> FixLabels:
    verdicts, probability = _verdicts(answers), sigmoid(model.correction.logits(shipped_prior(), terms))
    probability[list(verdicts)] = list(verdicts.values())
    answered, skipped = np.zeros((2, terms.size), bool)
    answered[list(verdicts)] = True
    skipped[[position for position in answers.landed if position not in verdicts]] = True
    return FixLabels(
        probability=probability,
        is_fix=probability >= FIX_THRESHOLD,
        answered=answered,
        skipped=skipped,
        answers=verdicts,
        drawn_at_random=np.array(_drawn_at_random(answers), int),
        has_settled=model.has_settled,
        correction=model.correction,
        unaudited=model.unaudited,
    )


def _verdicts(answers: Answers) -> dict[int, bool]:
    decided = (item for item in answers.landed.items() if item[1].verdict != Verdict.SKIP)
    return {position: answer.verdict == Verdict.FIX for position, answer in decided}


def _drawn_at_random(answers: Answers) -> list[int]:
    return [position for position in _verdicts(answers) if answers.landed[position].is_random]
