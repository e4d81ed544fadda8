"""The durable queue, on DBOS: one job at a time for each repository, across all replicas."""

import hashlib
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from threading import Event

import msgspec
from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowStatus
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from bot.errors import EmblemError
from bot.handlers.routing import REDELIVERY_WINDOW
from bot.handlers.tasks import CheckRisk, Job, PostUnscored, decode_job, encode_job, submit
from bot.settings import Settings
from bot.store import inbox
from bot.worker.placement import LIMITS, Placement, Placer, next_batch
from bot.worker.retries import after_failure, moved
from bot.worker.state import prepare_storage, waiting_for_scan

WORKFLOW = "job"
VERSION = "1"  # Pinned, or an upgrade would strand unfinished jobs.
BATCH = 500
INBOX_ROWS = 10_000
LONGEST_DELAY = 86_400
KEEP_FINISHED = REDELIVERY_WINDOW + 86_400  # A finished job is what recognises a repeated delivery.
UNDECODABLE = (msgspec.DecodeError, ValueError, TypeError, RecursionError)

log = logging.getLogger(__name__)


class Queue:
    def __init__(
        self, settings: Settings, engine: Engine, worker_id: str, run: Callable[[Job], list[Job]]
    ) -> None:
        self._settings, self._engine, self._worker_id = settings, engine, worker_id
        self._placer = Placer(engine)
        self._last_beats: dict[str, tuple[int, float]] = {}
        self._running: set[str | None] = set()
        self._unattended: set[str] = set()
        self._just_scanned: set[int] = set()
        self._job_ended = Event()
        self.has_moved = Event()  # Set whenever a job begins or ends.

        # It has no steps, because a job is safe to repeat from its start.
        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=20)
        def run_job(job: str) -> None:
            self._running.add(DBOS.workflow_id)
            self.has_moved.set()
            try:
                self._finish(job, run)
            finally:
                self._running.discard(DBOS.workflow_id)
                self.has_moved.set()
                self._job_ended.set()

        config: DBOSConfig = {
            "name": "emblem",
            "system_database_url": prepare_storage(settings, engine),
            "application_version": VERSION,
            "executor_id": worker_id,
            "serializer": DBOSPortableJSONSerializer(),
            "use_listen_notify": False,
            "log_level": "WARNING",
        }
        DBOS(config=config)
        inbox.beat(engine, worker_id)  # Before taking any job, so that others can notice our death.
        DBOS.launch()
        for name, limit in LIMITS.items():
            DBOS.register_queue(
                name, partition_concurrency=1, worker_concurrency=limit, polling_interval_sec=0.25
            )
        self._put_back()

    def drain_inbox(self) -> None:
        while self._just_scanned:
            self._end_waits(self._just_scanned.pop())
        waiting = inbox.oldest(self._engine, INBOX_ROWS)
        jobs = {number: job for number, text in waiting.items() if (job := self._decode(text))}
        batch = next_batch(jobs)
        for number in batch:
            self._enqueue(self._placer.place(jobs[number], number))
        if waiting:
            inbox.remove(self._engine, [*batch, *(waiting.keys() - jobs.keys())])
        if waiting or self._job_ended.is_set():
            self._job_ended.clear()
            for name in LIMITS:
                DBOS.wake_queue(name)

    def watch_workers(self, takeover_seconds: float) -> None:
        """Beat, and take over the jobs of any worker that has stopped beating."""
        now = time.monotonic()
        for worker_id, beats in inbox.beat(self._engine, self._worker_id).items():
            last, since = self._last_beats.get(worker_id, (None, now))
            if beats != last:
                self._last_beats[worker_id] = beats, now
            elif now - since > takeover_seconds and worker_id != self._worker_id:
                taken = DBOS.recover_workflows([worker_id])
                inbox.remove_worker(self._engine, worker_id)
                del self._last_beats[worker_id]
                log.warning("took over from a silent worker", extra={"fields": {"jobs": len(taken)}})

    def rescue(self) -> None:
        """Takes up the jobs that DBOS has let go of."""
        # When it cannot record a job's end, on a full disk say, the job holds its repository for ever.
        ours = DBOS.list_queued_workflows(status="PENDING", executor_id=self._worker_id, load_input=False)
        unattended = [each for each in ours if each.workflow_id not in self._running]
        for each in unattended:
            if each.workflow_id in self._unattended:  # Twice running, so not just about to begin or end.
                place = {"queue_name": each.queue_name, "queue_partition_key": each.queue_partition_key}
                DBOS.resume_workflow(each.workflow_id, **place)
        self._unattended = {each.workflow_id for each in unattended} - self._unattended

        error = EmblemError("the queue could not finish it")
        for each in DBOS.list_workflows(
            status=["ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"], limit=BATCH, load_output=False
        ):
            self._take_out(each, lambda job: after_failure(job, error))
            log.error("the queue could not finish a job", extra={"fields": {"job": each.workflow_id}})

    def prune(self, keep_seconds: float = KEEP_FINISHED) -> None:
        before = datetime.fromtimestamp(time.time() - keep_seconds, UTC).isoformat()
        finished = ["SUCCESS", "CANCELLED"]
        while old := DBOS.list_workflows(status=finished, end_time=before, limit=BATCH, load_input=False):
            DBOS.delete_workflows([workflow.workflow_id for workflow in old])

    def close(self, grace_seconds: int) -> None:
        DBOS.destroy(workflow_completion_timeout_sec=grace_seconds)

    def _enqueue(self, placement: Placement) -> None:
        job, text = placement.job, encode_job(placement.job)
        workflow_id = f"{job.id}#{job.attempt}"
        if _needs_copy(job) and not DBOS.get_workflow_status(workflow_id):
            inbox.keep(self._engine, job.id, job.origin.github_id, text)
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "queue_name": placement.queue,
            "app_version": VERSION,
            "workflow_id": workflow_id,
            "queue_partition_key": str(job.origin.github_id),
            "priority": placement.priority,
        }
        if placement.delay:
            options["delay_seconds"] = min(placement.delay, LONGEST_DELAY)
        DBOS.enqueue_workflow_with_options(options, text)

    def _end_waits(self, github_id: int) -> None:
        """Or the repository's other jobs would each wait for a place, only to find the scan done."""
        if ids := waiting_for_scan(self._settings, self._engine, github_id, BATCH):
            for each in DBOS.list_workflows(workflow_ids=ids, load_output=False):
                self._take_out(each, lambda job: [moved(job, needs_scan=False)])

    def _take_out(self, workflow: WorkflowStatus, instead: Callable[[Job], list[Job]]) -> None:
        arguments = workflow.input["args"] if workflow.input else ()
        self._finish(str(arguments[0] if arguments else workflow), instead)
        DBOS.delete_workflow(workflow.workflow_id)

    def _finish(self, text: str, run: Callable[[Job], list[Job]]) -> None:
        if not (job := self._decode(text)):
            return
        following = run(job)
        if job.needs_scan and any(other.id == job.id and not other.needs_scan for other in following):
            self._just_scanned.add(job.origin.github_id)
        while True:  # A job that failed because the database was away must not lose its retry that way.
            try:
                submit(self._engine, following)
                if _needs_copy(job) and all(other.id != job.id for other in following):
                    inbox.release(self._engine, job.id)
                return
            except SQLAlchemyError:
                log.warning("waiting for the database")
                time.sleep(2)

    def _decode(self, text: str) -> Job | None:
        try:
            return decode_job(text)
        except UNDECODABLE as error:
            name = hashlib.sha256(ascii(text).encode()).hexdigest()[:12]
            inbox.keep(self._engine, name, None, text, f"cannot be decoded: {ascii(str(error))[1:-1]:.200}")
            log.error("set aside a job", extra={"fields": {"job": name, "error": str(error)}})
            return None

    def _put_back(self) -> None:
        """This version may read what another could not."""
        for row in inbox.set_aside(self._engine):
            with suppress(*UNDECODABLE):
                job = decode_job(row.job)
                submit(self._engine, [msgspec.structs.replace(job, attempt=job.attempt + 1)])
                inbox.release(self._engine, row.id)


def _needs_copy(job: Job) -> bool:
    """Catching up makes good the loss of any other job."""
    return job.task.carries_answer or isinstance(job.task, CheckRisk | PostUnscored)
