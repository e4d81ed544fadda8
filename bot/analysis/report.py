"""The periodic report: recent commits, riskiest first, and the open questions."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.analysis.labels.progress import LabelProgress, label_progress
from bot.analysis.labels.questions import Question
from bot.analysis.labels.questions import questions as choose_questions
from bot.analysis.risk.backtest import track_record
from bot.analysis.risk.model import CommitRisk, rank, risk_model
from bot.analysis.topics.types import work_mix
from bot.history.kamei import DAY
from bot.history.records import Commit
from bot.project.project import Project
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
    project: Project,
    since_seconds: float,
    limit: int,
    questions: int = 10,
    include: Callable[[Commit], bool] = lambda _: True,
) -> Report:
    history, model = project.history, risk_model(project)
    window = [position for position in history.recent(since_seconds) if include(history.commits[position])]
    return Report(
        name=project.repository.name,
        days=since_seconds / DAY,
        in_window=len(window),
        commits=rank(project, window, limit),
        mix=work_mix(project, window),
        questions=_questions(project, questions, include),
        progress=label_progress(project),
        track_record=track_record(project),
        tree=model.tree,
        notes=model.notes,
    )


def _questions(project: Project, count: int, include: Callable[[Commit], bool]) -> list[Question]:
    commits = project.history.commits
    included = list(filter(include, commits)) if count else []
    among = included if len(included) < len(commits) else None
    return choose_questions(project, count, among, audit=True) if included else []
