"""Asks whether commits are bug fixes: in a check that steps through the questions, or in a comment."""

import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from bot.analysis.answers.recording import change_verdict
from bot.analysis.labels.questions import Question
from bot.analysis.snapshot import Snapshot
from bot.github.errors import Refused
from bot.github.payloads import Thread
from bot.handlers.common.changes import pull_change
from bot.handlers.common.posting import is_posted, post_check, post_comment
from bot.handlers.context import JobContext
from bot.handlers.tasks import Pull
from bot.store.answers import Verdict
from bot.store.posts import Asked
from bot.views.escape import plain
from bot.views.github.checks import LABEL_CHECK, Content, label_check
from bot.views.github.posts import questions_comment

CHECK_KEY, COMMENT_KEY = "label:", "ask:"
WEEK = 7 * 86_400
MESSAGE_LINES = 12
FILES_SHOWN = 10


def as_asked(question: Question, pull: int = 0, base: str = "") -> Asked:
    lines = [plain(line, 200) for line in question.message.strip().splitlines()[1:] if plain(line)]
    body = "\n".join(lines[:MESSAGE_LINES] + ["…"] * (len(lines) > MESSAGE_LINES))
    paths = [plain(path, 200) for path in question.paths[:FILES_SHOWN]]
    shown = plain(question.subject, 200), body, paths, len(question.paths), question.why
    return Asked(question.sha, *shown, question.is_random, pull, base)


def ask(
    context: JobContext, snapshot: Snapshot, head: str, thread: Thread, choose: Callable[[], list[Asked]]
) -> None:
    """At most once for each head, and after a retry with the questions first chosen."""
    settings = snapshot.config.questions
    by_comment = settings.ask == "comments"
    key = (COMMENT_KEY if by_comment else CHECK_KEY) + head
    if settings.ask == "never" or is_posted(context, key) or is_posted(context, CHECK_KEY + head):
        return
    questions = context.posts.questions(key)
    if not questions:
        if (
            by_comment
            and len(context.posts.since(COMMENT_KEY, time.time() - WEEK)) >= settings.comments_per_week
        ):
            return
        if not (questions := choose()):
            return
        context.posts.set_questions(key, questions)
    if by_comment:
        with suppress(Refused):  # On a commit, GitHub may want a permission that the App does not ask for.
            post_comment(context, key, thread, questions_comment(questions, context.commit_url))
            return
        context.posts.set_questions(key, [])
        context.posts.set_questions(CHECK_KEY + head, questions)
    post_check(context, CHECK_KEY + head, LABEL_CHECK, head, _content(context, snapshot, questions))


def given_verdicts(context: JobContext, snapshot: Snapshot, questions: Sequence[Asked]) -> dict[str, Verdict]:
    """For the questions that are no longer open. One whose commit is gone counts as skipped."""
    project = context.project
    verdicts: dict[str, Verdict | None] = {}
    commits = []
    for question in questions:
        if question.pull:
            change = pull_change(context, Pull(question.pull, question.sha, None, question.base))
            verdicts[question.sha] = (
                change_verdict(snapshot.history, snapshot.answers, change) if change else Verdict.SKIP
            )
        elif question.sha in snapshot.history.position or project.clone.find(question.sha):
            commits.append(project.commit(question.sha))
        else:
            verdicts[question.sha] = Verdict.SKIP
    for commit, answer in zip(commits, snapshot.answers_about(commits), strict=True):
        verdicts[commit.sha] = answer.verdict if answer else None
    return {sha: verdict for sha, verdict in verdicts.items() if verdict}


def advance_checks(context: JobContext, snapshot: Snapshot, shas: Collection[str]) -> None:
    """Show the next open question in every check that asks about one of these commits."""
    for key in {key for key, _ in context.posts.asking(shas) if key.startswith(CHECK_KEY)}:
        redraw_check(context, snapshot, key)


def redraw_check(context: JobContext, snapshot: Snapshot, key: str) -> None:
    post = context.posts.get(key)
    with suppress(Refused):  # GitHub deletes old checks.
        if post and (check_id := post.github_id or context.api.find_check(LABEL_CHECK, post.sha, key)):
            context.api.update_check(check_id, _content(context, snapshot, context.posts.questions(key)))


def _content(context: JobContext, snapshot: Snapshot, questions: Sequence[Asked]) -> Content:
    return label_check(
        questions, given_verdicts(context, snapshot, questions), context.commit_url, snapshot.config_error
    )
