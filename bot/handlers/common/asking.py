"""Asks whether commits are bug fixes: in a check that steps through the questions, or in a comment."""

import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from bot.analysis.answers.pulls import change_verdict
from bot.analysis.causes.explain import Explanation
from bot.analysis.labels.questions import Question
from bot.analysis.snapshot import Snapshot
from bot.github.errors import Refused
from bot.github.payloads import Thread
from bot.handlers.common.changes import pull_change
from bot.handlers.common.payback import explain_entries
from bot.handlers.common.posting import is_posted, post_check, post_comment
from bot.handlers.context import JobContext
from bot.handlers.tasks import Pull
from bot.store.answers import Verdict
from bot.store.posts import Asked
from bot.views.escape import plain
from bot.views.github.checks import LABEL_CHECK, Content
from bot.views.github.label_check import label_check
from bot.views.github.posts import questions_comment
from bot.views.questions import question_facts

CHECK_KEY, COMMENT_KEY = "label:", "ask:"
WEEK = 7 * 86_400
MESSAGE_LINES = 12
FILES_SHOWN = 10


def as_asked(question: Question, pull: int = 0, base: str = "") -> Asked:
    lines = [plain(line, 200) for line in question.message.strip().splitlines()[1:] if plain(line)]
    body = "\n".join(lines[:MESSAGE_LINES] + ["…"] * (len(lines) > MESSAGE_LINES))
    paths = [plain(path, 200) for path in question.paths[:FILES_SHOWN]]
    shown = plain(question.subject, 200), body, paths, len(question.paths), question.why
    return Asked(question.sha, *shown, question.is_random, pull, base, facts=question_facts(question))


def ask(
    context: JobContext,
    snapshot: Snapshot,
    head: str,
    thread: Thread,
    choose: Callable[[], list[Asked]],
    fixes: Sequence[Asked] = (),
) -> None:
    """At most once for each head, and after a retry with the questions first chosen.

    Known `fixes` are shown only in the check, which mails nobody, and only if one of them has a suspect.
    """
    key, how = CHECK_KEY + head, snapshot.config.questions.ask
    if how == "never" or is_posted(context, key):
        return
    if not (entries := context.posts.questions(key)):
        questions = (
            _ask_by_comment(context, snapshot, head, thread, choose) if how == "comments" else choose()
        )
        entries = questions + [fix for fix in fixes if all(fix.sha != each.sha for each in questions)]
    _post_if_useful(context, snapshot, head, entries)


def show_payback(context: JobContext, snapshot: Snapshot, fix: Asked) -> None:
    """For a fix that was answered about unasked: in a check on its own commit."""
    key = CHECK_KEY + fix.sha
    is_shown = any(
        is_posted(context, k) for k, _ in context.posts.asking([fix.sha]) if k.startswith(CHECK_KEY)
    )
    if is_shown or snapshot.config.questions.ask == "never":
        return
    entries = [fix, *(entry for entry in context.posts.questions(key) if entry.sha != fix.sha)]
    if is_posted(context, key):
        context.posts.set_questions(key, entries)
        redraw_check(context, snapshot, key)
    else:
        with suppress(Refused):
            _post_if_useful(context, snapshot, fix.sha, entries)


def _post_if_useful(context: JobContext, snapshot: Snapshot, head: str, entries: Sequence[Asked]) -> None:
    given, explained = _progress(context, snapshot, entries)
    if any(not entry.is_known_fix for entry in entries) or any(each.causes for each in explained.values()):
        context.posts.set_questions(CHECK_KEY + head, entries)
        content = label_check(entries, given, explained, context.commit_url, snapshot.config_error)
        post_check(context, CHECK_KEY + head, LABEL_CHECK, head, content)


def given_verdicts(context: JobContext, snapshot: Snapshot, questions: Sequence[Asked]) -> dict[str, Verdict]:
    """For the questions that are no longer open. One whose commit is gone counts as skipped."""
    project = context.project
    verdicts: dict[str, Verdict | None] = {}
    commits = []
    for question in questions:
        if question.pull:
            change = pull_change(context, Pull(question.pull, question.sha, None, question.base))
            verdicts[question.sha] = (
                change_verdict(snapshot.history, snapshot.answers, change, question.pull)
                if change
                else Verdict.SKIP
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


def _ask_by_comment(
    context: JobContext, snapshot: Snapshot, head: str, thread: Thread, choose: Callable[[], list[Asked]]
) -> list[Asked]:
    """Gives the questions that a check must ask instead."""
    key = COMMENT_KEY + head
    if is_posted(context, key):
        return []
    if not (questions := context.posts.questions(key)):
        lately = len(context.posts.since(COMMENT_KEY, time.time() - WEEK))
        if lately >= snapshot.config.questions.comments_per_week or not (questions := choose()):
            return []
        context.posts.set_questions(key, questions)
    with suppress(Refused):  # On a commit, GitHub may want a permission that the App does not ask for.
        post_comment(context, key, thread, questions_comment(questions, context.commit_url))
        return []
    context.posts.set_questions(key, [])
    return questions


def _progress(
    context: JobContext, snapshot: Snapshot, entries: Sequence[Asked]
) -> tuple[dict[str, Verdict], dict[str, Explanation]]:
    """The verdicts so far, and what follows from each entry that a person has called a fix."""
    given = given_verdicts(context, snapshot, [entry for entry in entries if not entry.is_known_fix])
    fixes = [entry for entry in entries if entry.is_known_fix or given.get(entry.sha) == Verdict.FIX]
    explained = explain_entries(context, snapshot, fixes)
    return given, {sha: each for sha, each in explained.items() if each.is_fix and each.basis != "model"}


def _content(context: JobContext, snapshot: Snapshot, entries: Sequence[Asked]) -> Content:
    return label_check(
        entries, *_progress(context, snapshot, entries), context.commit_url, snapshot.config_error
    )
