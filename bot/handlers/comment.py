"""A comment on an issue, pull request or commit that holds `/emblem` commands."""

from contextlib import suppress

from bot.analysis.answers.recording import Statement
from bot.analysis.snapshot import Snapshot
from bot.git.limits import ChangeTooLarge
from bot.github.errors import Refused
from bot.github.payloads import Payload, Thread
from bot.handlers.common.asking import show_payback
from bot.handlers.common.commands import parse_commands
from bot.handlers.common.payback import explain_entries, fix_entry
from bot.handlers.common.posting import post_reply
from bot.handlers.common.recording import Subject, WholePull, learn, record
from bot.handlers.common.report import refresh
from bot.handlers.common.statements import ANSWER_WORDS, is_heard, settle
from bot.handlers.common.subjects import CommandError, UnknownCommit, find_cause, find_subjects
from bot.handlers.common.suspects import suspects_reply
from bot.handlers.context import JobContext
from bot.handlers.routing import answer_time, handles, route
from bot.handlers.tasks import Comment, Refresh
from bot.store.answers import Verdict
from bot.store.posts import Asked
from bot.views.explain import explanation_markdown
from bot.views.github import replies

MOST_EXPLAINED = 3  # For one comment.
SAYS_FIX = (Verdict.FIX, Verdict.CAUSE)


@route("issue_comment", "created", people_only=True)
@route("commit_comment", "created", people_only=True)
def commented(payload: Payload) -> Comment | None:
    issue, comment = payload.issue, payload.comment
    if not (comment and (issue or comment.commit_id) and (commands := parse_commands(comment.body or ""))):
        return None
    thread = Thread(issue.number) if issue else Thread(sha=comment.commit_id or "")
    is_pull = issue is not None and issue.pull_request is not None
    return Comment(
        payload.sender.login, answer_time(comment.created_at), comment.id, thread, is_pull, commands
    )


@handles(Comment)
def on_comment(context: JobContext, comment: Comment) -> None:
    if not is_heard(context, comment.by):
        return
    snapshot = context.sync()
    if not (snapshot.config.enabled and snapshot.config.commands):
        settle(context)
        return
    words = {command.word for command in comment.commands}
    parts, reaction = [replies.HELP] * ("help" in words), "+1"
    try:
        snapshot = _take_answers(context, snapshot, comment)
        parts += _explanations(context, snapshot, comment)
    except (CommandError, ChangeTooLarge) as error:
        is_kept = isinstance(error, UnknownCommit | ChangeTooLarge)
        if not settle(context, is_matched=not is_kept):
            return  # It has been said before.
        parts, reaction = (
            [str(error) if isinstance(error, CommandError) else replies.too_large(error)],
            "confused",
        )
    if "suspects" in words:
        parts += suspects_reply(context, comment)
    if "report" in words:
        refresh(context, snapshot, Refresh("command"))
    if parts:
        with suppress(Refused):  # The conversation may be locked.
            post_reply(context, f"reply:{comment.comment_id}", comment.thread, "\n\n---\n\n".join(parts))
    if words != {"help"}:
        with suppress(Refused):  # The comment may be deleted.
            context.api.react(comment.thread, comment.comment_id, reaction)


def _take_answers(context: JobContext, snapshot: Snapshot, comment: Comment) -> Snapshot:
    """All of its answers or, if one is unclear, none."""
    said: list[tuple[Subject, Statement]] = []
    for line, command in enumerate(each for each in comment.commands if each.word in ANSWER_WORDS):
        request_id = f"comment:{comment.comment_id}:{line}"
        for subject in find_subjects(context, comment, command):
            cause = find_cause(context, snapshot, subject, command.cause) if command.cause else None
            statement = Statement(Verdict(command.word), comment.by, "comment", comment.at, request_id)
            said.append((subject, statement._replace(cause=cause)))
    shas = [record(context, snapshot, *each) for each in said]
    settle(context)
    snapshot = learn(context, snapshot, shas)
    for subject in [subject for subject, statement in said if statement.verdict in SAYS_FIX][:MOST_EXPLAINED]:
        show_payback(context, snapshot, _entry(subject))
    return snapshot


def _explanations(context: JobContext, snapshot: Snapshot, comment: Comment) -> list[str]:
    commands = [command for command in comment.commands if command.word == "explain"]
    subjects = [subject for command in commands for subject in find_subjects(context, comment, command)]
    explained = explain_entries(context, snapshot, list(map(_entry, subjects[:MOST_EXPLAINED])))
    return [explanation_markdown(each, context.commit_url) for each in explained.values()]


def _entry(subject: Subject) -> Asked:
    if isinstance(subject, WholePull):
        return fix_entry(subject.change.head, subject.number, subject.change.base)
    return fix_entry(subject)
