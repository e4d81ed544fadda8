"""Which links make a commit inducing. Everything that learns from bugs, or counts them, starts here."""

from dataclasses import dataclass, replace

import numpy as np

from bot.analysis.risk.table import FeatureTable
from bot.history.history import History
from bot.history.records import Evidence
from models.risk.outcomes import LinkArrays

SZZ_WEIGHT = 0.3  # Of a suspected link, beside a person's word.
BITS = 28  # Of a position or a file's id, within a key for the pair.


@dataclass(frozen=True)
class Bugs:
    is_fix: np.ndarray  # By position: a fix to the product, and not a cherry-picked copy of one.
    links: LinkArrays  # From those fixes to the commits that wrote the product code at fault.
    # For each product file that a fix and its cause share: the link, and the cause's row of touches.
    link: np.ndarray
    touch: np.ndarray


def szz_links(history: History) -> LinkArrays:
    links = history.links()
    named = np.array([link.evidence == Evidence.STATED for link in links], dtype=bool)
    reverts = np.array([link.evidence == Evidence.REVERT for link in links], dtype=bool)
    return LinkArrays(
        np.array([link.fix for link in links], dtype=int),
        np.array([link.introducer for link in links], dtype=int),
        named,
        np.where(named | reverts, 1, SZZ_WEIGHT),
    )


def find_bugs(table: FeatureTable, links: LinkArrays, is_fix: np.ndarray) -> Bugs:
    """A link counts when it is from a fix, and both its commits alter the product.

    What SZZ only suspects must also rest on the product: on a file that both alter, or on lines at the fix.
    """
    alters_product, original = table.alters_product, table.original
    is_fix = is_fix & alters_product
    links = links.where(is_fix[links.fix] & alters_product[links.introducer])

    commit, file = table.touches["commit"], table.touches["file"]
    first = np.searchsorted(commit, links.introducer)
    counts = np.searchsorted(commit, links.introducer, "right") - first
    link = np.repeat(np.arange(len(first)), counts)
    touch = np.arange(len(link)) + np.repeat(first - np.cumsum(counts) + counts, counts)
    is_shared = _is_among(links.fix[link] << BITS | file[touch], commit << BITS | file)
    link, touch = link[is_shared], touch[is_shared]

    nearby = table.nearby[:, 0] << BITS | table.nearby[:, 1]
    holds = (links.weight == 1) | _is_among(links.fix << BITS | links.introducer, nearby)
    holds[link] = True
    holds &= original[links.fix] != original[links.introducer]
    # Of the links between copies of the same two commits, the first stands for all.
    pairs = np.where(holds, original[links.fix] << BITS | original[links.introducer], -1)
    is_first = np.zeros(len(pairs), bool)
    is_first[np.unique(pairs, return_index=True)[1]] = True
    holds &= is_first

    links = links.where(holds)
    return Bugs(
        is_fix & table.is_original,
        replace(links, introducer=original[links.introducer]),
        (np.cumsum(holds) - 1)[link[holds[link]]],
        touch[holds[link]],
    )


def _is_among(keys: np.ndarray, others: np.ndarray) -> np.ndarray:
    others = np.r_[np.sort(others), np.iinfo(np.int64).max]  # Several times quicker than np.isin.
    return others[np.searchsorted(others, keys)] == keys
