"""The report as Markdown: for a file, and as the App's issue with its tick boxes."""

from collections.abc import Mapping, Sequence

from bot.analysis.report.areas import Area, by_area
from bot.analysis.report.checklist import Checklist
from bot.analysis.report.report import Report
from bot.analysis.report.worklist import Row
from bot.quoting import code_span
from bot.store.answers import Verdict
from bot.store.posts import Asked
from bot.views import wording
from bot.views.escape import CommitUrl, clip_bytes, commit_link
from bot.views.github.controls import REPORT_MARKER, checked_box, tick_boxes
from bot.views.github.posts import MAX_BODY_BYTES
from bot.views.questions import questions_markdown
from bot.views.report import BACKPORTS_LISTED
from bot.views.risk import main_reasons
from bot.views.settings import config_error_note
from models.risk.tree import Tree
from models.text import counted

REPORT_TITLE = "Commit risk report"
INTRODUCTION = (
    "Emblem learns from this repository's past bug fixes which changes tend to need one, and lists here the "
    "recent commits that are most worth a second reading. A listed commit is not known to be wrong: "
    "re-read it, tick its box, and it leaves the list."
)


def report_markdown(report: Report, commit_url: CommitUrl = None) -> str:
    return _joined(
        wording.opening(report, code_span),
        *(_area(area, commit_url) for area in by_area(report.snapshot, report.rows)),
        *_surroundings(report, commit_url, questions_markdown(report.questions, commit_url)),
    )


def checklist_markdown(checklist: Checklist, commit_url: CommitUrl, questions: str = "") -> str:
    report, scope = checklist.report, checklist.earlier_scope
    since = wording.scope_phrase(scope, report.date, code_span)
    earlier = [_area(area, commit_url) for area in checklist.earlier]
    headline = wording.waiting_sentence(len(report.waiting), len(checklist.rows))
    lists = [
        f"### New since {wording.day(checklist.new_since)}",
        _rows(checklist.new, commit_url) or "Nothing new deserves a closer look.",
        f"### {'Unreleased' if scope.revision else 'Earlier,'} {since}",
        *(earlier or ["Nothing more is listed."]),
        *(["### Already released", _rows(checklist.released, commit_url)] if checklist.released else []),
    ]
    return _joined(
        INTRODUCTION,
        config_error_note(report.snapshot.config_error),
        f"**{headline}** The newest commit is from {wording.day(report.date)}.",
        *(lists if report.waiting else []),
        *_surroundings(report, commit_url, questions),
    )


def report_issue(
    checklist: Checklist,
    questions: Sequence[Asked],
    given: Mapping[str, Verdict],
    commit_url: CommitUrl,
    page: str,
) -> str:
    """`page` is the address of the live report, if there is one."""
    lines = ["Tick what you know, if you have write access. Untick to take it back."] if questions else []
    for question in questions:
        heading = f"{commit_link(question.sha, commit_url)} {code_span(question.subject)}"
        about = " · ".join(filter(None, [question.facts, ", ".join(map(code_span, question.paths[:3]))]))
        lines += [
            "",
            f"{heading}<br><sub>{about}<br>{question.why}</sub>",
            "",
            *tick_boxes(question.sha, given.get(question.sha)),
        ]
    body = clip_bytes(checklist_markdown(checklist, commit_url, "\n".join(lines)), MAX_BODY_BYTES)
    live = f" [The live report]({page}) has the diffs." if page else ""
    footer = (
        f"Emblem edits this issue in place. Close it to stop that; comment `/emblem help` for more.{live}"
    )
    return f"{REPORT_MARKER}\n{body}\n\n<sub>{footer}</sub>"


def period_notice(checklist: Checklist) -> str:
    counts = (
        f"New commits to look at: {len(checklist.new)}. Open questions: {len(checklist.report.questions)}."
    )
    return f"The report above is refreshed. {counts}"


def _rows(rows: Sequence[Row], commit_url: CommitUrl) -> str:
    def item(row: Row) -> str:
        # A bare #123 would leave a mention in that pull request's timeline.
        facts = [
            f"{row.risk.level}, {row.risk.risk:.0%}",
            wording.day(row.landed),
            f"`#{row.pull}`" if row.pull else "",
        ]
        lines = [
            f"{checked_box(row.commit.sha, False, commit_url)} {code_span(wording.subject_of(row), 80)}",
            " · ".join(filter(None, [*facts, wording.size_phrase(row)])),
            " ".join(
                [
                    *main_reasons(row.risk),
                    wording.fixed_sentence(row, lambda sha: commit_link(sha, commit_url)),
                ]
            ),
        ]
        return "<br>".join(map(str.strip, lines))

    return "\n".join(map(item, rows))


def _area(area: Area, commit_url: CommitUrl) -> str:
    tests = f" (usually changes with {', '.join(map(code_span, area.tests))})" if area.tests else ""
    folder = code_span(f"{area.folder}/") if area.folder else "Top level"
    return f"**{folder}**{tests}\n\n{_rows(area.rows, commit_url)}"


def _surroundings(report: Report, commit_url: CommitUrl, questions: str) -> list[str]:
    def section(title: str, items: Sequence[str]) -> str:
        return "\n".join([f"### {title}", *(f"- {item}" for item in items)]) if items else ""

    def folded(title: str, *parts: str) -> str:
        return _joined(f"<details><summary>{title}</summary>", *parts, "</details>")

    risk = report.snapshot.risk
    backports = [
        f"{commit_link(fix.sha, commit_url)} {code_span(fix.subject, 80)}: "
        f"{', '.join(map(code_span, branches))}"
        for fix, branches in report.backports[:BACKPORTS_LISTED]
    ]
    if unlisted := len(report.backports) - len(backports):
        backports.append(f"And {unlisted:,} more.")
    spots = [
        f"{code_span(spot.path, 200)}: {spot.fixes:,} fixes in {counted(spot.changes, 'change')}"
        for spot in report.hot_spots
    ]
    rule = "\n".join(f"{number}. {line}" for number, line in enumerate(risk.tree.sentences(), start=1))
    return [
        section("Fixes that a release branch lacks", backports),
        section("Most fixed in the last year", spots),
        folded("How commits are picked", wording.WHAT_RISK_MEANS, rule, _mermaid(risk.tree)),
        folded("Can the ranking be trusted here?", risk.track_record, *risk.notes),
        folded("Is this a bug fix? A few questions", questions, report.snapshot.progress.sentence)
        if questions
        else "",
    ]


def _joined(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs))


def _mermaid(tree: Tree) -> str:
    lines = [f'test{level}["{tree.condition(cue).capitalize()}?"]' for level, cue in enumerate(tree.cues)]
    last = len(tree.cues) - 1
    for number, (cue, tally) in enumerate(zip(tree.exits, tree.tallies, strict=True)):
        verdict = "Look closer" if cue.risky else "Review as usual"
        outcome = f'exit{number}(["{verdict}: {tally.inducing:,} of {tally.commits:,} later fixed"])'
        lines.append(
            f"test{number} -- yes --> {outcome}" if number <= last else f"test{last} -- no --> {outcome}"
        )
        if number < last:
            lines.append(f"test{number} -- no --> test{number + 1}")
    return "\n".join(["```mermaid", "flowchart TD", *(f"  {line}" for line in lines), "```"])
