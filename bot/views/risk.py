"""A change's risk, and ranked commits, as terminal text, Markdown and JSON."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from textwrap import fill
from typing import Any

import click

from bot.analysis.findings.finding import Finding, Kind
from bot.analysis.risk.check import ChangeRisk
from bot.analysis.risk.places import FileToRead
from bot.analysis.risk.ranking import CommitRisk
from bot.project.config import ConfigError
from bot.views.escape import CommitUrl, code_span, commit_link, plain, table_cell
from bot.views.settings import config_error_note, config_error_text
from bot.views.tables import WIDTH, to_json
from models.risk.scale import Level
from models.text import counted

COLOURS = {Level.HIGH: "red", Level.MEDIUM: "yellow", Level.LOW: "green"}
COMMITS_LISTED = 20
SUBJECT_WIDTH = 58
CODE_SPAN = re.compile(r"((`+)(?!`).+?(?<!`)\2(?!`))")


def commits_text(commits: Sequence[CommitRisk]) -> str:
    lines = []
    for commit in commits:
        level = click.style(f"{commit.level:<6}", fg=COLOURS[commit.level])
        lines.append(f"{level} {commit.risk:4.0%}  {commit.sha[:7]}  {plain(commit.subject, SUBJECT_WIDTH)}")
        lines += [wrapped(reason, 13) for reason in main_reasons(commit)]
    return "\n".join(lines)


def commits_markdown(commits: Sequence[CommitRisk], commit_url: CommitUrl = None) -> str:
    rows = [
        f"| {f'**{commit.level}**' if commit.level == Level.HIGH else commit.level} | {commit.risk:.0%} "
        f"| {commit_link(commit.sha, commit_url)} {code_span(commit.subject, 80, in_table=True)} "
        f"| {commit.type} | {table_cell(' '.join(main_reasons(commit)))} |"
        for commit in commits
    ]
    return "\n".join(["| Level | Risk | Commit | Type | Why |", "|---|--:|---|---|---|", *rows])


def commits_json(commits: Sequence[CommitRisk]) -> list[dict[str, Any]]:
    return [asdict(commit) | {"risk": round(commit.risk, 6)} for commit in commits]


def risk_text(result: ChangeRisk) -> str:
    def section(title: str, lines: Sequence[str]) -> str:
        return "\n".join([click.style(title, bold=True), *lines]) if lines else ""

    def place(file: FileToRead) -> str:
        fixes = (f"    {fix.sha[:7]} {plain(fix.subject, SUBJECT_WIDTH)}" for fix in file.latest_fixes)
        return "\n".join([f"  {plain(file.path, 200)} ({_file_facts(file)})", *fixes])

    if result.is_one_line:
        return click.style(result.headline, fg=COLOURS[result.level], bold=True)
    findings = [wrapped(f"- {each.text}{_line(each)}", 2, 4) for each in result.findings]
    commits = [commits_text(result.commits[:COMMITS_LISTED]), *_unlisted(result)]
    sections = [
        click.style(wrapped(result.headline), fg=COLOURS[result.level], bold=True),
        section("Findings", findings),
        section(_reasons_title(result), [wrapped(f"- {reason}", 2, 4) for reason in result.reasons]),
        section("Read first", list(map(place, _files_shown(result)))),
        section("Next step", [wrapped(result.next_step, 2)]),
        section("Commits, riskiest first", commits) if len(result.commits) > 1 else "",
        *map(wrapped, result.notes),
    ]
    return "\n\n".join(filter(None, sections))


def risk_markdown(result: ChangeRisk, commit_url: CommitUrl = None, error: ConfigError | None = None) -> str:
    def section(title: str, items: Sequence[str]) -> str:
        return "\n".join([f"### {title}", *(f"- {item}" for item in items)]) if items else ""

    def place(file: FileToRead) -> str:
        fixes = (f"{commit_link(f.sha, commit_url)} {code_span(f.subject, 72)}" for f in file.latest_fixes)
        return "\n  - ".join([f"{code_span(file.path, 200)} ({_file_facts(file)})", *fixes])

    sections = [f"**{result.headline}**", config_error_note(error)]
    if not result.is_one_line:
        table = commits_markdown(result.commits[:COMMITS_LISTED], commit_url)
        sections += [
            section(
                "Findings", [finding_markdown(each, commit_url) + _line(each) for each in result.findings]
            ),
            section(_reasons_title(result), result.reasons),
            section("Read first", list(map(place, _files_shown(result)))),
            f"### Next step\n{result.next_step}",
            f"### Commits, riskiest first\n{table}" if len(result.commits) > 1 else "",
            *_unlisted(result),
            *result.notes,
        ]
    return "\n\n".join(filter(None, sections))


def finding_markdown(finding: Finding, commit_url: CommitUrl) -> str:
    """Its text, with the earlier commit as a link."""
    parts = CODE_SPAN.split(finding.text)  # Text, a code span, its fence, text, and so on.
    del parts[2::3]
    if sha := finding.sha:
        parts[::2] = [part.replace(sha[:7], commit_link(sha, commit_url)) for part in parts[::2]]
    return "".join(parts)


def risk_json(result: ChangeRisk, error: ConfigError | None = None) -> str:
    annotations = [
        {
            "path": each.path,
            "start_line": each.start_line,
            "end_line": each.end_line,
            "fix": {"sha": each.sha, "subject": each.subject},
            "message": f"{each.text} {each.advice}",
        }
        for each in result.findings
        if each.start_line and each.kind in (Kind.UNDOES_FIX, Kind.REWRITES_FIX)
    ]
    details = {
        "risk": round(result.risk, 6),
        "commits": commits_json(result.commits),
        "annotations": annotations,
        "notes": result.notes + ([config_error_text(error)] if error else []),
    }
    return to_json({key: value for key, value in asdict(result).items() if key != "stands_out"} | details)


def main_reasons(commit: CommitRisk) -> list[str]:
    findings = [each.text for each in commit.findings if each.kind != Kind.REWRITES_FIX]
    return [*findings[:1], *commit.reasons][:2]


def _reasons_title(result: ChangeRisk) -> str:
    return "Why" if result.stands_out else "The change"


def _files_shown(result: ChangeRisk) -> list[FileToRead]:
    """A list of one file and nothing more would only repeat the reasons."""
    says_more = len(result.files) > 1 or any(file.latest_fixes for file in result.files)
    return result.files if says_more and result.stands_out else []


def _line(finding: Finding) -> str:
    return (
        f" See line {finding.start_line}."
        if finding.start_line and finding.kind != Kind.SENSITIVE_PATH
        else ""
    )


def wrapped(text: str, indent: int = 0, hanging: int = 0) -> str:
    """A path stays whole, so that a terminal can open it."""
    first, rest = " " * indent, " " * (hanging or indent)
    return fill(
        text,
        WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _file_facts(file: FileToRead) -> str:
    fixes = f"; {counted(file.fixes_in_year, 'fix', 'fixes')} in the year before"
    return f"+{file.added:,} -{file.deleted:,}{fixes if file.fixes_in_year else ''}"


def _unlisted(result: ChangeRisk) -> list[str]:
    more = len(result.commits) - COMMITS_LISTED
    return [f"And {more:,} more of lower risk."] if more > 0 else []
