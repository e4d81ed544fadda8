"""Why a change has its level, in this repository's own figures. Reasons hold no text from the repository."""

import numpy as np

from models.risk.features import FEATURES, has_product
from models.risk.scale import RiskScale
from models.risk.tree import Tree, phrase

MOST_FACTS = 3
SMALLEST_PUSH = 0.15  # In log-odds.
FEWEST_TO_QUOTE = 20
# These say much the same thing, so one of them is enough.
SIZES = {"code_added", "new_names"}


def reasons(scale: RiskScale, row: np.ndarray, peers: str) -> list[str]:
    """The tree's deciding rule, what else pushes the score the same way, and the rule's record.

    `peers` follows the word "typical".
    """
    if not has_product(row):
        return ["Changes no product code."]
    taken = int(scale.tree.exit_taken(row[None])[0])
    cue = scale.tree.exits[taken]
    rule = f"rule: {cue.comparison} {_amount(cue.feature, cue.threshold)}"
    facts = [f"{_fact(row, cue.feature, cue.above)} ({rule})."]
    said = {FEATURES[cue.feature].name}
    for column in _pushing(scale, row, cue.risky):
        name = FEATURES[column].name
        if name not in said and (name not in SIZES or SIZES.isdisjoint(said)):
            typical = f"typical {peers}: {_amount(column, scale.typical[column])}"
            facts.append(f"{_fact(row, column, cue.risky)} ({typical}).")
            said.add(name)
    return [*facts[:MOST_FACTS], *_record(scale.tree, taken)]


def _pushing(scale: RiskScale, row: np.ndarray, upwards: bool) -> list[int]:
    """The features that move the score away from a typical change's in this direction, strongest first."""
    push = scale.scorer.contributions(row) - scale.scorer.contributions(scale.typical)
    push = push if upwards else -push
    return [
        column
        for column in np.argsort(-push).tolist()
        if push[column] >= SMALLEST_PUSH and (not upwards or row[column] > FEATURES[column].notable_above)
    ]


def _fact(row: np.ndarray, column: int, is_high: bool) -> str:
    return phrase(FEATURES[column].wording(is_high), row[column]).capitalize()


def _amount(column: int, value: float) -> str:
    return phrase("{}%" if "{}%" in FEATURES[column].clause else "{}", value)


def _record(tree: Tree, taken: int) -> list[str]:
    """How the commits that left by this exit turned out, where there are enough and they bear it out."""
    if not tree.tallies or (tally := tree.tallies[taken]).commits < FEWEST_TO_QUOTE:
        return []
    rate = round(tally.inducing / tally.commits, 2)
    overall = round(sum(t.inducing for t in tree.tallies) / sum(t.commits for t in tree.tallies), 2)
    if rate == overall or (rate > overall) != tree.exits[taken].risky:
        return []
    return [
        f"{rate:.0%} of commits under this rule were later suspected of a bug, against {overall:.0%} of all."
    ]
