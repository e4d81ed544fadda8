"""The commits that a comment's command is about."""

from collections.abc import Sequence

from bot.analysis.answers.recording import ImpossibleCause, check_order
from bot.analysis.causes.naming import brought_in, likeliest_cause
from bot.analysis.labels.verdicts import fix_carriers
from bot.analysis.snapshot import Snapshot
from bot.github.errors import NotInstalled, Refused
from bot.handlers.common.changes import current_pull, landed_as, pull_change
from bot.handlers.common.recording import Subject, WholePull, find_by_prefix, find_commit
from bot.handlers.context import JobContext
from bot.handlers.tasks import Command, Comment
from bot.history.records import Commit
from bot.views.github import replies


class CommandError(Exception):
    """A command that cannot be followed. The message is the reply."""


class UnknownCommit(CommandError):
    """It may yet be pushed."""


def find_subjects(context: JobContext, comment: Comment, command: Command) -> Sequence[Subject]:
    if comment.is_pull and (
        not command.shas or not all(find_by_prefix(context, sha) for sha in command.shas)
    ):
        # This also fetches a fork's commits, which the SHAs may name.
        pull = current_pull(context, comment.thread.number)
        change = pull_change(context, pull)
        if not command.shas:
            if change is None:
                raise UnknownCommit(replies.unknown_commit(pull.head, command.word))
            return [WholePull(pull.number, change)]
    if not command.shas and not comment.thread.sha:
        raise CommandError(replies.missing_subject(command.word))
    return [_commit(context, start, command.word) for start in command.shas or [comment.thread.sha]]


def find_cause(context: JobContext, snapshot: Snapshot, subject: Subject, named: str) -> Commit:
    """`named` is the start of a SHA, or a pull request's number after a `#`."""
    project = context.project
    if isinstance(subject, WholePull):
        fixes = [each.commit for each in subject.change.commits]
    else:
        fixes = brought_in(project, subject)
    if named.startswith("#"):
        group = _landed_commits(context, int(named[1:]))
    else:
        group = brought_in(project, _commit(context, named, "cause"))
    if not group:
        raise CommandError(replies.nothing_landed(named))
    cause = likeliest_cause(snapshot.history, fixes, group)
    try:
        for fix in fix_carriers(snapshot, fixes):
            check_order(project, fix, cause)
    except ImpossibleCause as error:
        raise CommandError(replies.refusal(str(error))) from error
    return cause


def _commit(context: JobContext, start: str, word: str) -> str:
    if sha := find_commit(context, start):
        return sha
    raise UnknownCommit(replies.unknown_commit(start, word))


def _landed_commits(context: JobContext, number: int) -> list[Commit]:
    """What a pull request became: a squash, the commits under a merge, or its rebased commits."""
    try:
        landed = landed_as(context, number)
    except NotInstalled:
        raise
    except Refused:
        return []
    if not (landed and context.project.clone.find(landed)):
        return []
    history = context.project.history
    if landed in history.position and (change := pull_change(context, current_pull(context, number))):
        written = {(each.commit.authored, each.commit.subject) for each in change.commits}
        end = history.position[landed] + 1
        last = history.commits[max(0, end - len(change.commits)) : end]
        if rebased := [commit for commit in last if (commit.authored, commit.subject) in written]:
            return rebased
    return brought_in(context.project, landed)
