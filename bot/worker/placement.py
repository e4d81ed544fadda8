"""Which queue a job joins, where in it, and when. Checks go ahead of everything else."""

import time
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Engine

from bot.handlers import tasks
from bot.handlers.tasks import Job
from bot.store.tracked import State, find_tracked

MAIN, SCANS, URGENT_SCANS = "repositories", "scans", "urgent-scans"
# Jobs at once on each replica. Those in the main queue mostly wait for GitHub or git.
LIMITS = {MAIN: 16, SCANS: 3, URGENT_SCANS: 1}
CHECKS = (tasks.CheckRisk, tasks.PostUnscored, tasks.Rerun)
CHORE_GAP = 0.25  # Seconds. Chores come for all repositories at once, and would fill every thread.
PLACES = 2**30 - 1  # DBOS's priorities are 31 bits.


class Placement(NamedTuple):
    queue: str
    priority: int  # Lower goes first, among one repository's jobs.
    delay: float
    job: Job


class Placer:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._next_chore = 0.0

    def place(self, job: Job, number: int) -> Placement:
        """`number` is its order of arrival, which older SQLite's clock does not keep within a second."""
        now, is_check = time.time(), isinstance(job.task, CHECKS)
        tracked = find_tracked(self._engine, job.origin.github_id)
        is_fresh = job.attempt == job.moves == 0
        if tracked is None and is_fresh and isinstance(job.task, tasks.Install):
            job = replace(job, needs_scan=True)
        # In any other state, the order of events decides whether the App acts at all.
        may_reorder = tracked is not None and tracked.state == State.ACTIVE
        due = job.due
        if may_reorder and is_fresh and _is_chore(job):
            due = max(due, now, self._next_chore)
            self._next_chore = due + CHORE_GAP
        return Placement(
            queue=MAIN if not job.needs_scan else URGENT_SCANS if is_check else SCANS,
            priority=1 + number % PLACES + (0 if is_check and may_reorder else PLACES),
            delay=max(due - now, 0),
            job=job,
        )


def _is_chore(job: Job) -> bool:
    is_scheduled = job.task == tasks.Refresh("schedule")
    return is_scheduled or isinstance(job.task, tasks.Install | tasks.Update | tasks.CatchUp)
