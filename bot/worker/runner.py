"""Runs one job, and records how it went. Every job is safe to repeat from its start."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import Timeout
from msgspec.structs import replace
from prometheus_client import Histogram
from sqlalchemy.exc import SQLAlchemyError

from bot.errors import EmblemError
from bot.files import exclusive
from bot.github.errors import GitHubError, NotInstalled
from bot.handlers import tasks
from bot.handlers.common.lifecycle import discard_damaged_mirror, refresh_tracked, remove, repository_lock
from bot.handlers.context import JobContext, Runtime, ScanNeeded
from bot.handlers.routing import run_handler
from bot.handlers.tasks import Job
from bot.logs import SECRETS
from bot.project.mirrors import is_scanned
from bot.project.project import EmptyRepository
from bot.store.tracked import State, Tracked, find_tracked, update_tracked
from bot.worker.retries import after_failure, moved
from bot.worker.scanner import Scanners

CHECK_MIRROR_EVERY = 10  # Attempts, from the second; the check reads the whole history.

JOBS = Histogram(
    "emblem_job_seconds", "Time spent on jobs", ["kind", "outcome"], buckets=(0.5, 2, 10, 60, 600)
)
SCANNERS = Scanners()

log = logging.getLogger(__name__)


def run(runtime: Runtime, job: Job) -> list[Job]:
    """The jobs that should follow this one. It is among them if it is not finished."""
    started, following = time.perf_counter(), list[Job]()
    error: Exception | None = None
    try:
        if job.needs_scan:
            _scan(runtime, job)
            following.append(moved(job, needs_scan=False))
        else:
            perform(runtime, job, following)
        outcome = "done"
    except ScanNeeded:
        following.append(moved(job, needs_scan=True))
        outcome = "deferred"
    except Exception as caught:
        error = caught
        following += after_failure(job, error)
        is_retried = any(other.id == job.id for other in following)
        outcome = "retried" if is_retried else "dropped" if isinstance(error, NotInstalled) else "failed"
    _record(runtime, job, outcome, error, time.perf_counter() - started)
    return following


def perform(runtime: Runtime, job: Job, following: list[Job]) -> None:
    """Adds to `following` even if it then fails."""
    with repository_lock(runtime.settings, job.origin.github_id), _noticing_removal(runtime, job):
        known = find_tracked(runtime.engine, job.origin.github_id)
        if not (tracked := refresh_tracked(runtime, job, known)):
            return
        context = JobContext(runtime, job, tracked, following)
        is_new = known is None or known.state != State.ACTIVE
        if is_new and not isinstance(job.task, tasks.Install | tasks.Update):
            context.refresh_report_soon()  # The event that would have opened the report was missed.
        try:
            with _checking_mirror(context):
                run_handler(context)
        except EmptyRepository:
            if isinstance(job.task, tasks.CheckRisk):  # It must still end with a check.
                raise
        finally:
            runtime.projects.keep(context.project)


def prepare_here(runtime: Runtime, tracked: Tracked) -> None:
    """Fetch, scan and train on this replica, which a job cannot choose. It may wait for other scans."""
    job = Job(f"prepare:{tracked.github_id}", tasks.Origin.known(tracked), tasks.CatchUp())
    context = JobContext(runtime, job, tracked, [])
    try:
        with repository_lock(runtime.settings, tracked.github_id):
            context.sync()
    except ScanNeeded:
        with suppress(ScanNeeded):  # A job is at it already.
            _scan(runtime, replace(job, needs_scan=True))
    tasks.submit(runtime.engine, context.follow_ups)


def _scan(runtime: Runtime, job: Job) -> None:
    """Writes nothing to GitHub, so the repository's other jobs need not wait for it."""
    settings, github_id = runtime.settings, job.origin.github_id
    with _noticing_removal(runtime, job):
        tracked = find_tracked(runtime.engine, github_id)
        if tracked is None:
            with repository_lock(settings, github_id):
                tracked = refresh_tracked(runtime, job, find_tracked(runtime.engine, github_id))
        if tracked is None or tracked.state != State.ACTIVE:
            return
        context = JobContext(runtime, job, tracked, [])
        try:
            lock = exclusive(settings.home / "locks" / f"{github_id}.scan.lock").acquire(blocking=False)
        except (
            Timeout
        ):  # Another job is scanning it. Waiting here would take a place from other repositories.
            raise ScanNeeded from None
        with lock, _checking_mirror(context):
            if not is_scanned(context.project):
                context.fetch_branches()
                SCANNERS.scan(context.project)
                runtime.projects.drop(tracked.repository)  # Its models would hide the new ones on disk.


@contextmanager
def _noticing_removal(runtime: Runtime, job: Job) -> Iterator[None]:
    try:
        yield
    except NotInstalled as error:  # The event that said so was missed.
        known = find_tracked(runtime.engine, job.origin.github_id)
        if known and known.installation_id == error.installation_id and known.state != State.REMOVED:
            remove(runtime, known, State.LOST)
        raise


@contextmanager
def _checking_mirror(context: JobContext) -> Iterator[None]:
    try:
        yield
    except (GitHubError, ScanNeeded):
        raise
    except Exception:
        job, runtime = context.job, context.runtime
        may_be_in_a_scan = runtime.queues_scans and not job.needs_scan and not is_scanned(context.project)
        if job.failures % CHECK_MIRROR_EVERY == 1 and not may_be_in_a_scan:
            discard_damaged_mirror(runtime.settings, context.tracked.repository)
        raise


def _record(runtime: Runtime, job: Job, outcome: str, error: Exception | None, seconds: float) -> None:
    kind = "Scan" if job.needs_scan else job.kind
    JOBS.labels(kind, outcome).observe(seconds)
    fields = {"job": job.id, "kind": kind, "repository": job.origin.name, "attempt": job.failures}
    fields |= {"seconds": round(seconds, 3)} | ({"error": str(error)} if error else {})
    level = {"retried": logging.WARNING, "failed": logging.ERROR}.get(outcome, logging.INFO)
    traceback = None if isinstance(error, EmblemError) else error
    log.log(level, f"job {outcome}", extra={"fields": fields}, exc_info=traceback)
    with suppress(SQLAlchemyError):  # The database may be what failed.
        if error:
            cause = SECRETS.sub("[hidden]", str(error).partition("\n")[0] or type(error).__name__)
            line = f"{kind}: {ascii(cause)[1:-1]:.300}"
            update_tracked(runtime.engine, job.origin.github_id, failed_at=time.time(), error=line)
        elif outcome == "done" and not job.needs_scan and not isinstance(job.task, tasks.PostUnscored):
            update_tracked(runtime.engine, job.origin.github_id, succeeded_at=time.time())
