"""What kind of work a repository's commits are, and where its bugs come from."""

from collections import Counter
from dataclasses import dataclass

from bot.analysis.labels.fixes import fix_labels
from bot.analysis.risk.model import inducing
from bot.analysis.topics.activity import (
    BusyFile,
    Period,
    Statistics,
    busiest_files,
    mix_over_time,
    statistics,
)
from bot.analysis.topics.themes import Cluster, describe_themes, theme_model, why_no_themes
from bot.analysis.topics.types import count_main_types, history_types
from bot.project.project import Project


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


def find_topics(project: Project, refit: bool = False) -> Topics:
    history = project.history
    types = history_types(project)
    main_types = [found.main for found in types]
    model = theme_model(project, refit)
    clusters = describe_themes(project, model, types) if model else []
    most_changed, most_fixed = busiest_files(history.commits, fix_labels(project).is_fix)
    return Topics(
        statistics=statistics(history),
        main_types=count_main_types(main_types),
        change_types=dict(Counter(name for found in types for name in found.change).most_common()),
        correction_types=dict(Counter(name for found in types for name in found.correction).most_common()),
        over_time=mix_over_time(history.commits, main_types),
        inducing_share=float(inducing(project).mean()),
        k=len(clusters),
        k_from=model.k_from if model else None,
        silhouette=model.silhouette if model else None,
        vocabulary_reduction=model.vocabulary.reduction if model else None,
        clusters=clusters,
        why_no_themes=None if model else why_no_themes(project),
        most_changed=most_changed,
        most_fixed=most_fixed,
    )
