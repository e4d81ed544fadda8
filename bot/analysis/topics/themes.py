"""A repository's stored themes, and what their commits have in common."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

import numpy as np

from bot.analysis.labels.fixes import FixLabels
from bot.analysis.risk.model import RiskModel
from bot.analysis.topics.types import CommitTypes
from bot.history.history import History
from bot.history.records import Commit
from bot.project.stages import Earlier
from models.topics.tags import OTHER

if TYPE_CHECKING:  # Stored descriptions are read without scikit-learn.
    from models.topics.themes import ThemeModel

FEWEST_COMMITS = 100
_MOST_FITTED = 30_000  # More commits make fitting slower and the themes no better.
_EXAMPLES = 3


@dataclass(frozen=True)
class FittedThemes:
    model: "ThemeModel | None"
    commits: int  # The length of the history when it was fitted.


@dataclass(frozen=True)
class ExampleCommit:
    sha: str
    subject: str


@dataclass(frozen=True)
class Cluster:
    name: str
    size: int
    terms: list[str]
    types: list[str]
    directory: str | None  # Where most of its commits work, if there is such a place.
    fix_share: float
    inducing_share: float
    examples: list[ExampleCommit]
    is_remainder: bool


@dataclass(frozen=True)
class Themes:
    clusters: list[Cluster]  # Largest first, and the remainder last.
    k_from: str | None = None
    silhouette: float | None = None
    vocabulary_reduction: float | None = None


def fit_theme_model(history: History, earlier: Earlier[FittedThemes] | None) -> FittedThemes:
    """Themes stay until the history has doubled or been half rewritten, so that reports can be compared."""
    from models.topics.clustering import fit_themes

    commits = history.commits
    if len(commits) < FEWEST_COMMITS:
        return FittedThemes(None, len(commits))
    if earlier and earlier.value.model:
        fitted, unchanged = earlier
        if 2 * unchanged > fitted.commits and len(commits) < 2 * fitted.commits:
            return fitted
    return FittedThemes(fit_themes([commit.message for commit in commits[-_MOST_FITTED:]]), len(commits))


def why_no_themes(commits: int) -> str:
    if commits < FEWEST_COMMITS:
        return f"themes need at least {FEWEST_COMMITS} commits, and this history has {commits}"
    return "the commit subjects have too few telling words to form themes"


def describe_themes(
    history: History, fitted: FittedThemes, types: list[CommitTypes], fixes: FixLabels, risk: RiskModel
) -> Themes:
    if (model := fitted.model) is None:
        return Themes([])
    commits, is_fix, is_inducing = history.commits, fixes.is_fix, risk.outcomes.inducing
    labels, closeness = model.place([commit.message for commit in commits])
    clusters = []
    for label, theme in enumerate(model.themes):
        members = np.flatnonzero(labels == label)
        if not len(members):
            continue
        counts = Counter(name for position in members for name in types[position].change)
        typical = members[closeness[members] >= np.median(closeness[members])]
        clusters.append(
            Cluster(
                name=theme.name,
                size=len(members),
                terms=theme.terms,
                types=[name for name, _ in counts.most_common(4) if name != OTHER][:3] or [OTHER],
                directory=_main_directory([commits[position] for position in members]),
                fix_share=float(is_fix[members].mean()),
                inducing_share=float(is_inducing[members].mean()),
                examples=_latest_distinct([commits[position] for position in typical]),
                is_remainder=theme.is_remainder,
            )
        )
    clusters.sort(key=lambda cluster: (cluster.is_remainder, -cluster.size))
    return Themes(clusters, model.k_from, model.silhouette, model.vocabulary.reduction)


def _latest_distinct(commits: Sequence[Commit]) -> list[ExampleCommit]:
    """The commits nearest a centre have the least to say ("Update docs"), so recent typical ones stand in."""
    by_opening: dict[str, ExampleCommit] = {}
    for commit in reversed(commits):
        by_opening.setdefault(commit.subject[:12].lower(), ExampleCommit(commit.sha, commit.subject))
        if len(by_opening) == _EXAMPLES:
            break
    return list(by_opening.values())


def _main_directory(commits: Sequence[Commit]) -> str | None:
    """The deepest directory that half of the commits work in."""
    by_folders = Counter(frozenset(f.path.rpartition("/")[0] for f in commit.files) for commit in commits)
    counts: Counter[PurePosixPath] = Counter()
    for folders, count in by_folders.items():
        paths = [PurePosixPath(folder) for folder in folders]
        counts.update(dict.fromkeys({above for path in paths for above in (path, *path.parents)}, count))
    common = [path for path, count in counts.items() if path.parts and 2 * count >= len(commits)]
    return f"{max(common, key=lambda path: (len(path.parts), counts[path], path))}/" if common else None
