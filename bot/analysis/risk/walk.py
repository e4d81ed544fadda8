"""A project's SZZ links as arrays, and its walk forward through time. No answer changes either."""

import numpy as np

from bot.analysis.labels.fixes import fix_labels
from bot.analysis.risk.features import Prefix, history_features, history_ledger
from bot.history.records import Evidence
from bot.project.project import Project
from models.fixes.prior import FIX_THRESHOLD
from models.risk.outcomes import Suspicions
from models.risk.shipped import shipped_model
from models.risk.walk import Walk, walk_forward


def suspicions(project: Project) -> Suspicions:
    def build(_: Suspicions | None) -> Suspicions:
        links = project.history.links()
        return Suspicions(
            np.array([link.fix for link in links], dtype=int),
            np.array([link.introducer for link in links], dtype=int),
            np.array([link.evidence == Evidence.STATED for link in links], dtype=bool),
        )

    return project.cached("risk-links", project.history.stamp, build)


def fixes_known_then(project: Project) -> np.ndarray:
    """Answers and the local fix model draw on later commits, so the past is replayed without them."""
    return fix_labels(project).prior >= FIX_THRESHOLD


def project_walk(project: Project) -> Walk:
    history = project.history

    def build(previous: tuple[Prefix, Walk] | None) -> tuple[Prefix, Walk]:
        is_fix = fixes_known_then(project)
        features = history_features(history_ledger(project), is_fix)
        so_far = previous[1] if previous and previous[0].starts(history) else None
        walk = walk_forward(features, suspicions(project), is_fix, shipped_model().yardstick, so_far)
        return Prefix.of(history, len(history.commits)), walk

    return project.cached("risk-walk", history.stamp, build)[1]
