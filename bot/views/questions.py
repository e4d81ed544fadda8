"""Open questions, as terminal text, Markdown and JSON."""

import shutil
import textwrap
import time
from collections.abc import Sequence
from typing import Any

import click

from bot.analysis.labels.questions import Question
from bot.history.records import Commit
from bot.store.answers import Answer, Verdict
from bot.views.escape import CommitUrl, code_span, commit_link, plain
from models.text import counted

_MESSAGE_LINES = 12
_PATHS = 6
_LINE_WIDTH = 200
_SUBJECT_WIDTH = 65  # What a terminal has left after the chance and the id.
_LAST_DATE = 253_402_300_799  # The end of the year 9999. A commit can claim any date.
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def question_facts(question: Question) -> str:
    """Its date and size."""
    day = time.gmtime(min(max(question.date, 0), _LAST_DATE))
    size = f"{counted(len(question.paths), 'file')} · +{question.added:,} −{question.deleted:,}"  # noqa: RUF001
    return f"{day.tm_mday} {time.strftime('%b %Y', day)} · {size}"


def questions_text(questions: Sequence[Question]) -> str:
    return "\n".join(
        f"{q.probability:4.0%}  {q.sha[:7]}  {plain(q.subject, _SUBJECT_WIDTH)}" for q in questions
    )


def questions_markdown(questions: Sequence[Question], commit_url: CommitUrl = None) -> str:
    return "\n".join(
        f"- {commit_link(q.sha, commit_url)} {code_span(q.subject, 80)} ({question_facts(q)}) {q.why}"
        for q in questions
    )


def questions_json(questions: Sequence[Question]) -> list[dict[str, Any]]:
    return [
        {"sha": q.sha, "subject": q.subject, "probability": round(q.probability, 6), "why": q.why}
        | {"paths": q.paths, "lines_added": q.added, "lines_deleted": q.deleted}
        for q in questions
    ]


def question_card(question: Question) -> str:
    """One question in full, for a terminal."""
    body = [plain(line, _LINE_WIDTH) for line in question.message.strip().split("\n")[1:] if line.strip()]
    paths = [plain(path, _LINE_WIDTH) for path in question.paths[: _PATHS + 1]]
    subject = plain(question.subject, _LINE_WIDTH) or "(no message)"
    lines = [
        f"{click.style(question.sha[:7], fg='yellow')}  {click.style(subject, bold=True)}",
        click.style(f"  {question_facts(question)}", dim=True),
        *(f"  {line}" for line in _first(body, _MESSAGE_LINES, len(body), "lines")),
        *(
            click.style(f"  {path}", fg="cyan")
            for path in _first(paths, _PATHS, len(question.paths), "files")
        ),
        click.style(textwrap.fill(plain(question.why, 300), shutil.get_terminal_size().columns), dim=True),
    ]
    return "\n".join(lines)


def session_status(answers: int, found_share: float) -> str:
    status = f"{counted(answers, 'answer')} so far · an estimated {found_share:.0%} of the fixes found"
    return click.style(f"── {status} ──", dim=True)


def answer_text(commit: Commit, answer: Answer | None) -> str:
    named = f"{commit.sha[:7]} ({plain(commit.subject, 60)})"
    if answer is None or answer.verdict == Verdict.SKIP:
        return f"{named} has no answer, so the model decides."
    verdict = "a fix" if answer.verdict == Verdict.FIX else "not a fix"
    return f"{named} is {verdict}, says {plain(answer.by, 60)}."


def diff_text(patch: str) -> str:
    # `plain` trims, and indentation matters here, so a mark guards each line's start.
    lines = (plain(f"|{line.expandtabs(4)}", 1000)[1:] for line in patch.split("\n"))
    return "\n".join(click.style(line, fg=_DIFF_COLOURS.get(line[:1])) for line in lines)


def _first(items: list[str], limit: int, total: int, noun: str) -> list[str]:
    return items if total <= limit + 1 else [*items[:limit], f"… {total - limit:,} more {noun}"]
