"""A repository in a few numbers, so that an overview of many needs no snapshot of any."""

from msgspec import Struct

from bot.analysis.causes.releases import read_releases
from bot.analysis.labels.questions import questions
from bot.analysis.report.report import Report, build_report, find_backports
from bot.analysis.report.scope import period_scope
from bot.analysis.report.trends import Period, fixes_over_time
from bot.analysis.snapshot import Snapshot
from bot.history.order import DAY
from bot.project.project import Project

MOST_QUESTIONS = 5


class Summary(Struct, frozen=True):
    waiting: int
    questions: int
    backports: int
    periods: list[Period]


def summarise(report: Report) -> Summary:
    """`report` covers the settings' window, and perhaps more."""
    snapshot = report.snapshot
    window = snapshot.history.recent(snapshot.config.report.window_days * DAY)
    return Summary(
        waiting=len(set(report.waiting).intersection(window)),
        questions=len(questions(snapshot, MOST_QUESTIONS)),
        backports=len(report.backports),
        periods=fixes_over_time(snapshot),
    )


def window_report(project: Project, snapshot: Snapshot) -> Report:
    scope = period_scope(snapshot.history, snapshot.config.report.window_days * DAY)
    releases = read_releases(project, snapshot.config)
    backports = find_backports(project.clone, snapshot, releases, scope.positions)
    return build_report(snapshot, scope, 0, backports, most_questions=0)
