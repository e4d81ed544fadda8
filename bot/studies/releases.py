"""Labelled commits grouped into releases, from the paper's files or from `emblem commits` output."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bot.analysis.kamei import FEATURE_NAMES
from bot.errors import EmblemError
from bot.sheets import Row, read_rows
from models.fixes.keywords import has_keyword

if TYPE_CHECKING:
    from bot.project.project import Project

# Label source -> its columns for "is a fix" and "induced a fix".
LABEL_COLUMNS = (
    ("keyword", "keyword_fix", "keyword_buggy"),
    ("emblem", "fix", "inducing"),
    ("emblem", "emblem_fix", "emblem_buggy"),
    ("human", "human_fix", "human_buggy"),
)
SMALLEST_TAGGED_RELEASE = 200


@dataclass(frozen=True)
class Labels:
    fix: np.ndarray
    inducing: np.ndarray


@dataclass(frozen=True)
class Releases:
    name: str
    features: np.ndarray
    release: np.ndarray  # Of each commit, counted from 0.
    labels: dict[str, Labels]


def read_releases(path: Path, open_project: Callable[[], "Project"]) -> Releases:
    """A file without a `release` column is split at the project's tags, and gains keyword labels from it."""
    rows = read_rows(path, FEATURE_NAMES)
    if not rows:
        raise EmblemError(f"{path} has no commits")
    labels = {
        source: Labels(*(np.array([row.boolean(column) for row in rows]) for column in columns))
        for source, *columns in LABEL_COLUMNS
        if rows[0].keys() >= set(columns)
    }
    if not labels:
        raise EmblemError(f"{path} has no labels; it needs fix and inducing, or emblem_fix and emblem_buggy")
    features = np.array([[row.number_in(name) for name in FEATURE_NAMES] for row in rows])
    if "release" in rows[0]:
        release = _stated_releases(rows)
    elif "sha" in rows[0]:
        project = open_project()
        positions = np.array([_position(project, row) for row in rows])
        release = np.searchsorted(_release_ends(project), positions)
        labels.setdefault("keyword", _keyword_labels(project, positions))
    else:
        raise EmblemError(f"{path} needs a column release, or a column sha to find each commit's tag by")
    return Releases(path.name.removesuffix(".gz").removesuffix(".csv"), features, release, labels)


def _stated_releases(rows: list[Row]) -> np.ndarray:
    """Whole numbers give the order of the releases. Other names are taken in the order they appear."""
    for row in rows:
        if not row["release"]:
            raise row.error("release is empty")
    names = list(dict.fromkeys(row["release"] for row in rows))
    if all(name.isdecimal() for name in names):
        names.sort(key=float)
    number = {name: index for index, name in enumerate(names)}
    return np.array([number[row["release"]] for row in rows])


def _position(project: "Project", row: Row) -> int:
    position = project.history.position.get(row["sha"].lower())
    if position is None:
        raise row.error(
            f"commit {row['sha'][:12]!r} is not in this repository; name the right one with --repo"
        )
    return position


def _release_ends(project: "Project") -> list[int]:
    """The last position of each release. Tags too close to the one before are passed over."""
    newest: dict[str, int] = {}
    for sha, parents in project.clone.tagged_graph().items():
        newest[sha] = max([project.history.position.get(sha, -1), *(newest.get(p, -1) for p in parents)])
    ends = [-1]
    for position in sorted(newest.get(sha, -1) for sha in project.clone.tags().values()):
        if position - ends[-1] >= SMALLEST_TAGGED_RELEASE:
            ends.append(position)
    return ends[1:]


def _keyword_labels(project: "Project", positions: np.ndarray) -> Labels:
    history = project.history
    fix = np.array([has_keyword(commit.message) for commit in history.commits])
    inducing = np.zeros(len(fix), dtype=bool)
    inducing[[link.introducer for link in history.links() if fix[link.fix]]] = True
    return Labels(fix[positions], inducing[positions])
