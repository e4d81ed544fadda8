"""Which queue a job joins, where in it, and when. Checks go ahead of everything else."""

import time
from itertools import count, islice
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Engine

from bot.handlers import tasks
from bot.handlers.tasks import Job
from bot.store.tracked import State, find_tracked

MAIN, SCANS, URGENT_SCANS = "repositories", "scans", "urgent-scans"
# Jobs at once on each replica. Those in the main queue mostly wait for GitHub or git.
LIMITS = {MAIN: 16, SCANS: 3, URGENT_SCANS: 2}
CHECKS = (tasks.CheckRisk, tasks.PostUnscored, tasks.Rerun)
# Chores and retries come for all repositories at once, and would fill every thread. Each takes a slot of
# this many seconds. Delays are the only means, because DBOS picks among repositories at random.
SLOT = 0.25
BATCH = 25  # Queuing a job takes a write to disk, and a check that arrives meanwhile waits for the batch.
PLACES = 2**30 - 1  # DBOS's priorities are 31 bits.


class Placement(NamedTuple):
    queue: str
    priority: int  # Lower goes first, among one repository's jobs.
    delay: float
    job: Job


def next_batch(inbox: dict[int, Job]) -> list[int]:
    """The oldest jobs, and before them each check that need not pass a job of its own repository."""
    firsts = {job.origin.github_id: number for number, job in reversed(inbox.items())}
    checks = [number for number in firsts.values() if isinstance(inbox[number].task, CHECKS)]
    return list(dict.fromkeys([*checks, *islice(inbox, BATCH)]))


class Placer:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._taken: set[int] = set()

    def place(self, job: Job, number: int) -> Placement:
        """`number` is its order of arrival, which older SQLite's clock does not keep within a second."""
        now, is_check = time.time(), isinstance(job.task, CHECKS)
        tracked = find_tracked(self._engine, job.origin.github_id)
        if tracked is None and job.attempt == 0 and isinstance(job.task, tasks.Install):
            job = replace(job, needs_scan=True)
        # In any other state, the order of events decides whether the App acts at all.
        may_reorder = tracked is not None and tracked.state == State.ACTIVE
        due = max(job.due, now)
        if may_reorder and not (is_check or job.needs_scan) and (job.failures or _is_chore(job)):
            due = self._take_slot(due, now)
        return Placement(
            queue=MAIN if not job.needs_scan else URGENT_SCANS if is_check else SCANS,
            priority=1 + number % PLACES + (0 if is_check and may_reorder else PLACES),
            delay=due - now,
            job=job,
        )

    def _take_slot(self, due: float, now: float) -> float:
        self._taken = {slot for slot in self._taken if slot >= now // SLOT}
        slot = next(slot for slot in count(int(due // SLOT)) if slot not in self._taken)
        self._taken.add(slot)
        return max(due, slot * SLOT)


def _is_chore(job: Job) -> bool:
    is_scheduled = job.task == tasks.Refresh("schedule")
    return is_scheduled or isinstance(job.task, tasks.Install | tasks.Update | tasks.CatchUp)
