"""A failure's suspects as terminal text, Markdown and JSON. They name commits, never people."""

import shlex
from textwrap import fill

import click

from bot.analysis.suspects.ranking import Suspects
from bot.views.escape import CommitUrl, code_span, commit_link, plain
from bot.views.tables import WIDTH, to_json
from models.text import counted

SUBJECT_WIDTH = 64
QUOTE_LIMIT = 200
MOST_TRIES = 3
WORTH_TRYING = 0.05  # A less likely suspect is a poorer guess than git's own midpoint.


def suspects_text(result: Suspects) -> str:
    lines = [click.style(fill(headline(result), WIDTH), bold=True), ""]
    for suspect in result.suspects:
        lines.append(
            f"{percent(suspect.probability):>4}  {suspect.sha[:7]}  {plain(suspect.subject, SUBJECT_WIDTH)}"
        )
        lines += [_indented(reason.text(_quote)) for reason in suspect.reasons]
    if notes := notes_on(result, "--good REV"):
        lines += ["", fill(" ".join(notes), WIDTH)]
    if result.is_thin:
        lines += ["", fill(advice(result), WIDTH), "", *(f"  {line}" for line in bisect_commands(result))]
    return "\n".join(lines)


def suspects_markdown(result: Suspects, commit_url: CommitUrl = None, good_option: str = "--good REV") -> str:
    items = [
        f"{number}. **{percent(suspect.probability)}** {commit_link(suspect.sha, commit_url)} "
        + "\n   - ".join([code_span(suspect.subject), *(r.text(code_span) for r in suspect.reasons)])
        for number, suspect in enumerate(result.suspects, start=1)
    ]
    sections = [headline(result), "\n".join(items), " ".join(notes_on(result, good_option))]
    if result.is_thin:
        sections += [advice(result), "\n".join(f"    {line}" for line in bisect_commands(result))]
    return "\n\n".join(filter(None, sections))


def suspects_json(result: Suspects) -> str:
    suspects = [
        {
            "sha": suspect.sha,
            "subject": suspect.subject,
            "probability": round(suspect.probability, 4),
            "reasons": [reason.text(_quote) for reason in suspect.reasons],
        }
        for suspect in result.suspects
    ]
    return to_json(
        {
            "good": result.good,
            "bad": result.bad,
            "commits_searched": result.searched,
            "frames": result.frames,
            "frames_found": result.frames_found,
            "suspects": suspects,
            "thin_evidence": result.is_thin,
            "bisect": bisect_commands(result) if result.is_thin else [],
        }
    )


def bisect_commands(result: Suspects) -> list[str]:
    ends = [sha[:12] for sha in (result.bad, result.good) if sha]
    paths = ["--", *map(plain, result.paths)] if result.paths else []
    tries = [f"git checkout {sha[:12]}" for sha in _worth_trying(result)]
    return [shlex.join(["git", "bisect", "start", *ends, *paths]), *tries]


def headline(result: Suspects) -> str:
    scope = f"{result.good[:7]}..{result.bad[:7]}" if result.good else f"the history of {result.bad[:7]}"
    searched = f"{counted(result.searched, 'commit')} in {scope}"
    if result.is_thin:
        return f"The evidence is thin. Best guesses among {searched}:"
    return f"Likeliest causes among {searched}:"


def notes_on(result: Suspects, good_option: str) -> list[str]:
    notes = []
    if not result.frames_found:
        lack = (
            "None of the frames is in this repository" if result.frames else "The text names no line of code"
        )
        notes.append(f"{lack}, so this rests on names and words.")
    if result.is_thin and result.good is None:
        notes.append(f"`{good_option}`, with a revision that worked, narrows the search.")
    return notes


def _worth_trying(result: Suspects) -> list[str]:
    return [suspect.sha for suspect in result.suspects[:MOST_TRIES] if suspect.probability >= WORTH_TRYING]


def advice(result: Suspects) -> str:
    if not _worth_trying(result):
        return "To find the cause, bisect:"
    return (
        "To be sure, bisect, and try the suspects first, in this order. Mark each with `git bisect good` or "
        "`git bisect bad`; if it is bad, try its parent next."
    )


def percent(probability: float) -> str:
    return f"{min(probability, 0.99):.0%}"


def _quote(text: str) -> str:
    return f"`{plain(text, QUOTE_LIMIT)}`"


def _indented(text: str) -> str:
    indent = " " * 15
    return fill(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent + "  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
