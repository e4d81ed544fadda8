"""Which commits are bug fixes: people's answers where there are any, the model elsewhere."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bot.analysis.answers.current import Answers
from bot.store.answers import Verdict
from models.fixes.correction import Correction
from models.fixes.prior import FIX_THRESHOLD, Encoded, shipped_prior
from models.odds import sigmoid

if TYPE_CHECKING:  # Stored labels are read without scikit-learn.
    from models.fixes.classifier import FixClassifier
    from models.fixes.default import DefaultLabeller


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


def fixes_by_prior(terms: Encoded) -> np.ndarray:
    """Each commit's label from itself alone. Backtests use these, since answers come with hindsight."""
    return sigmoid(shipped_prior().logits(terms)[0]) >= FIX_THRESHOLD


def fit_fix_model(terms: Encoded, answers: Answers) -> "FixClassifier":
    from models.fixes.classifier import FixClassifier

    prior, verdicts = shipped_prior(), _verdicts(answers)
    answered = prior.matrix(terms)[np.fromiter(verdicts, int)]
    return FixClassifier(noun_discount=prior.noun_discount(terms)).fit(answered, list(verdicts.values()))


def label_commits(model: "FixClassifier", terms: Encoded, answers: Answers) -> FixLabels:
    verdicts = _verdicts(answers)
    labeller = active_learner(terms, verdicts, model)
    answered, skipped = np.zeros((2, len(labeller.probabilities)), bool)
    answered[labeller.answered] = True
    skipped[[position for position in answers.landed if position not in verdicts]] = True
    return FixLabels(
        probability=labeller.probabilities,
        is_fix=labeller.probabilities >= FIX_THRESHOLD,
        answered=answered,
        skipped=skipped,
        answers=verdicts,
        drawn_at_random=np.array([p for p in verdicts if answers.landed[p].is_random], int),
        has_settled=labeller.has_settled,
        correction=model.correction_,
    )


def active_learner(
    terms: Encoded, verdicts: dict[int, bool], model: "FixClassifier | None" = None
) -> "DefaultLabeller":
    from models.fixes.default import DefaultLabeller

    return DefaultLabeller(shipped_prior(), shipped_prior().matrix(terms), verdicts, model)


def _verdicts(answers: Answers) -> dict[int, bool]:
    decided = (item for item in answers.landed.items() if item[1].verdict != Verdict.SKIP)
    return {position: answer.verdict == Verdict.FIX for position, answer in decided}
