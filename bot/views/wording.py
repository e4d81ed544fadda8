"""Phrases that the report shares between the terminal, Markdown and HTML."""

from collections.abc import Callable
from datetime import UTC, datetime

from bot.analysis.report.report import Report
from bot.analysis.report.scope import Scope
from bot.analysis.report.worklist import Row
from models.text import counted
from models.topics.purpose import ADAPTIVE, CORRECTIVE, PERFECTIVE

Quote = Callable[[str], str]  # Makes a name from the repository safe to show.

NOTHING_WAITS = "Nothing deserves a closer look."
WHAT_RISK_MEANS = "The percentage is the estimated chance that a later bug fix is traced back to the commit."


def day(seconds: float) -> str:
    date = datetime.fromtimestamp(seconds, UTC)
    return f"{date.day} {date:%b %Y}"


def scope_phrase(scope: Scope, newest: int, quote: Quote) -> str:
    if scope.revision:
        when = f"since {quote(scope.revision)}"
    elif scope.date is not None:
        when = f"since {day(scope.date)}"
    else:
        when = f"in the {'day' if scope.days == 1 else f'{round(scope.days, 2):,g} days'} up to {day(newest)}"
    return f"in {', '.join(map(quote, scope.paths))} {when}" if scope.paths else when


def landed_sentence(report: Report, quote: Quote) -> str:
    fixes, features, upkeep = (report.mix[name] for name in (CORRECTIVE, ADAPTIVE, PERFECTIVE))
    mix = f": {counted(fixes, 'fix', 'fixes')}, {counted(features, 'feature')} and {upkeep:,} for upkeep"
    landed = (
        f"{counted(len(report.positions), 'commit')} landed {scope_phrase(report.scope, report.date, quote)}"
    )
    return f"{landed}{mix if report.positions else ''}."


def waiting_sentence(waiting: int, listed: int) -> str:
    if not waiting:
        return NOTHING_WAITS
    riskiest = f"; here {'is' if listed == 1 else 'are'} the riskiest {listed:,}" if listed < waiting else ""
    return (
        f"{counted(waiting, 'commit')} {'deserves' if waiting == 1 else 'deserve'} a closer look{riskiest}."
    )


def opening(report: Report, quote: Quote) -> str:
    return f"{landed_sentence(report, quote)} {waiting_sentence(len(report.waiting), len(report.rows))}"


def size_phrase(row: Row) -> str:
    added, deleted = row.size
    return f"+{added:,} -{deleted:,} in {counted(len(row.commit.files), 'file')}"


def subject_of(row: Row) -> str:
    """Without the pull request's number, which is shown apart."""
    return row.commit.subject.removesuffix(f" (#{row.pull})")


def fixed_sentence(row: Row, name: Callable[[str], str]) -> str:
    """`name` shows a commit id."""
    if not row.fixed_by:
        return ""
    fixes = ", ".join(name(fix.sha) for fix in row.fixed_by[:3]) + ", …" * (len(row.fixed_by) > 3)
    count = len(row.fixed_by)
    return f"{'A later fix suspects' if count == 1 else f'{count:,} later fixes suspect'} it: {fixes}."
