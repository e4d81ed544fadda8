"""How well the ranking would have done on this repository, beside simple baselines."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.analysis.risk.features import history_ledger
from bot.analysis.risk.model import risk_model
from bot.analysis.risk.walk import fixes_known_then, project_walk, suspicions
from bot.history.records import FEATURE_NAMES
from bot.project.project import Project
from models.evaluation.metrics import top_share
from models.evaluation.rankings import Evaluation, Ranking, evaluate
from models.risk.baselines import paper_tree_ranking, size_ranking
from models.risk.learning import SIZE
from models.risk.outcomes import Outcomes, Suspicions
from models.risk.shipped import Shipped, shipped_model
from models.risk.walk import Walk

FEWEST_OF_A_CLASS = 10


class Prediction(NamedTuple):
    sha: str
    score: float
    flagged: bool
    lines_added: int
    inducing: bool


@dataclass(frozen=True)
class Backtest:
    track_record: str
    evaluations: list[
        Evaluation
    ]  # Against our own labels, then against named introducers; each if there are enough.
    predictions: list[Prediction]
    notes: list[str]


def track_record(project: Project) -> str:
    outcomes = risk_model(project).outcomes
    truth = outcomes.inducing[outcomes.settled]
    if not _is_enough(truth):
        return "No track record yet: too few commits have been linked to a later fix."
    ours, size = (
        top_share(truth, score[outcomes.settled])
        for score in (project_walk(project).risk, history_ledger(project).own[:, SIZE])
    )
    return f"In a backtest, the top 20% held {ours:.0%} of later-fixed commits; by size alone, {size:.0%}."


def backtest(project: Project) -> Backtest:
    history, walk, outcomes = project.history, project_walk(project), risk_model(project).outcomes
    links, added = suspicions(project), history_ledger(project).own[:, SIZE]
    effort = added + history.features[:, FEATURE_NAMES.index("ld")]
    truths = [truth for truth in known_truths(outcomes, links) if _is_enough(truth.inducing[truth.rows])]
    rankings = {
        "emblem": Ranking(walk.risk, walk.flagged),
        "lines_added": size_ranking(added),
        "smallest_first": size_ranking(-effort),
        "paper_tree": paper_tree_ranking(history.features, links, fixes_known_then(project)),
    }
    evaluations = [
        evaluate(name, truth, rows, rankings, added, effort, walk.risk if name == "labels" else None)
        for name, truth, rows in truths
    ]
    columns = (walk.risk, walk.flagged, added.astype(int), outcomes.inducing)
    shas = (commit.sha for commit in history.commits)
    predictions = list(map(Prediction, shas, *(column.tolist() for column in columns)))
    return Backtest(track_record(project), evaluations, predictions, _notes(project, walk, shipped_model()))


class Truth(NamedTuple):
    name: str
    inducing: np.ndarray
    rows: np.ndarray  # The positions that it can judge.


def known_truths(outcomes: Outcomes, links: Suspicions) -> list[Truth]:
    truths = [Truth("labels", outcomes.inducing, np.flatnonzero(outcomes.settled))]
    if links.named.any():
        named = np.bincount(links.introducer[links.named], minlength=len(outcomes.inducing)) > 0
        # Before developers took up naming introducers, a commit's not being named says nothing.
        since = np.quantile(links.fix[links.named], 0.05)
        truths.append(Truth("named", named, truths[0].rows[truths[0].rows >= since]))
    return truths


def _is_enough(truth: np.ndarray) -> bool:
    return bool(np.bincount(truth, minlength=2).min() >= FEWEST_OF_A_CLASS)


def _notes(project: Project, walk: Walk, shipped: Shipped) -> list[str]:
    model = risk_model(project)
    notes = model.notes
    if model.outcomes.settled.any() and (recent := int((~model.outcomes.settled).sum())):
        notes.append(
            f"The newest {recent:,} commits are scored but not measured: their fixes may be yet to come."
        )
    if walk.by_size.any():
        notes.append(
            f"For {walk.by_size.sum():,} commits Emblem ranked by size, which had done better until then."
        )
    notes += [
        f"These figures flatter: the shipped weights were fitted partly on this history ({name})."
        for name, sha in shipped.fitted_on.items()
        if sha in project.history.position
    ]
    return notes
