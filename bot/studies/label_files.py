"""Files of commit messages that people have labelled, for studies."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bot.errors import EmblemError
from bot.history.file_kinds import FileKinds
from bot.sheets import Row, read_rows, read_text
from models.fixes.prior import Prior, parse_prior
from models.fixes.terms import Diff, Example


@dataclass(frozen=True)
class LabelledCommits:
    shas: list[str]
    examples: list[Example]
    is_fix: np.ndarray


def read_labelled(path: Path) -> LabelledCommits:
    """Needs `sha`, `message` and `is_fix`. `lines_added`, `lines_deleted` and `paths` are optional."""
    rows = read_rows(path, ("sha", "message", "is_fix"))
    if not rows:
        raise EmblemError(f"{path} has no rows under its header")
    kinds = FileKinds([])
    return LabelledCommits(
        [row["sha"] for row in rows],
        [Example(row["message"], _diff(row, kinds)) for row in rows],
        np.array([row.boolean("is_fix") for row in rows]),
    )


def read_prior(path: Path) -> Prior:
    try:
        return parse_prior(read_text(path))
    except ValueError as error:
        raise EmblemError(
            f"{path} is not a prior: each line needs a term and two weights, between tabs"
        ) from error


def path_diff(added: int, deleted: int, paths: list[str], kinds: FileKinds) -> Diff:
    found = [kinds.of(path, False) for path in paths]
    return Diff(
        added, deleted, paths, [kind.name.lower() for kind in found], any(k.is_product for k in found)
    )


def _diff(row: Row, kinds: FileKinds) -> Diff | None:
    paths = [path for path in (row.get("paths") or "").split("|") if path]
    if not paths:
        return None
    if row.get("lines_added") and row.get("lines_deleted"):
        return path_diff(row.count_in("lines_added"), row.count_in("lines_deleted"), paths, kinds)
    # Without their sizes, paths still tell what is no change to the product.
    unsized = path_diff(0, 0, paths, kinds)
    return None if unsized.changes_product else unsized
