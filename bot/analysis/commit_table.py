"""Everything known about each commit, one row each."""

from collections.abc import Iterator
from datetime import UTC, datetime

from bot.analysis.labels.fixes import fix_labels
from bot.analysis.risk.model import inducing, scores
from bot.history.records import FEATURE_NAMES
from bot.project.project import Project

FIX_COLUMN = FEATURE_NAMES.index("ndev")
COLUMNS = (
    *("sha", "time", "author", "subject"),
    *(*FEATURE_NAMES[:FIX_COLUMN], "fix", *FEATURE_NAMES[FIX_COLUMN:]),
    *("fix_probability", "fix_source", "inducing", "risk"),
)


def commit_rows(project: Project) -> Iterator[tuple[object, ...]]:
    """In landing order, under COLUMNS."""
    history, labels = project.history, fix_labels(project)
    is_inducing, risk = inducing(project), scores(project)
    for position, (commit, row) in enumerate(
        zip(history.commits, history.features.round(4).tolist(), strict=True)
    ):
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
