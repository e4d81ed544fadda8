"""The report as terminal text and JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

import click

from bot.analysis.report.report import Report
from bot.analysis.report.worklist import Row
from bot.views import wording
from bot.views.escape import plain
from bot.views.questions import questions_json, questions_text
from bot.views.risk import COLOURS, SUBJECT_WIDTH, commits_json, main_reasons, wrapped
from bot.views.tables import to_json
from bot.views.topics import path_end
from models.text import counted

BACKPORTS_LISTED = 10
INDENT = 13


def report_text(report: Report) -> str:
    def section(title: str, *lines: str) -> str:
        return "\n".join([click.style(title, bold=True), *lines]) if lines else ""

    snapshot = report.snapshot
    backports = [
        line
        for fix, branches in report.backports[:BACKPORTS_LISTED]
        for line in (f"{fix.sha[:7]}  {plain(fix.subject, 71)}", wrapped(plain(", ".join(branches), 200), 9))
    ]
    spots = [
        f"{spot.fixes:4,} of {counted(spot.changes, 'change'):<14}{path_end(spot.path, 58)}"
        for spot in report.hot_spots
    ]
    how_to_tick = "Once you have re-read one, `emblem labels set SHA checked` takes it off the list."
    how_to_answer = "Answer with `emblem label`, or `emblem labels set SHA fix|not-fix`."
    sections = [
        section(
            f"Commit risk in {plain(snapshot.repository.name, 60)}", wrapped(wording.opening(report, plain))
        ),
        *map(_row_text, report.rows),
        wrapped(f"{wording.WHAT_RISK_MEANS} {how_to_tick}") if report.rows else "",
        section(f"Fixes that a release branch lacks ({len(report.backports):,})", *backports),
        section("Most fixed in the last year", *spots),
        section(
            "Can the ranking be trusted here?",
            *map(wrapped, [snapshot.risk.track_record, *snapshot.risk.notes]),
        ),
        section("The rule of thumb", *(wrapped(line, 0, 2) for line in snapshot.risk.tree.sentences())),
        section("Is this a bug fix?", questions_text(report.questions), how_to_answer)
        if report.questions
        else "",
    ]
    return "\n\n".join(filter(None, sections))


def report_json(report: Report, rows: Sequence[Row]) -> str:
    """`rows` need not deserve a look."""
    snapshot = report.snapshot
    return to_json(
        {
            "repository": snapshot.repository.name,
            "days": report.scope.days,
            "commits_in_window": len(report.positions),
            "commits_waiting": len(report.waiting),
            "commits": list(map(_row_json, rows)),
            "mix": report.mix,
            "backports": [
                {"sha": fix.sha, "subject": fix.subject, "backport_to": to} for fix, to in report.backports
            ],
            "hot_spots": [spot._asdict() for spot in report.hot_spots],
            "questions": questions_json(report.questions),
            "labelling": asdict(snapshot.progress),
            "track_record": snapshot.risk.track_record,
            "rule": snapshot.risk.tree.sentences(),
            "notes": snapshot.risk.notes,
        }
    )


def _row_text(row: Row) -> str:
    level = click.style(f"{row.risk.level:<6}", fg=COLOURS[row.risk.level])
    subject = plain(wording.subject_of(row), SUBJECT_WIDTH)
    facts = [wording.day(row.landed), f"#{row.pull}" if row.pull else "", wording.size_phrase(row)]
    details = [*main_reasons(row.risk), wording.fixed_sentence(row, lambda sha: sha[:7])]
    return "\n".join(
        [
            f"{level} {row.risk.risk:4.0%}  {row.commit.sha[:7]}  {subject}",
            click.style(wrapped(" · ".join(filter(None, facts)), INDENT), dim=True),
            *(wrapped(detail, INDENT) for detail in details if detail),
        ]
    )


def _row_json(row: Row) -> dict[str, Any]:
    return commits_json([row.risk])[0] | {
        "landed": datetime.fromtimestamp(row.landed, UTC).isoformat(),
        "pull_request": row.pull or None,
        "lines_added": row.size[0],
        "lines_deleted": row.size[1],
        "fixed_by": [fix.sha for fix in row.fixed_by],
        "reverted_by": row.reverted_by.sha if row.reverted_by else None,
        "checked": row.checked,
    }
