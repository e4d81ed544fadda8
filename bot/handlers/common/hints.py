"""Tells the fix classifier the labels and type of the issue or pull request that a commit closes."""

import logging
from collections.abc import Iterable
from itertools import islice

import msgspec

from bot.analysis.answers.recording import record_hints
from bot.github.errors import GitHubError
from bot.github.payloads import Issue
from bot.handlers.context import JobContext

LOOK_UPS = 3  # With a token and a check, a push then costs at most five requests.

log = logging.getLogger(__name__)


def gather_hints(context: JobContext, closings: Iterable[tuple[str, int]]) -> None:
    """Each closing is a commit and a number. Hints only help, so a failed look-up is dropped."""
    for sha, number in islice(closings, LOOK_UPS):
        try:
            kinds = msgspec.convert(context.api.issue(number), Issue).kinds
        except (GitHubError, msgspec.ValidationError) as error:
            log.info("no hint", extra={"fields": {"job": context.job.id, "error": str(error)}})
        else:
            record_hints(context.project, sha, kinds)
