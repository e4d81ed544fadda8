"""What follows an unfinished job. A retry is a new, delayed job, so waiting holds no thread or repository."""

import random
import time

from msgspec.structs import replace
from sqlalchemy.exc import OperationalError

from bot.errors import EmblemError
from bot.git.limits import ChangeTooLarge
from bot.git.mirror import FetchError
from bot.git.process import GitError, GitTimeout
from bot.github.errors import NotInstalled, Refused, Unavailable
from bot.handlers.tasks import CheckRisk, Job, PostUnscored

GIVE_UP_AFTER = 3 * 86_400
LONGEST_BACKOFF = 600
LONGEST_SCAN_POLL = 60
MAX_CRASHES = 3
ATTEMPTS_BEFORE_UNSCORED = 6
SECONDS_BEFORE_UNSCORED = 60


class Temporary(EmblemError):
    """A failure in another process that may pass by itself."""


TEMPORARY = (Temporary, Unavailable, FetchError, GitError, GitTimeout, OperationalError, OSError, MemoryError)


def is_temporary(error: BaseException) -> bool:
    """GitHub, git, the disk or the database is in trouble. Anything else counts as a crash."""
    return isinstance(error, TEMPORARY) or isinstance(error.__cause__, OSError | OperationalError)


def after_failure(job: Job, error: Exception) -> list[Job]:
    """Its retry, unless it is given up; and for a check that is overdue, the job that says "Not scored"."""
    following = [retry] if (retry := _retry(job, error)) else []
    # Waiting for a long scan is no reason by itself. One slip after it usually passes at once.
    has_slipped_once = job.failures == 0 and isinstance(error, Unavailable)
    is_late = time.time() - job.received > SECONDS_BEFORE_UNSCORED and not has_slipped_once
    is_overdue = is_late or job.failures >= ATTEMPTS_BEFORE_UNSCORED
    if isinstance(job.task, CheckRisk) and (is_overdue or not retry):
        following.insert(0, Job(f"{job.id}:excuse", job.origin, PostUnscored(job.task.pull, job.task.again)))
    return following


def moved(job: Job, needs_scan: bool) -> Job:
    """One that keeps finding its scan unfinished, or on another replica, looks less and less often."""
    due = time.time() + min(job.moves / 4, LONGEST_SCAN_POLL) if needs_scan and job.moves else 0
    return replace(job, needs_scan=needs_scan, due=due, attempt=job.attempt + 1, moves=job.moves + 1)


def _retry(job: Job, error: Exception) -> Job | None:
    now = time.time()
    crashes = job.crashes + (not is_temporary(error) and not isinstance(error, Refused))
    is_hopeless = isinstance(error, Refused) or crashes >= MAX_CRASHES or now - job.received > GIVE_UP_AFTER
    if isinstance(error, NotInstalled | ChangeTooLarge) or (is_hopeless and not job.task.carries_answer):
        return None
    backoff = min(0.5 * 2 ** min(job.failures, 20), LONGEST_BACKOFF) * random.uniform(0.75, 1.25)
    wait = max(backoff, error.wait) if isinstance(error, Unavailable) else backoff
    return replace(job, attempt=job.attempt + 1, crashes=crashes, due=now + wait)
