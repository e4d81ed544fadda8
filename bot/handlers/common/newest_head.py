"""Only a pull request's newest head is scored. Events come in bursts and out of order, so GitHub is asked."""

import time

import msgspec
from msgspec.structs import replace

from bot.github.errors import NotInstalled, Refused
from bot.handlers.common.changes import current_pull
from bot.handlers.common.risk_posts import count_recent_checks, was_checked_for_later_event
from bot.handlers.context import JobContext
from bot.handlers.tasks import CheckRisk, Job, Pull

LOOKS = (3, 12, 45)  # Seconds until GitHub is asked again: its replies can lag behind its events.
# After this many checks in a minute, a head must stand for some seconds before it gets one.
BURST, QUIET_SECONDS = 3, 10


def replacement(context: JobContext, pull: Pull) -> Pull | None:
    """The pull request as GitHub describes it, if it has another head or base. Unsure means None."""
    if not pull.number:
        return None
    try:
        stated = current_pull(context, pull.number)
    except NotInstalled:
        raise
    except (Refused, msgspec.ValidationError):
        return None
    bases = {stated.base_branch, pull.base_branch} - {None}
    return stated if stated.head != pull.head or len(bases) > 1 else None


def take_turn(context: JobContext, task: CheckRisk) -> bool:
    """Whether to score it now. If not, and it may yet prove the newest, it is queued again."""
    if task.again:
        return True
    if newer := replacement(context, task.pull):
        if task.looks < len(LOOKS) and not was_checked_for_later_event(context, newer.head):
            _look_again(context, task, LOOKS[task.looks])
        return False
    is_new = task.pull.number and task.looks == context.job.failures == 0
    if is_new and count_recent_checks(context, task.pull.number, 60) >= BURST:
        _look_again(context, task, QUIET_SECONDS)
        return False
    return True


def _look_again(context: JobContext, task: CheckRisk, seconds: float) -> None:
    job, later = context.job, replace(task, looks=task.looks + 1)
    context.follow_ups.append(Job(f"{job.id}:look", job.origin, later, job.received, time.time() + seconds))
