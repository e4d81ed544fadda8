"""What kind of work a repository's commits are, and where its bugs come from."""

from collections import Counter
from dataclasses import dataclass

from bot.analysis.snapshot import Snapshot
from bot.analysis.topics.activity import (
    BusyFile,
    Period,
    Statistics,
    busiest_files,
    mix_over_time,
    statistics,
)
from bot.analysis.topics.themes import Cluster, Themes, why_no_themes
from bot.analysis.topics.types import CommitTypes, count_main_types


@dataclass(frozen=True)
class Topics:
    statistics: Statistics
    main_types: dict[str, int]
    change_types: dict[str, int]  # Commonest first. A commit may have several.
    correction_types: dict[str, int]  # Of the fixes only.
    over_time: list[Period]
    inducing_share: float
    k: int
    k_from: str | None
    silhouette: float | None
    vocabulary_reduction: float | None
    clusters: list[Cluster]
    why_no_themes: str | None
    most_changed: list[BusyFile]
    most_fixed: list[BusyFile]


def find_topics(snapshot: Snapshot, types: list[CommitTypes], themes: Themes) -> Topics:
    history = snapshot.history
    main_types = [found.main for found in types]
    most_changed, most_fixed = busiest_files(snapshot)
    return Topics(
        statistics=statistics(history),
        main_types=count_main_types(main_types),
        change_types=dict(Counter(name for found in types for name in found.change).most_common()),
        correction_types=dict(Counter(name for found in types for name in found.correction).most_common()),
        over_time=mix_over_time(history.commits, main_types),
        inducing_share=float(snapshot.risk.outcomes.inducing.mean()),
        k=len(themes.clusters),
        k_from=themes.k_from,
        silhouette=themes.silhouette,
        vocabulary_reduction=themes.vocabulary_reduction,
        clusters=themes.clusters,
        why_no_themes=None if themes.clusters else why_no_themes(len(history.commits)),
        most_changed=most_changed,
        most_fixed=most_fixed,
    )
