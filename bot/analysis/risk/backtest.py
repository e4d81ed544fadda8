"""How well the ranking would have done on this repository, beside simple baselines."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.analysis.kamei import FEATURE_NAMES
from bot.analysis.snapshot import Snapshot
from models.evaluation.rankings import Evaluation, Ranking, evaluate
from models.risk.baselines import paper_tree_ranking, size_ranking
from models.risk.outcomes import LinkArrays, Outcomes, has_both_classes
from models.risk.shipped import Shipped, shipped_model
from models.risk.walk import Walk


class Prediction(NamedTuple):
    sha: str
    score: float
    flagged: bool
    lines_added: int
    inducing: bool


@dataclass(frozen=True)
class Backtest:
    track_record: str
    # Against our own labels, then against named introducers; each if there are enough.
    evaluations: list[Evaluation]
    predictions: list[Prediction]
    notes: list[str]


def backtest(snapshot: Snapshot, kamei: np.ndarray) -> Backtest:
    history, walk, outcomes = snapshot.history, snapshot.walk, snapshot.risk.outcomes
    links, added = snapshot.links, snapshot.feature_table.own["lines_added"]
    effort = added + kamei[:, FEATURE_NAMES.index("ld")]
    truths = [
        truth for truth in known_truths(outcomes, links) if has_both_classes(truth.inducing[truth.rows])
    ]
    rankings = {
        "emblem": Ranking(walk.risk, walk.flagged),
        "lines_added": size_ranking(added),
        "smallest_first": size_ranking(-effort),
        "paper_tree": paper_tree_ranking(kamei, links, snapshot.fixes_by_prior),
    }
    evaluations = [
        evaluate(name, truth, rows, rankings, added, effort, walk.risk if name == "labels" else None)
        for name, truth, rows in truths
    ]
    columns = (walk.risk, walk.flagged, added.astype(int), outcomes.inducing)
    shas = (commit.sha for commit in history.commits)
    predictions = list(map(Prediction, shas, *(column.tolist() for column in columns)))
    return Backtest(
        snapshot.risk.track_record, evaluations, predictions, _notes(snapshot, walk, shipped_model())
    )


class Truth(NamedTuple):
    name: str
    inducing: np.ndarray
    rows: np.ndarray  # The positions that it can judge.


def known_truths(outcomes: Outcomes, links: LinkArrays) -> list[Truth]:
    truths = [Truth("labels", outcomes.inducing, np.flatnonzero(outcomes.settled))]
    if links.named.any():
        named = np.bincount(links.introducer[links.named], minlength=len(outcomes.inducing)) > 0
        # Before developers took up naming introducers, a commit's not being named says nothing.
        since = np.quantile(links.fix[links.named], 0.05)
        truths.append(Truth("named", named, truths[0].rows[truths[0].rows >= since]))
    return truths


def _notes(snapshot: Snapshot, walk: Walk, shipped: Shipped) -> list[str]:
    model = snapshot.risk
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
        if sha in snapshot.history.position
    ]
    return notes
