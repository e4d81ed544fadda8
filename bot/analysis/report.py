"""The periodic report: recent commits, riskiest first, and the open questions."""

from dataclasses import dataclass

from bot.analysis.labels.progress import LabelProgress
from bot.analysis.labels.questions import Question
from bot.analysis.labels.questions import questions as choose_questions
from bot.analysis.risk.ranking import CommitRisk, rank
from bot.analysis.snapshot import Snapshot
from bot.analysis.topics.types import work_mix
from bot.history.order import DAY
from models.risk.tree import Tree


@dataclass(frozen=True)
class Report:
    name: str
    days: float
    in_window: int  # All the commits that landed in those days; `commits` has the riskiest of them.
    commits: list[CommitRisk]
    mix: dict[str, int]
    questions: list[Question]
    progress: LabelProgress
    track_record: str
    tree: Tree
    notes: list[str]


def build_report(
    snapshot: Snapshot,
    since_seconds: float,
    limit: int,
    questions: int = 10,
) -> Report:
    history, model = snapshot.history, snapshot.risk
    window = [
        position
        for position in history.recent(since_seconds)
        if not snapshot.config.ignore.has_commit(history.commits[position])
    ]
    return Report(
        name=snapshot.repository.name,
        days=since_seconds / DAY,
        in_window=len(window),
        commits=rank(snapshot, window, limit),
        mix=work_mix(snapshot, window),
        questions=_questions(snapshot, questions),
        progress=snapshot.progress,
        track_record=model.track_record,
        tree=model.tree,
        notes=model.notes,
    )


def _questions(snapshot: Snapshot, count: int) -> list[Question]:
    commits = snapshot.history.commits
    included = (
        [commit for commit in commits if not snapshot.config.ignore.has_commit(commit)] if count else []
    )
    among = included if len(included) < len(commits) else None
    return choose_questions(snapshot, count, among, audit=True) if included else []
