"""How well the ranking would have done on this repository, beside simple baselines."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.analysis.kamei import FEATURE_NAMES
from bot.analysis.risk.bugs import find_bugs
from bot.analysis.risk.track_record import known_truths, size_baselines
from bot.analysis.snapshot import Snapshot
from models.evaluation.rankings import Evaluation, Ranking, evaluate
from models.risk.baselines import paper_tree_ranking, size_ranking
from models.risk.shipped import Shipped, shipped_model
from models.risk.walk import Walk


class Prediction(NamedTuple):
    sha: str
    score: float
    flagged: bool
    lines_added: int
    inducing: bool
    product_lines_added: int


@dataclass(frozen=True)
class Backtest:
    track_record: str
    # Against our own labels, then against named introducers; each if there are enough.
    evaluations: list[Evaluation]
    predictions: list[Prediction]
    notes: list[str]


def backtest(snapshot: Snapshot, kamei: np.ndarray) -> Backtest:
    history, walk, outcomes = snapshot.history, snapshot.walk, snapshot.risk.outcomes
    table, is_fix = snapshot.feature_table, snapshot.fixes_by_prior
    added = table.lines_added
    effort = added + kamei[:, FEATURE_NAMES.index("ld")]
    rankings = {
        "emblem": Ranking(walk.risk, walk.flagged),
        **{name: size_ranking(size) for name, size in reversed(size_baselines(table).items())},
        "smallest_first": size_ranking(-effort),
        "paper_tree": paper_tree_ranking(kamei, find_bugs(table, snapshot.links, is_fix).links, is_fix),
    }
    evaluations = [
        evaluate(name, truth, rows, rankings, added, effort, walk.risk if name == "labels" else None)
        for name, truth, rows in known_truths(table, snapshot.links, outcomes)
    ]
    columns = (walk.risk, walk.flagged, added, outcomes.inducing, table.product_lines_added)
    shas = (commit.sha for commit in history.commits)
    predictions = list(map(Prediction, shas, *(column.tolist() for column in columns)))
    return Backtest(
        snapshot.risk.track_record, evaluations, predictions, _notes(snapshot, walk, shipped_model())
    )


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
