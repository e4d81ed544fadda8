"""A change's risk, and ranked commits, as terminal text, Markdown and JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from textwrap import fill
from typing import Any

import click

from bot.analysis.risk.check import ChangeRisk
from bot.analysis.risk.places import Annotation, EarlierFix, FileToRead
from bot.analysis.risk.ranking import CommitRisk
from bot.project.config import ConfigError
from bot.views.escape import CommitUrl, code_span, commit_link, plain
from bot.views.settings import config_error_note, config_error_text
from bot.views.tables import WIDTH, to_json
from models.risk.scale import Level
from models.text import counted

COLOURS = {Level.HIGH: "red", Level.MEDIUM: "yellow", Level.LOW: "green"}
COMMITS_LISTED = 20
SUBJECT_WIDTH = 58


def commits_text(commits: Sequence[CommitRisk]) -> str:
    lines = []
    for commit in commits:
        level = click.style(f"{commit.level:<6}", fg=COLOURS[commit.level])
        lines.append(f"{level} {commit.risk:4.0%}  {commit.sha[:7]}  {plain(commit.subject, SUBJECT_WIDTH)}")
        lines += [_wrapped(reason, 13) for reason in _main_reasons(commit)]
    return "\n".join(lines)


def commits_markdown(commits: Sequence[CommitRisk], commit_url: CommitUrl = None) -> str:
    rows = [
        f"| {f'**{commit.level}**' if commit.level == Level.HIGH else commit.level} | {commit.risk:.0%} "
        f"| {commit_link(commit.sha, commit_url)} {code_span(commit.subject, 80, in_table=True)} "
        f"| {commit.type} | {' '.join(_main_reasons(commit))} |"
        for commit in commits
    ]
    return "\n".join(["| Level | Risk | Commit | Type | Why |", "|---|--:|---|---|---|", *rows])


def commits_json(commits: Sequence[CommitRisk]) -> list[dict[str, Any]]:
    return [asdict(commit) | {"risk": round(commit.risk, 6)} for commit in commits]


def risk_text(result: ChangeRisk) -> str:
    def section(title: str, lines: Sequence[str]) -> str:
        return "\n".join([click.style(title, bold=True), *lines]) if lines else ""

    def place(heading: str, fixes: Sequence[EarlierFix]) -> str:
        return "\n".join(
            [f"  {heading}", *(f"    {fix.sha[:7]} {plain(fix.subject, SUBJECT_WIDTH)}" for fix in fixes)]
        )

    files = [
        place(f"{plain(file.path, 200)} ({_file_facts(file)})", file.latest_fixes) for file in result.files
    ]
    commits = [commits_text(result.commits[:COMMITS_LISTED]), *_unlisted(result)]
    sections = [
        click.style(_wrapped(result.headline), fg=COLOURS[result.level], bold=True),
        section("Why", [_wrapped(reason, 2) for reason in result.reasons]),
        section("Read first", files),
        section(
            "Rewrites earlier fixes", [place(plain(_place(a), 200), [a.fix]) for a in result.annotations]
        ),
        section("Next step", [_wrapped(result.next_step, 2)]),
        section("Commits, riskiest first", commits) if len(result.commits) > 1 else "",
        *map(_wrapped, result.notes),
    ]
    return "\n\n".join(filter(None, sections))


def risk_markdown(result: ChangeRisk, commit_url: CommitUrl = None, error: ConfigError | None = None) -> str:
    def section(title: str, items: Sequence[str]) -> str:
        return "\n".join([f"### {title}", *(f"- {item}" for item in items)]) if items else ""

    def fix(earlier: EarlierFix) -> str:
        return f"{commit_link(earlier.sha, commit_url)} {code_span(earlier.subject, 72)}"

    files = [
        "\n  - ".join([f"{code_span(file.path, 200)} ({_file_facts(file)})", *map(fix, file.latest_fixes)])
        for file in result.files
    ]
    table = commits_markdown(result.commits[:COMMITS_LISTED], commit_url)
    sections = [
        f"**{result.headline}**",
        config_error_note(error),
        section("Why", result.reasons),
        section("Read first", files),
        section(
            "Rewrites earlier fixes",
            [f"{code_span(_place(a), 200)}: {fix(a.fix)}" for a in result.annotations],
        ),
        f"### Next step\n{result.next_step}",
        f"### Commits, riskiest first\n{table}" if result.commits else "",
        *_unlisted(result),
        *result.notes,
    ]
    return "\n\n".join(filter(None, sections))


def risk_json(result: ChangeRisk, error: ConfigError | None = None) -> str:
    annotations = [asdict(annotation) | {"message": annotation.message} for annotation in result.annotations]
    details = {
        "risk": round(result.risk, 6),
        "commits": commits_json(result.commits),
        "annotations": annotations,
        "notes": result.notes + ([config_error_text(error)] if error else []),
    }
    return to_json(asdict(result) | details)


def _main_reasons(commit: CommitRisk) -> list[str]:
    return commit.reasons[: 1 if commit.level == Level.LOW else 2]


def _wrapped(text: str, indent: int = 0) -> str:
    return fill(text, WIDTH, initial_indent=" " * indent, subsequent_indent=" " * indent)


def _file_facts(file: FileToRead) -> str:
    fixes = f"; {counted(file.fixes_in_year, 'fix', 'fixes')} in the year before"
    return f"+{file.added:,} -{file.deleted:,}{fixes if file.fixes_in_year else ''}"


def _place(annotation: Annotation) -> str:
    return f"{annotation.path}:{annotation.start_line}"


def _unlisted(result: ChangeRisk) -> list[str]:
    more = len(result.commits) - COMMITS_LISTED
    return [f"And {more:,} more of lower risk."] if more > 0 else []
