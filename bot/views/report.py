"""The report as terminal text, Markdown and JSON."""

from dataclasses import asdict
from textwrap import fill

import click

from bot.analysis.report import Report
from bot.views.escape import CommitUrl, plain
from bot.views.questions import questions_json, questions_markdown, questions_text
from bot.views.risk import commits_json, commits_markdown, commits_text
from bot.views.tables import WIDTH, to_json
from models.risk.tree import Tree
from models.text import counted


def report_text(report: Report) -> str:
    def section(title: str, *parts: str) -> str:
        return "\n".join([click.style(title, bold=True), *filter(None, parts)])

    how_to_answer = (
        "Answer with `emblem label`, or `emblem labels set SHA fix|not-fix`." if report.questions else ""
    )
    sections = [
        section(
            f"Commit risk in {plain(report.name, 60)}", *(fill(line, WIDTH) for line in opening_lines(report))
        ),
        commits_text(report.commits),
        section("The rule", *(fill(line, WIDTH, subsequent_indent="  ") for line in report.tree.sentences())),
        section(
            "Open questions: is this a bug fix? (with the chance that it is)"
            if report.questions
            else "No open questions",
            questions_text(report.questions),
            fill(report.progress.sentence, WIDTH),
            how_to_answer,
        ),
    ]
    return "\n\n".join(filter(None, sections))


def report_markdown(report: Report, commit_url: CommitUrl = None, questions: str | None = None) -> str:
    """`questions` replaces the plain list of them."""
    listed = questions_markdown(report.questions, commit_url) if questions is None else questions
    rule = "\n".join(f"{number}. {line}" for number, line in enumerate(report.tree.sentences(), start=1))
    sections = [
        *opening_lines(report),
        commits_markdown(report.commits, commit_url) if report.commits else "",
        f"<details><summary>The rule</summary>\n\n{rule}\n\n{tree_mermaid(report.tree)}\n\n</details>",
        "### Is this a bug fix?" if listed else "### No open questions",
        report.progress.sentence,
        listed,
    ]
    return "\n\n".join(filter(None, sections))


def report_json(report: Report) -> str:
    return to_json(
        {
            "repository": report.name,
            "days": report.days,
            "commits_in_window": report.in_window,
            "commits": commits_json(report.commits),
            "mix": report.mix,
            "questions": questions_json(report.questions),
            "labelling": asdict(report.progress),
            "track_record": report.track_record,
            "rule": report.tree.sentences(),
            "notes": report.notes,
        }
    )


def tree_mermaid(tree: Tree) -> str:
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


def opening_lines(report: Report) -> list[str]:
    period = "day" if report.days == 1 else f"{round(report.days, 2):,g} days"
    mix = ", ".join(f"{count:,} {name}" for name, count in report.mix.items() if count)
    landed = f"{counted(report.in_window, 'commit')} landed in the {period} up to the newest"
    landed += f": {mix}." if mix else "."
    if len(report.commits) < report.in_window:
        landed += f" Here are the riskiest {len(report.commits):,}."
    return [landed, report.track_record, *report.notes]
