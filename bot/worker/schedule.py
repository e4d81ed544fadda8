"""What happens by the clock. Every replica keeps the schedule; a job's id lets only one of them run it."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache

from apscheduler.schedulers.background import BackgroundScheduler
from croniter import croniter
from sqlalchemy import Engine

from bot.handlers.common.lifecycle import sweep
from bot.handlers.context import Runtime, stored_config
from bot.handlers.tasks import Job, Origin, Refresh, submit
from bot.store.tracked import State, list_tracked, update_tracked
from bot.worker.catch_up import CatchingUp


def start_schedule(
    runtime: Runtime, heartbeat: Callable[[], None], beat_seconds: float, prune: Callable[[], None]
) -> BackgroundScheduler:
    scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"coalesce": True, "misfire_grace_time": None})
    for chore, seconds in (
        (heartbeat, beat_seconds),
        (lambda: submit_due_reports(runtime.engine, time.time()), 10),
        (CatchingUp(runtime).run, 20),
        (lambda: sweep(runtime), 600),
        (prune, 3600),
    ):
        scheduler.add_job(chore, "interval", seconds=seconds, next_run_time=datetime.now(UTC))
    scheduler.start()
    return scheduler


def submit_due_reports(engine: Engine, now: float) -> None:
    """After downtime, only the latest period is reported."""

    @cache
    def period_start(cron: str) -> float:
        return croniter(cron, datetime.fromtimestamp(now, UTC)).get_prev(float)

    for tracked in list_tracked(engine, state=State.ACTIVE):
        period = period_start(stored_config(tracked).report.cron)
        if period > tracked.reported_at:
            job = Job(f"report:{tracked.github_id}:{period:.0f}", Origin.known(tracked), Refresh("schedule"))
            submit(engine, [job])
            update_tracked(engine, tracked.github_id, reported_at=period)
