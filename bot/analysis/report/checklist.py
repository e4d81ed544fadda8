"""The App's report as a release checklist: what is new, then what is unreleased."""

from dataclasses import dataclass, replace

from bot.analysis.causes.releases import read_releases
from bot.analysis.report.areas import Area, by_area
from bot.analysis.report.report import Report, build_report, find_backports
from bot.analysis.report.scope import Scope, date_scope, period_scope, revision_scope
from bot.analysis.report.worklist import Row, ranked_rows
from bot.analysis.snapshot import Snapshot
from bot.history.order import DAY
from bot.project.project import Project


@dataclass(frozen=True)
class Checklist:
    report: Report  # Of the window and all that is unreleased.
    new_since: float
    new: list[Row]
    earlier_scope: Scope  # Since the newest release or, with none, the window.
    earlier: list[Area]
    released: list[Row]  # In the window, and already in that release.

    @property
    def rows(self) -> list[Row]:
        return [*self.new, *(row for area in self.earlier for row in area.rows), *self.released]


def build_checklist(project: Project, snapshot: Snapshot, new_since: float) -> Checklist:
    """Its parts share the list's length, in their order."""
    history, config = snapshot.history, snapshot.config
    releases, window = read_releases(project, config), period_scope(history, config.report.window_days * DAY)
    tag = releases.newest
    earlier = revision_scope(project.clone, history, tag.name, tag.sha) if tag else window
    everything = replace(window, positions=sorted({*window.positions, *earlier.positions}))
    backports = find_backports(project.clone, snapshot, releases, window.positions)
    report = build_report(snapshot, everything, 0, backports, config.issue_questions)

    left, room, parts = set(report.waiting), config.report.length, []
    for scope in (date_scope(history, new_since), earlier, window):
        inside = left.intersection(scope.positions)
        parts.append(ranked_rows(snapshot, inside, room) if room else [])
        left, room = left - inside, room - len(parts[-1])
    return Checklist(report, new_since, parts[0], earlier, by_area(snapshot, parts[1]), parts[2])
