"""Runs one job, and decides what follows a failure. Every job is safe to repeat from its start."""

import logging
import random
import time

from msgspec.structs import replace
from prometheus_client import Histogram
from sqlalchemy.exc import OperationalError

from bot.errors import EmblemError
from bot.git.mirror import FetchError
from bot.github.errors import GitHubError, NotInstalled, Refused, Unavailable
from bot.handlers import tasks
from bot.handlers.common.lifecycle import discard_damaged_mirror, refresh_tracked, remove, repository_lock
from bot.handlers.context import JobContext, Runtime
from bot.handlers.routing import run_handler
from bot.handlers.tasks import Job
from bot.project.project import EmptyRepository
from bot.store.tracked import State, find_tracked

GIVE_UP_AFTER = 3 * 86_400
LONGEST_BACKOFF = 600
MAX_CRASHES = 3
CHECK_MIRROR_EVERY = 10  # Attempts, from the second; the check reads the whole history.
ATTEMPTS_BEFORE_UNSCORED = 7  # About a minute.

JOBS = Histogram(
    "emblem_job_seconds", "Time spent on jobs", ["kind", "outcome"], buckets=(0.5, 2, 10, 60, 600)
)

log = logging.getLogger(__name__)


def run(runtime: Runtime, job: Job) -> list[Job]:
    """The jobs that should follow this one, its own retry among them."""
    started, following = time.perf_counter(), list[Job]()
    error: Exception | None = None
    try:
        perform(runtime, job, following)
    except Exception as caught:
        error = caught
    retry = _retry(job, error) if error else None
    outcome = "done" if error is None else "retried" if retry else "failed"
    if isinstance(error, NotInstalled):
        outcome = "dropped"
    if (
        isinstance(job.task, tasks.CheckRisk)
        and error
        and (not retry or job.attempt >= ATTEMPTS_BEFORE_UNSCORED)
    ):
        following.append(Job(f"{job.id}:excuse", job.origin, tasks.PostUnscored(job.task.pull)))
    seconds = time.perf_counter() - started
    JOBS.labels(job.kind, outcome).observe(seconds)
    fields = {"job": job.id, "kind": job.kind, "repository": job.origin.name, "attempt": job.attempt}
    fields |= {"seconds": round(seconds, 3)} | ({"error": str(error)} if error else {})
    level = {"retried": logging.WARNING, "failed": logging.ERROR}.get(outcome, logging.INFO)
    log.log(
        level,
        f"job {outcome}",
        extra={"fields": fields},
        exc_info=None if isinstance(error, EmblemError) else error,
    )
    return following + ([retry] if retry else [])


def perform(runtime: Runtime, job: Job, following: list[Job]) -> None:
    """Adds to `following` even if it then fails."""
    with repository_lock(runtime.settings, job.origin.github_id):
        known = find_tracked(runtime.engine, job.origin.github_id)
        try:
            if tracked := refresh_tracked(runtime, job, known):
                context = JobContext(runtime, job, tracked, following)
                is_new = known is None or known.state != State.ACTIVE
                if is_new and not isinstance(job.task, tasks.Install | tasks.Update):
                    context.refresh_report_soon()  # The event that would have opened the report was missed.
                run_handler(context)
        except EmptyRepository:
            pass
        except NotInstalled as error:
            # The event that said so was missed.
            if known and known.installation_id == error.installation_id and known.state != State.REMOVED:
                remove(runtime, known, State.LOST)
            raise
        except Exception as error:
            if known and job.attempt % CHECK_MIRROR_EVERY == 1 and not isinstance(error, GitHubError):
                discard_damaged_mirror(runtime.settings, known.repository)
            raise


def _retry(job: Job, error: Exception) -> Job | None:
    """A retry is a new, delayed job, so that waiting holds up neither a thread nor the repository."""
    now = time.time()
    crashes = job.crashes + (not isinstance(error, Unavailable | FetchError | OperationalError | OSError))
    if isinstance(error, Refused) or crashes >= MAX_CRASHES or now - job.received > GIVE_UP_AFTER:
        return None
    backoff = min(0.5 * 2 ** min(job.attempt, 20), LONGEST_BACKOFF) * random.uniform(0.75, 1.25)
    wait = max(backoff, error.wait) if isinstance(error, Unavailable) else backoff
    return replace(job, attempt=job.attempt + 1, crashes=crashes, due=now + wait)
