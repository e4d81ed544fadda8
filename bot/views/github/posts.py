"""The Markdown of the App's questions."""

from collections.abc import Sequence

from bot.store.answers import Verdict
from bot.store.posts import Asked
from bot.views.escape import CommitUrl, clip_bytes, code_span, commit_link

MAX_BODY_BYTES = 65_000
VERDICT_WORDS = {Verdict.FIX: "a bug fix", Verdict.NOT_FIX: "not a fix", Verdict.SKIP: "skipped"}


def question_markdown(question: Asked, commit_url: CommitUrl) -> str:
    message = "\\\n".join(
        f"> {code_span(line, 200)}" for line in [question.subject, *question.body.splitlines()]
    )
    files = ", ".join(map(code_span, question.paths))
    if unlisted := question.file_count - len(question.paths):
        files += f" and {unlisted} more"
    changes = " · ".join(filter(None, [question.facts, f"**Files:** {files or 'none'}"]))
    about = "This pull request, up to" if question.pull else "Commit"
    parts = f"{about} {commit_link(question.sha, commit_url)}:", message, changes
    return "\n\n".join([*parts, f"**Why Emblem asks:** {question.why}"])


def how_to_answer(question: Asked) -> str:
    sha = "" if question.pull else f" {question.sha[:10]}"
    return f"Anyone with write access can answer by commenting `/emblem fix{sha}` or `/emblem not-fix{sha}`."


def questions_comment(questions: Sequence[Asked], commit_url: CommitUrl) -> str:
    parts = (
        f"{question_markdown(question, commit_url)}\n\n{how_to_answer(question)}" for question in questions
    )
    return clip_bytes("### Is this a bug fix?\n\n" + "\n\n---\n\n".join(parts), MAX_BODY_BYTES)
