"""Takes answers from buttons, comments and tick boxes, from people with write access only."""

from collections.abc import Sequence
from contextlib import suppress

from bot.github.errors import Refused
from bot.handlers.common.asking import CHECK_KEY
from bot.handlers.common.changes import current_pull, pull_change
from bot.handlers.common.posting import post_comment
from bot.handlers.common.recording import Said, Subject, WholePull, learn, record
from bot.handlers.context import Visit, find_commit
from bot.handlers.report import refresh, report_issue_number
from bot.handlers.tasks import Command, Comment, Press, Pull, Refresh, Ticks
from bot.store.answers import Verdict
from bot.views.github import posts as app_posts
from bot.views.github.checks import label_check


class Unclear(Exception):
    """A command that cannot be followed. The message is the reply."""


def on_press(visit: Visit, press: Press) -> None:
    if not _is_heard(visit, press.by):
        return
    questions = visit.posts.questions(CHECK_KEY + press.check_sha)
    question = next((question for question in questions if question.sha.startswith(press.about)), None)
    subject: Subject | None
    if press.is_pull:
        number, base = (question.pull, question.base) if question else (0, None)
        change = pull_change(visit, Pull(number, press.check_sha, None, base))
        subject = WholePull(number, change) if change else None
    else:
        subject = _find(visit, press.about)
    if subject is None:  # Rewritten away, and gone from this mirror.
        return
    said = Said(press.verdict, press.by, "button", visit.job.received, visit.job.id)
    learn(visit, [record(visit, subject, said)])
    if question is None:  # A check older than this database: its other questions are not known.
        with suppress(Refused):
            visit.api.update_check(press.check_id, label_check([], {}, visit.commit_url, None))


def on_ticks(visit: Visit, ticks: Ticks) -> None:
    if ticks.issue != report_issue_number(visit):
        return
    visit.refresh_report_soon()  # This also clears ticks that did not count.
    if _is_heard(visit, ticks.by):
        shas = [
            record(visit, sha, Said(verdict, ticks.by, "tick", ticks.at, visit.job.id))
            for sha, verdict in ticks.verdicts.items()
            if _find(visit, sha)
        ]
        learn(visit, shas)


def on_comment(visit: Visit, comment: Comment) -> None:
    if not _is_heard(visit, comment.by) or not visit.config.commands:
        return
    words = {command.word for command in comment.commands}
    reply, reaction = (app_posts.HELP if "help" in words else ""), "+1"
    try:
        learn(visit, _record_comment(visit, comment))
    except Unclear as error:
        reply, reaction = str(error), "confused"
    if "report" in words:
        refresh(visit, Refresh("command"))
    if reply:
        with suppress(Refused):  # The conversation may be locked.
            post_comment(visit, f"reply:{comment.comment_id}", comment.thread, reply)
    if words != {"help"}:
        with suppress(Refused):  # The comment may be deleted.
            visit.api.react(comment.thread, comment.comment_id, reaction)


def _is_heard(visit: Visit, login: str) -> bool:
    return visit.api.can_write(login) and visit.config.enabled


def _record_comment(visit: Visit, comment: Comment) -> list[str]:
    """All of its answers or, if one is unclear, none."""
    commands = [command for command in comment.commands if command.word in list(Verdict)]
    subjects = [_subjects(visit, comment, command) for command in commands]
    shas = []
    for line, command in enumerate(commands):
        request_id = f"comment:{comment.comment_id}:{line}"
        said = Said(Verdict(command.word), comment.by, "comment", comment.at, request_id)
        shas += [record(visit, subject, said) for subject in subjects[line]]
    return shas


def _subjects(visit: Visit, comment: Comment, command: Command) -> Sequence[Subject]:
    if comment.is_pull and (not command.shas or not all(_find(visit, sha) for sha in command.shas)):
        # This also fetches a fork's commits, which the SHAs may name.
        change = pull_change(visit, current_pull(visit, comment.thread.number))
        if change and not command.shas:
            return [WholePull(comment.thread.number, change)]
    if not command.shas and not comment.thread.sha:
        raise Unclear(app_posts.missing_sha_reply(command.word))
    subjects = []
    for start in command.shas or [comment.thread.sha]:
        if not (sha := _find(visit, start)):
            raise Unclear(app_posts.unknown_commit_reply(start))
        subjects.append(sha)
    return subjects


def _find(visit: Visit, start: str) -> str | None:
    sha = find_commit(visit.project.clone, start)
    return sha if sha and sha.startswith(start) else None  # A branch can be named like a SHA.
