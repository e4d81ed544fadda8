"""The risk checks that were posted on a head. GitHub shows only the newest, so only that one counts."""

import time
from dataclasses import replace

import msgspec

from bot.analysis.risk.check import ChangeRisk
from bot.handlers.common.posting import post_check
from bot.handlers.context import JobContext
from bot.handlers.tasks import Pull
from bot.store.posts import Post
from bot.views.github.checks import RISK_CHECK, Content

RISK_KEY = "risk:"
COMMITS_KEPT = 20
STAND_IN = ":excuse"  # Ends the key of a "Not scored" that a score should replace.


def key_for_score(context: JobContext, pull: Pull) -> str:
    """The same key for as long as the newest check is the score against this base."""
    posts = _on_head(context, pull.head)
    if posts and _is_against(posts[-1], pull) and not posts[-1].key.endswith(STAND_IN):
        return posts[-1].key
    return f"{RISK_KEY}{pull.head}:{pull.base_branch}" + (f":{len(posts)}" if posts else "")


def has_check(context: JobContext, pull: Pull) -> bool:
    posts = _on_head(context, pull.head)
    if not (posts and _is_against(posts[-1], pull)):
        return False
    return bool(posts[-1].github_id or context.api.find_check(RISK_CHECK, pull.head, posts[-1].key))


def post_risk_check(
    context: JobContext, key: str, pull: Pull, content: Content, scored: tuple[str, ChangeRisk] | None = None
) -> None:
    """`scored` is the merge base and the result, which the check's page shows without scoring again."""
    about = {"pull": msgspec.to_builtins(pull), "received": context.job.received}
    if scored and context.page_url():
        base, result = scored
        about["scored"] = msgspec.to_builtins((base, replace(result, commits=result.commits[:COMMITS_KEPT])))
    post_check(context, key, RISK_CHECK, pull.head, content, **about)


def was_checked_for_later_event(context: JobContext, head: str) -> bool:
    return any(post.details.get("received", 0) > context.job.received for post in _on_head(context, head))


def count_recent_checks(context: JobContext, number: int, seconds: float) -> int:
    posts = context.posts.since(RISK_KEY, time.time() - seconds)
    return sum(post.details["pull"]["number"] == number for post in posts)


def _on_head(context: JobContext, head: str) -> list[Post]:
    return [post for post in context.posts.on_commit(head) if post.key.startswith(RISK_KEY)]


def _is_against(post: Post, pull: Pull) -> bool:
    return post.details["pull"]["base_branch"] == pull.base_branch
