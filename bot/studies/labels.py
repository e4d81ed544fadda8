"""Replaying a labelled file through a labelling method, with its labels playing the person."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from sklearn.metrics import brier_score_loss, precision_recall_fscore_support, recall_score

from bot.studies.label_files import LabelledCommits
from models.fixes.default import DefaultLabeller
from models.fixes.keywords import KeywordLabeller
from models.fixes.paper import PaperLabeller, PaperParameters
from models.fixes.prior import FIX_THRESHOLD, Prior, shipped_prior
from models.fixes.replay import Labeller, replay
from models.fixes.terms import Example

CHECKPOINTS = (10, 20, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)
TARGET_RECALL = 0.95
# The paper's measurements of its readers.
SECONDS_BY_HAND, SECONDS_ASSISTED = 7, 4
_ANSWERS_BETWEEN_STOP_CHECKS = 10


@dataclass(frozen=True)
class Checkpoint:
    """Scores over all commits, answered ones included."""

    answers: int
    recall: float
    false_alarms: float
    precision: float
    f1: float
    brier: float
    estimated_fixes: float


@dataclass(frozen=True)
class LabelStudy:
    commits: int
    fixes: int
    checkpoints: list[Checkpoint]
    stopping_point: int | None  # The answers after which the method's own rule would stop.
    read_to_target: (
        int  # The answers, then the rest from the likeliest down, until 95% of the fixes are seen.
    )
    probabilities: np.ndarray
    asked: list[int]

    @property
    def predicted(self) -> np.ndarray:
        return self.probabilities >= FIX_THRESHOLD


def make_labeller(
    method: str,
    examples: list[Example],
    seed: int = 0,
    prior: Prior | None = None,
    **paper_parameters: Any,
) -> Labeller:
    """It is given no labels."""
    messages = [example.message for example in examples]
    if method == "keywords":
        return KeywordLabeller(messages)
    if method == "paper":
        return PaperLabeller(messages, PaperParameters(**paper_parameters), seed)
    prior = prior or shipped_prior()
    return DefaultLabeller(prior, prior.encode(examples))


def study_labeller(labeller: Labeller, labelled: LabelledCommits, budget: int, stops: bool) -> LabelStudy:
    """Asks `budget` questions, or fewer if the method `stops` by its own rule or has none left."""
    truth = labelled.is_fix
    pauses = [*(count for count in CHECKPOINTS if count < budget), budget]
    checkpoints, stopping_point, checked = {}, None, 0
    for answers in replay(labeller, lambda row: bool(truth[row]), pauses):
        count = len(answers)
        if count in (0, *pauses):
            checkpoints[count] = _score(labeller, truth, count)
        if stopping_point is None and count >= checked + _ANSWERS_BETWEEN_STOP_CHECKS:
            stopping_point, checked = count if labeller.is_finished else None, count
        if stops and stopping_point is not None:
            break
    checkpoints[count] = _score(labeller, truth, count)
    return LabelStudy(
        commits=len(truth),
        fixes=int(truth.sum()),
        checkpoints=list(checkpoints.values()),
        stopping_point=stopping_point,
        read_to_target=_read_to_target(labeller.probabilities, list(answers), truth),
        probabilities=labeller.probabilities,
        asked=list(answers),
    )


def _score(labeller: Labeller, truth: np.ndarray, answers: int) -> Checkpoint:
    predicted = labeller.probabilities >= FIX_THRESHOLD
    precision, recall, f1, _ = precision_recall_fscore_support(
        truth, predicted, average="binary", zero_division=0
    )
    return Checkpoint(
        answers=answers,
        recall=recall,
        false_alarms=1 - recall_score(~truth, ~predicted, zero_division=1),
        precision=precision,
        f1=f1,
        brier=brier_score_loss(truth, labeller.probabilities, pos_label=True),
        estimated_fixes=labeller.estimated_fixes,
    )


def _read_to_target(probabilities: np.ndarray, asked: list[int], truth: np.ndarray) -> int:
    likeliest = np.argsort(-probabilities, kind="stable")
    order = np.append(np.array(asked, int), likeliest[~np.isin(likeliest, asked)])
    return int(np.searchsorted(np.cumsum(np.append(0, truth[order])), ceil(TARGET_RECALL * truth.sum())))
