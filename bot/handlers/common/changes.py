"""Finds a pull request's commits in the mirror."""

import msgspec

from bot.github.errors import Unavailable
from bot.github.payloads import PullRequest
from bot.handlers.context import JobContext
from bot.handlers.tasks import Pull
from bot.history.change import Change


def current_pull(context: JobContext, number: int) -> Pull:
    return Pull.described(_describe(context, number), number)


def landed_as(context: JobContext, number: int) -> str | None:
    """The merge or squash of a pull request that has been merged."""
    about = _describe(context, number)
    return (about.merge_commit_sha or context.api.merge_commit(number)) if about.merged else None


def pull_refs(pull: Pull) -> list[str]:
    """As a pattern, because git refuses a whole fetch that names a ref which is not there yet."""
    return [f"refs/pull/{pull.number}/head*"] if pull.number else []


def pull_change(context: JobContext, pull: Pull) -> Change | None:
    """None if its head is gone: replaced by a force push, or out of the merge queue."""
    clone, known = context.project.clone, context.last_change
    if known and (known.head, known.base, None) == (pull.head, pull.base_sha, pull.base_branch):
        return known  # A question names its pull request so, and is often drawn by the job that scored it.
    if not clone.find(pull.head):
        if not pull.number:
            return None
        context.fetch(*pull_refs(pull))
        if not clone.find(pull.head):
            if current_pull(context, pull.number).head == pull.head:
                raise Unavailable("the pull request's ref lags behind its event")
            return None
    context.last_change = context.project.change_between(_find_base(context, pull), pull.head)
    return context.last_change


def _find_base(context: JobContext, pull: Pull) -> str:
    clone, history = context.project.clone, context.project.history
    branch: str | None
    if pull.base_branch == context.tracked.default_branch:  # The scan knows it, which saves two gits.
        branch, has_landed = history.tip, any(step.sha == pull.head for step in history.steps)
    else:
        branch = clone.find(pull.base_branch and f"refs/heads/{pull.base_branch}")
        has_landed = clone.is_ancestor(pull.head, branch)
    if pull.number and branch and not has_landed:
        return branch
    # Already merged, or in a queue: only the stated base still tells its commits from the rest.
    return clone.find(pull.base_sha) or branch or history.tip


def _describe(context: JobContext, number: int) -> PullRequest:
    return msgspec.convert(context.api.pull(number), PullRequest)
