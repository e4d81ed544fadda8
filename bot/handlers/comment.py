"""A comment on an issue, pull request or commit that holds `/emblem` commands."""

from collections.abc import Sequence
from contextlib import suppress

from bot.github.errors import Refused
from bot.github.payloads import Payload, Thread
from bot.handlers.common.changes import current_pull, pull_change
from bot.handlers.common.commands import parse_commands
from bot.handlers.common.posting import post_reply
from bot.handlers.common.recording import AnswerDetails, Subject, WholePull, find_by_prefix, learn, record
from bot.handlers.common.report import refresh
from bot.handlers.context import JobContext
from bot.handlers.routing import answer_time, handles, route
from bot.handlers.tasks import Command, Comment, Refresh
from bot.store.answers import Verdict
from bot.views.github import posts


class CommandError(Exception):
    """A command that cannot be followed. The message is the reply."""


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
    if not context.api.can_write(comment.by):
        return
    snapshot = context.sync()
    if not (snapshot.config.enabled and snapshot.config.commands):
        return
    words = {command.word for command in comment.commands}
    reply, reaction = (posts.HELP if "help" in words else ""), "+1"
    try:
        snapshot = learn(context, snapshot, _record_comment(context, comment))
    except CommandError as error:
        reply, reaction = str(error), "confused"
    if "report" in words:
        refresh(context, snapshot, Refresh("command"))
    if reply:
        with suppress(Refused):  # The conversation may be locked.
            post_reply(context, f"reply:{comment.comment_id}", comment.thread, reply)
    if words != {"help"}:
        with suppress(Refused):  # The comment may be deleted.
            context.api.react(comment.thread, comment.comment_id, reaction)


def _record_comment(context: JobContext, comment: Comment) -> list[str]:
    """All of its answers or, if one is unclear, none."""
    commands = [command for command in comment.commands if command.word in list(Verdict)]
    subjects = [_subjects(context, comment, command) for command in commands]
    shas = []
    for line, command in enumerate(commands):
        request_id = f"comment:{comment.comment_id}:{line}"
        details = AnswerDetails(Verdict(command.word), comment.by, "comment", comment.at, request_id)
        shas += [record(context, subject, details) for subject in subjects[line]]
    return shas


def _subjects(context: JobContext, comment: Comment, command: Command) -> Sequence[Subject]:
    if comment.is_pull and (
        not command.shas or not all(find_by_prefix(context, sha) for sha in command.shas)
    ):
        # This also fetches a fork's commits, which the SHAs may name.
        change = pull_change(context, current_pull(context, comment.thread.number))
        if change and not command.shas:
            return [WholePull(comment.thread.number, change)]
    if not command.shas and not comment.thread.sha:
        raise CommandError(posts.missing_sha_reply(command.word))
    subjects = []
    for start in command.shas or [comment.thread.sha]:
        if not (sha := find_by_prefix(context, start)):
            raise CommandError(posts.unknown_commit_reply(start))
        subjects.append(sha)
    return subjects
