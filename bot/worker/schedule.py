"""What happens by the clock. Every replica keeps the schedule; a job's id lets only one of them run it."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import cache

from apscheduler.schedulers.background import BackgroundScheduler
from croniter import croniter
from sqlalchemy import Engine

from bot.github.errors import GitHubError, Unavailable
from bot.handlers.common.lifecycle import delete_idle_pull_refs, sweep
from bot.handlers.common.statements import renew_answers, resubmit_answers
from bot.handlers.context import Runtime, stored_config
from bot.handlers.routing import REDELIVERY_WINDOW
from bot.handlers.tasks import Job, Origin, Refresh, submit
from bot.project.config import ReportIssue
from bot.store.repositories import knows_github
from bot.store.tracked import State, list_tracked, update_tracked
from bot.worker.catch_up import look_for_pushes, reconcile_installations, redeliver_failures
from bot.worker.wanted import prepare_wanted

LOOK_BACK = 3600  # Each search for failed deliveries overlaps the last by this many seconds.
RETRY = timedelta(seconds=20)

log = logging.getLogger(__name__)


def start_schedule(
    runtime: Runtime, heartbeat: Callable[[], None], beat_seconds: float, prune: Callable[[], None]
) -> BackgroundScheduler:
    scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"coalesce": True, "misfire_grace_time": None})
    engine, since = runtime.engine, time.time() - REDELIVERY_WINDOW

    def every(seconds: float, name: str, chore: Callable[[], None], at_start: bool = True) -> None:
        def run() -> None:
            try:
                chore()
            except GitHubError as error:
                log.warning("cannot catch up", extra={"fields": {"step": name, "error": str(error)}})
                if isinstance(error, Unavailable):
                    scheduler.modify_job(name, next_run_time=datetime.now(UTC) + RETRY)

        first = datetime.now(UTC) + timedelta(seconds=0 if at_start else seconds)
        scheduler.add_job(run, "interval", seconds=seconds, id=name, next_run_time=first)

    def redeliver() -> None:
        nonlocal since
        started = time.time()
        redeliver_failures(runtime.app, since)
        since = started - LOOK_BACK

    every(beat_seconds, "heartbeat", heartbeat)
    every(10, "reports", lambda: submit_due_reports(engine, time.time()))
    every(2, "answers", lambda: resubmit_answers(engine, time.time()))
    scheduler.add_job(prepare_wanted, "interval", seconds=0.5, args=[runtime])
    every(86_400, "old answers", lambda: renew_answers(engine))
    every(600, "redeliver", redeliver)
    every(600, "sweep", lambda: sweep(runtime))
    every(86_400, "pull refs", lambda: delete_idle_pull_refs(runtime))
    every(3600, "prune", prune)
    # A new server is told of its installations as they are made; one with imported answers must ask.
    every(3600, "reconcile", lambda: reconcile_installations(runtime.app, engine), knows_github(engine))
    scheduler.add_job(look_for_pushes, args=[engine])
    scheduler.start()
    return scheduler


def submit_due_reports(engine: Engine, now: float) -> None:
    """After downtime, only the latest period is reported."""

    @cache
    def period_start(cron: str) -> float:
        return croniter(cron, datetime.fromtimestamp(now, UTC)).get_prev(float)

    for tracked in list_tracked(engine, state=State.ACTIVE):
        try:
            period = period_start(stored_config(tracked).report.cron)
        except ValueError:  # Stored by another version. The report's job stores it afresh.
            period = period_start(ReportIssue().cron)
        if period > tracked.reported_at:
            job = Job(f"report:{tracked.github_id}:{period:.0f}", Origin.known(tracked), Refresh("schedule"))
            submit(engine, [job])
            update_tracked(engine, tracked.github_id, reported_at=period)
