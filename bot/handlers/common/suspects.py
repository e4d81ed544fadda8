"""`/emblem suspects [GOOD]` on an issue. A job holds no text, so the issue and the comment are read anew."""

import re

from bot.analysis.failures.failure import parse_failure
from bot.analysis.suspects.ranking import EmptyRange, find_suspects
from bot.github.errors import Refused
from bot.handlers.context import JobContext
from bot.handlers.tasks import Comment
from bot.views.github import replies
from bot.views.suspects import suspects_markdown

MOST_SUSPECTS = 3
TEXT_LIMIT = 70_000  # Of the issue, and of the comment. GitHub's own limit is 65,536 characters.
COMMAND = re.compile(r"^ {0,3}/emblem[ \t]+suspects?\b[.,!:]?[ \t]*+`?(?P<good>[^\s`]*+).*", re.I | re.M)
REVISION = re.compile(r"\w[\w./+@~^-]{0,200}")
FORM_HINT = re.compile(r"<!--[^>]{0,1000}+>|^#{1,4} .*|^_No response_", re.MULTILINE)


def suspects_reply(context: JobContext, comment: Comment) -> list[str]:
    """Empty if the issue or the command is gone."""
    if comment.is_pull or not comment.thread.number:
        return [replies.SUSPECTS_NEED_AN_ISSUE]
    try:
        issue = context.api.issue(comment.thread.number)
        said = (context.api.issue_comment(comment.comment_id)["body"] or "")[:TEXT_LIMIT]
    except Refused:
        return []
    if not (command := COMMAND.search(said)):
        return []
    good = command["good"].rstrip(".,!") or None
    project = context.project
    if good and not (REVISION.fullmatch(good) and project.clone.find(good)):
        return [replies.unknown_good(good)]
    report = FORM_HINT.sub("", (issue["body"] or "")[:TEXT_LIMIT])
    failure = parse_failure("\n\n".join([COMMAND.sub("", said), issue["title"], report]))
    try:
        result = find_suspects(project, failure, good, project.history.tip, [], MOST_SUSPECTS)
    except EmptyRange:
        return [replies.nothing_since(good or "")]
    return [suspects_markdown(result, context.commit_url, "/emblem suspects REV")]
