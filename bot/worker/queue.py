"""The durable queue, on DBOS: one job at a time for each repository, across all replicas."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime
from threading import Event

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, EnqueueOptions
from prometheus_client import Gauge
from sqlalchemy import Engine, create_engine
from sqlalchemy.exc import OperationalError

from bot.handlers.routing import REDELIVERY_WINDOW
from bot.handlers.tasks import Job, decode_job, submit
from bot.settings import Settings
from bot.store import inbox

QUEUE = "repositories"
WORKFLOW = "job"
VERSION = "1"  # Pinned, or an upgrade would strand unfinished jobs.
THREADS = 8
BATCH = 500
KEEP_FINISHED = REDELIVERY_WINDOW + 86_400  # A finished job is what recognises a repeated delivery.
FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]

WAITING = Gauge("emblem_jobs_waiting", "Jobs queued, running or waiting to be retried")

log = logging.getLogger(__name__)


class Queue:
    def __init__(
        self, settings: Settings, engine: Engine, worker_id: str, run: Callable[[Job], list[Job]]
    ) -> None:
        self._engine = engine
        self._worker_id = worker_id
        self._last_beats: dict[str, tuple[int, float]] = {}
        self._job_ended = Event()

        # It has no steps, because a job is safe to repeat from its start.
        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=20)
        def run_job(job: str) -> None:
            _submit_patiently(engine, run(decode_job(job)))
            self._job_ended.set()

        config: DBOSConfig = {
            "name": "emblem",
            "system_database_url": _queue_url(settings, engine),
            "application_version": VERSION,
            "executor_id": worker_id,
            "serializer": DBOSPortableJSONSerializer(),
            "use_listen_notify": False,
            "log_level": "WARNING",
        }
        DBOS(config=config)
        inbox.beat(engine, worker_id)  # Before taking any job, so that others can notice our death.
        DBOS.launch()
        DBOS.register_queue(
            QUEUE, partition_concurrency=1, worker_concurrency=THREADS, polling_interval_sec=0.25
        )

    def drain_inbox(self) -> None:
        waiting = inbox.oldest(self._engine, BATCH)
        for number, text in waiting.items():
            job = decode_job(text)
            options: EnqueueOptions = {
                "workflow_name": WORKFLOW,
                "queue_name": QUEUE,
                "app_version": VERSION,
                "workflow_id": f"{job.id}#{job.attempt}",
                "queue_partition_key": str(job.origin.github_id),
                "priority": number % (2**31 - 1) + 1,  # Older SQLite keeps no order within a second.
            }
            if job.due > time.time():
                options["delay_seconds"] = max(job.due - time.time(), 0)
            DBOS.enqueue_workflow_with_options(options, text)
        if waiting:
            inbox.remove(self._engine, list(waiting))
        if waiting or self._job_ended.is_set():
            self._job_ended.clear()
            DBOS.wake_queue(QUEUE)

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
        WAITING.set(len(DBOS.list_queued_workflows(load_input=False, load_output=False, limit=10_000)))

    def prune(self, keep_seconds: float = KEEP_FINISHED) -> None:
        before = datetime.fromtimestamp(time.time() - keep_seconds, UTC).isoformat()
        while old := DBOS.list_workflows(status=FINISHED, end_time=before, limit=BATCH, load_input=False):
            DBOS.delete_workflows([workflow.workflow_id for workflow in old])

    def close(self, grace_seconds: int) -> None:
        DBOS.destroy(workflow_completion_timeout_sec=grace_seconds)


def _submit_patiently(engine: Engine, jobs: list[Job]) -> None:
    """A job that failed because the database was away must not lose its retry for the same reason."""
    while True:
        try:
            return submit(engine, jobs)
        except OperationalError:
            log.warning("waiting for the database")
            time.sleep(2)


def _queue_url(settings: Settings, engine: Engine) -> str:
    if engine.dialect.name != "sqlite":
        return engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
    # A file of its own, so that the queue's many writes never keep a webhook waiting.
    url = engine.url.set(database=str(settings.home / "queue.sqlite"))
    with create_engine(url).connect() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    return f"sqlite:///{url.database}"
