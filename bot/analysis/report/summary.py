"""A repository in a few numbers, so that an overview of many needs no snapshot of any."""

from msgspec import Struct

from bot.analysis.causes.releases import read_releases
from bot.analysis.labels.questions import questions
from bot.analysis.report.report import find_backports, not_ignored
from bot.analysis.report.trends import Period, fixes_over_time
from bot.analysis.report.worklist import waiting
from bot.analysis.snapshot import Snapshot
from bot.history.order import DAY
from bot.project.project import Project

MOST_QUESTIONS = 5


class Summary(Struct, frozen=True):
    waiting: int
    questions: int
    backports: int
    periods: list[Period]


def summarise(project: Project, snapshot: Snapshot) -> Summary:
    window = snapshot.history.recent(snapshot.config.report.window_days * DAY)
    return Summary(
        waiting=len(waiting(snapshot, not_ignored(snapshot, window))),
        questions=len(questions(snapshot, MOST_QUESTIONS)),
        backports=len(
            find_backports(project.clone, snapshot, read_releases(project, snapshot.config), window)
        ),
        periods=fixes_over_time(snapshot),
    )
