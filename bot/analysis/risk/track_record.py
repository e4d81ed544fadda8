"""Whether the ranking has beaten sorting by size on this repository's own past."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from bot.analysis.risk.table import FeatureTable
from models.evaluation.metrics import auc_gain, placements, top_share
from models.risk.outcomes import FEWEST_INDUCING, LinkArrays, Outcomes, has_both_classes

USEFUL_AUC = 0.6
CLEAR_LEAD = 0.02  # In the top 20%.
OPENINGS = {
    "better": "Trust this ranking over size",
    "level": "Trust this ranking about as much as sorting by size",
    "worse": "Sorting by size has done better than this ranking",
    "useless": "Do not rely on this ranking",
}
CAUSES = {"labels": "later-fixed commits", "named": "the commits that developers blamed for a bug"}


class Truth(NamedTuple):
    name: str
    inducing: np.ndarray
    rows: np.ndarray  # The positions that it can judge.


@dataclass(frozen=True)
class TrackRecord:
    verdict: Literal["better", "level", "worse", "useless"]
    truth: str
    top20: float
    baseline: str  # The size whose top 20% held more.
    baseline_top20: float

    @property
    def sentence(self) -> str:
        return (
            f"{OPENINGS[self.verdict]}: in a backtest its top 20% held {self.top20:.0%} of "
            f"{CAUSES[self.truth]}, against {self.baseline_top20:.0%} by {self.baseline.replace('_', ' ')}."
        )


def size_baselines(table: FeatureTable) -> dict[str, np.ndarray]:
    return {"product_lines_added": table.product_lines_added, "lines_added": table.lines_added}


def known_truths(table: FeatureTable, links: LinkArrays, outcomes: Outcomes) -> list[Truth]:
    """Our own labels, then the causes that fixes to the product name; each if there are enough."""
    rows = np.flatnonzero(outcomes.settled & table.is_by_person & table.is_original)
    truths = [Truth("labels", outcomes.inducing, rows)]
    stated = links.where(links.named & table.alters_product[links.fix])
    if len(stated.fix):
        # Even one with no product code in it, which counts against us.
        named = np.bincount(table.original[stated.introducer], minlength=len(table.original)) > 0
        # Before developers took up naming introducers, a commit's not being named says nothing.
        truths.append(Truth("named", named, rows[rows >= np.quantile(stated.fix, 0.05)]))
    return [truth for truth in truths if has_both_classes(truth.inducing[truth.rows])]


def track_record(
    table: FeatureTable, links: LinkArrays, outcomes: Outcomes, risk: np.ndarray
) -> TrackRecord | None:
    """`risk` has the scores that were given at the time."""
    truths = known_truths(table, links, outcomes)
    if not truths:
        return None
    last = truths[-1]
    name, inducing, rows = last if last.inducing[last.rows].sum() >= FEWEST_INDUCING else truths[0]
    truth, ours = inducing[rows], risk[rows]
    sizes = {baseline: size[rows] for baseline, size in size_baselines(table).items()}
    found = {baseline: top_share(truth, size) for baseline, size in sizes.items()}
    baseline = max(found, key=found.__getitem__)
    top20, (gain, error) = top_share(truth, ours), min(auc_gain(truth, ours, size) for size in sizes.values())
    verdict: Literal["better", "level", "worse", "useless"] = "level"
    if placements(truth, ours).mean() < USEFUL_AUC:
        verdict = "useless"
    elif gain > 2 * error and top20 > found[baseline] + CLEAR_LEAD:
        verdict = "better"
    elif gain < -2 * error and top20 < found[baseline] - CLEAR_LEAD:
        verdict = "worse"
    return TrackRecord(verdict, name, top20, baseline, found[baseline])
