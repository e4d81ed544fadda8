"""Everything known about a repository at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.analysis.answers.current import Answers
from bot.analysis.labels.fixes import FixLabels
from bot.analysis.labels.progress import LabelProgress
from bot.analysis.labels.terms import Hints, encode_commits
from bot.analysis.risk.model import RiskModel
from bot.analysis.risk.table import FeatureTable
from bot.history.history import History
from bot.history.records import Commit
from bot.project.config import ConfigError, RepoConfig
from bot.store.answers import Answer, Verdict
from bot.store.repositories import Repository
from models.fixes.encoded import Encoded
from models.fixes.prior import shipped_prior
from models.odds import sigmoid
from models.risk.outcomes import LinkArrays
from models.risk.walk import Walk


@dataclass(frozen=True)
class Snapshot:
    """Plain data from `pipeline.sync`. Reading it touches no git, database or network, and fits nothing."""

    repository: Repository
    history: History
    config: RepoConfig
    config_error: ConfigError | None
    hints: Hints
    answers: Answers
    terms: Encoded
    labels: FixLabels
    progress: LabelProgress
    fixes_by_prior: np.ndarray
    links: LinkArrays
    feature_table: FeatureTable
    walk: Walk
    risk: RiskModel

    def answers_about(self, commits: Sequence[Commit]) -> list[Answer | None]:
        return self.answers.about(self.history, commits)

    def fix_probabilities(self, commits: Sequence[Commit]) -> np.ndarray:
        """For commits that have landed or not. An answer overrides the model."""
        terms = encode_commits(self.history, self.terms, self.hints, commits)
        chances = sigmoid(self.labels.correction.logits(shipped_prior(), terms))
        for index, answer in enumerate(self.answers_about(commits)):
            if answer and answer.verdict != Verdict.SKIP:
                chances[index] = answer.verdict == Verdict.FIX
        return chances
