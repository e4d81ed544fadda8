"""Everything known about each commit, one row each."""

from collections.abc import Iterator
from datetime import UTC, datetime

import numpy as np

from bot.analysis.kamei import FEATURE_NAMES
from bot.analysis.snapshot import Snapshot

FIX_COLUMN = FEATURE_NAMES.index("ndev")
COLUMNS = (
    *("sha", "time", "author", "subject"),
    *(*FEATURE_NAMES[:FIX_COLUMN], "fix", *FEATURE_NAMES[FIX_COLUMN:]),
    *("fix_probability", "fix_source", "inducing", "risk"),
)


def commit_rows(snapshot: Snapshot, kamei: np.ndarray) -> Iterator[tuple[object, ...]]:
    """In landing order, under COLUMNS."""
    history, labels = snapshot.history, snapshot.labels
    is_inducing, risk = snapshot.risk.outcomes.inducing, snapshot.risk.scores
    for position, (commit, row) in enumerate(zip(history.commits, kamei.round(4).tolist(), strict=True)):
        features = [int(value) if value.is_integer() else value for value in row]
        features.insert(FIX_COLUMN, int(labels.is_fix[position]))
        yield (
            commit.sha,
            datetime.fromtimestamp(commit.authored, UTC).isoformat(),
            history.author_name(position),
            commit.subject,
            *features,
            round(float(labels.probability[position]), 6),
            "answer" if labels.answered[position] else "model",
            int(is_inducing[position]),
            round(float(risk[position]), 6),
        )
