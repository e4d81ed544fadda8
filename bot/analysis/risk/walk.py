"""A history's SZZ links as arrays, and its walk-forward scores. No answer changes either."""

import numpy as np

from bot.analysis.risk.features import FeatureTable, history_features
from bot.history.history import History
from bot.history.records import Evidence
from bot.project.stages import Earlier
from models.risk.outcomes import LinkArrays
from models.risk.walk import Walk, walk_forward


def szz_links(history: History) -> LinkArrays:
    links = history.links()
    return LinkArrays(
        np.array([link.fix for link in links], dtype=int),
        np.array([link.introducer for link in links], dtype=int),
        np.array([link.evidence == Evidence.STATED for link in links], dtype=bool),
    )


def walk_history(
    _: History, table: FeatureTable, links: LinkArrays, is_fix: np.ndarray, earlier: Earlier[Walk] | None
) -> Walk:
    return walk_forward(history_features(table, is_fix), links, is_fix, *(earlier or ()))
