"""Finds a pull request's commits in the mirror."""

import msgspec

from bot.github.errors import Unavailable
from bot.github.payloads import PullRequest
from bot.handlers.context import Visit, find_commit, is_ancestor
from bot.handlers.routing import pull_of
from bot.handlers.tasks import Pull
from bot.history.change import Change


def current_pull(visit: Visit, number: int) -> Pull:
    return pull_of(_describe(visit, number), number)


def landed_as(visit: Visit, number: int) -> str | None:
    """The merge or squash of a pull request that has been merged."""
    about = _describe(visit, number)
    return about.merge_commit_sha if about.merged else None


def pull_change(visit: Visit, pull: Pull) -> Change | None:
    """None if its head has been replaced and is gone."""
    clone = visit.project.clone
    if pull.number and not find_commit(clone, pull.head):
        visit.fetch(f"refs/pull/{pull.number}/head")
        if not find_commit(clone, pull.head) and current_pull(visit, pull.number).head == pull.head:
            raise Unavailable("the pull request's ref lags behind its event")
    if not find_commit(clone, pull.head):
        return None
    branch = find_commit(clone, pull.base_branch and f"refs/heads/{pull.base_branch}")
    if pull.number and branch and not is_ancestor(clone, pull.head, branch):
        return visit.project.change(branch, pull.head)
    # Already merged, or in a queue: only the stated base still tells its commits from the rest.
    return visit.project.change(
        find_commit(clone, pull.base_sha) or branch or visit.project.history.tip, pull.head
    )


def _describe(visit: Visit, number: int) -> PullRequest:
    return msgspec.convert(visit.api.pull(number), PullRequest)
