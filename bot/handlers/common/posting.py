"""Writes to GitHub that happen once, however often a job is repeated."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bot.github.errors import Refused, Unavailable
from bot.github.payloads import Thread
from bot.handlers.context import JobContext
from bot.views.github.checks import check

REPORT_KEY = "report"
SUITES_KEY = "suites"
REPLY_CHECK = "emblem / reply"


def is_posted(context: JobContext, key: str) -> bool:
    post = context.posts.get(key)
    return post is not None and post.github_id is not None


def post_once(
    context: JobContext,
    key: str,
    create: Callable[[], int],
    find: Callable[[float], int | None],
    sha: str = "",
    **details: Any,
) -> int:
    """The intent is stored first. An intent without an id means a reply may have been lost, so we look."""
    post, github_id = context.posts.get(key), None
    if post is None:
        context.posts.begin(key, sha, details)
    elif post.github_id is not None:
        return post.github_id
    else:
        github_id = find(post.created_at)
    try:
        github_id = github_id or create()
    except Refused:
        context.posts.delete(key)
        raise
    context.posts.update(key, github_id=github_id)
    return github_id


def post_check(
    context: JobContext, key: str, name: str, sha: str, content: dict[str, Any], **details: Any
) -> int:
    api = context.api
    if page := context.page_url(f"/commit/{sha}"):
        content = content | {"details_url": page}
    return post_once(
        context,
        key,
        lambda: api.create_check(name, sha, key, content),
        lambda _: api.find_check(name, sha, key),
        sha,
        name=name,
        **details,
    )


def post_comment(context: JobContext, key: str, thread: Thread, body: str) -> None:
    marker = f"<!-- emblem:{key} -->"
    post_once(
        context,
        key,
        lambda: context.api.create_comment(thread, f"{body}\n\n{marker}"),
        lambda since: context.api.find_comment(thread, marker, since),
    )


def post_reply(context: JobContext, key: str, thread: Thread, body: str) -> None:
    """GitHub may refuse a comment on a commit, and a check on that commit then carries the reply."""
    try:
        post_comment(context, key, thread, body)
    except Refused:
        if not thread.sha:
            raise
        post_check(context, key, REPLY_CHECK, thread.sha, check("neutral", "Reply to your command", body))


def stop_automatic_suites(context: JobContext) -> None:
    """Once for each repository. Nothing depends on it, so a failure waits for the next report."""
    if context.posts.get(SUITES_KEY) is None:
        with suppress(Unavailable):
            with suppress(Refused):
                context.api.stop_automatic_suites()
            context.posts.begin(SUITES_KEY, "", {})
