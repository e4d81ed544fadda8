"""The Markdown of the App's issue and comments."""

from collections.abc import Mapping, Sequence

from bot.analysis.report import Report
from bot.project.config import ConfigError
from bot.store.answers import Verdict
from bot.store.posts import Asked
from bot.views.escape import CommitUrl, clip_bytes, code_span, commit_link
from bot.views.github.controls import REPORT_MARKER, tick_boxes
from bot.views.report import report_markdown
from bot.views.settings import config_error_note

REPORT_TITLE = "Commit risk report"
MAX_BODY_BYTES = 65_000
VERDICT_WORDS = {Verdict.FIX: "a bug fix", Verdict.NOT_FIX: "not a fix", Verdict.SKIP: "skipped"}


def question_markdown(question: Asked, commit_url: CommitUrl) -> str:
    message = "\\\n".join(
        f"> {code_span(line, 200)}" for line in [question.subject, *question.body.splitlines()]
    )
    files = ", ".join(map(code_span, question.paths))
    if unlisted := question.file_count - len(question.paths):
        files += f" and {unlisted} more"
    about = "This pull request, up to" if question.pull else "Commit"
    parts = f"{about} {commit_link(question.sha, commit_url)}:", message, f"**Files:** {files or 'none'}"
    return "\n\n".join([*parts, f"**Why Emblem asks:** {question.why}"])


def how_to_answer(question: Asked) -> str:
    sha = "" if question.pull else f" {question.sha[:10]}"
    return f"Anyone with write access can answer by commenting `/emblem fix{sha}` or `/emblem not-fix{sha}`."


def questions_comment(questions: Sequence[Asked], commit_url: CommitUrl) -> str:
    parts = (
        f"{question_markdown(question, commit_url)}\n\n{how_to_answer(question)}" for question in questions
    )
    return clip_bytes("### Is this a bug fix?\n\n" + "\n\n---\n\n".join(parts), MAX_BODY_BYTES)


def report_issue(
    report: Report,
    questions: Sequence[Asked],
    given: Mapping[str, Verdict],
    commit_url: CommitUrl,
    error: ConfigError | None,
) -> str:
    lines = ["Tick what you know, if you have write access. Untick to take it back."] if questions else []
    for question in questions:
        heading = f"{commit_link(question.sha, commit_url)} {code_span(question.subject)}"
        boxes = tick_boxes(question.sha, given.get(question.sha))
        lines += ["", f"{heading}<br><sub>{question.why}</sub>", "", *boxes]
    content = report_markdown(report, commit_url, questions="\n".join(lines))
    footer = (
        "<sub>Emblem edits this issue in place. Close it to stop that; comment `/emblem help` for more.</sub>"
    )
    body = clip_bytes("\n\n".join(filter(None, [config_error_note(error), content])), MAX_BODY_BYTES)
    return f"{REPORT_MARKER}\n{body}\n\n{footer}"


def period_notice(report: Report) -> str:
    high = sum(commit.level == "high" for commit in report.commits)
    counts = f"High-risk commits listed: {high}. Open questions: {len(report.questions)}."
    return f"The report above is refreshed. {counts}"
