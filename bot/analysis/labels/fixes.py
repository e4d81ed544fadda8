"""Which commits are bug fixes: people's answers where there are any, the model elsewhere."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.analysis.answers.current import current_answers, landed_answers
from bot.analysis.labels.terms import hinted_history_rows, hinted_rows, history_rows
from bot.history.records import Commit
from bot.project.project import Project
from bot.store import answers as log
from bot.store.answers import Verdict
from models.fixes.correction import Correction
from models.fixes.default import DefaultLabeller
from models.fixes.prior import FIX_THRESHOLD, shipped_prior
from models.odds import sigmoid


@dataclass(frozen=True)
class FixLabels:
    # By position.
    probability: np.ndarray
    prior: np.ndarray  # From the commit alone, with no answer and no other commit.
    answered: np.ndarray
    skipped: np.ndarray
    # Positions.
    answer_order: np.ndarray
    drawn_at_random: np.ndarray

    is_fix: np.ndarray
    correction: Correction
    stamp: str  # Changes when a probability does.

    @property
    def answers(self) -> dict[int, bool]:
        """By position, oldest first."""
        return dict(zip(self.answer_order.tolist(), self.is_fix[self.answer_order].tolist(), strict=True))


def fix_labels(project: Project) -> FixLabels:
    stamp = f"{project.history.stamp} {log.stamp(project.engine, project.repository.id)}"
    return project.cached("fixes", stamp, lambda _: _label(project))


def fix_probabilities(project: Project, commits: Sequence[Commit]) -> np.ndarray:
    """For commits that have landed or not. An answer overrides the model."""
    chances = sigmoid(fix_labels(project).correction.logits(shipped_prior(), hinted_rows(project, commits)))
    for index, answer in enumerate(current_answers(project, commits)):
        if answer and answer.verdict != Verdict.SKIP:
            chances[index] = answer.verdict == Verdict.FIX
    return chances


def fitted_labeller(project: Project, labels: FixLabels) -> DefaultLabeller:
    return DefaultLabeller(shipped_prior(), hinted_history_rows(project), labels.answers, labels.correction)


def _label(project: Project) -> FixLabels:
    standing, prior = landed_answers(project), shipped_prior()
    answers = {
        p: answer.verdict == Verdict.FIX for p, answer in standing.items() if answer.verdict != Verdict.SKIP
    }
    labeller = DefaultLabeller(prior, hinted_history_rows(project), answers)
    answered, skipped = np.zeros((2, len(labeller.rows)), bool)
    answered[labeller.answered] = True
    skipped[[position for position in standing if position not in answers]] = True
    return FixLabels(
        probability=labeller.probabilities,
        prior=sigmoid(prior.logits(history_rows(project))[0]),
        answered=answered,
        skipped=skipped,
        answer_order=labeller.answered,
        drawn_at_random=np.array([position for position in answers if standing[position].is_random], int),
        is_fix=labeller.probabilities >= FIX_THRESHOLD,
        correction=labeller.correction,
        stamp=f"{project.history.stamp} {zlib.crc32(labeller.probabilities.tobytes()):08x}",
    )
