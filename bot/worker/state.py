"""Where the queue is stored, and what its tables show. Reading them needs no running worker."""

import logging
import time
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import DatabaseError

from bot.settings import Settings
from bot.store import inbox
from bot.worker.placement import MAIN, SCANS, URGENT_SCANS

DAMAGED = "queue-damaged-"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class QueueState:
    waiting: int  # Stored, queued, running or waiting to be retried.
    ready: int  # Of those, the ones that wait for nothing but a worker.
    oldest_seconds: float  # For how long the oldest has been due, or running. Long scans are left out.
    set_aside: list[str]  # A line for each job or damaged file that is kept.
    damage: str | None  # Why the queue cannot be read.


def queue_state(settings: Settings, engine: sa.Engine, check_pages: bool = True) -> QueueState:
    stored, aside = inbox.count(engine), set_aside(settings, engine)
    is_sqlite, path = engine.dialect.name == "sqlite", queue_path(settings)
    if is_sqlite and not path.exists():
        return QueueState(stored, stored, 0, aside, None)
    if is_sqlite and check_pages and (damage := _damage(path)):
        return QueueState(stored, stored, 0, aside, damage)
    try:
        with _connect(settings, engine) as connection:
            waiting, ready, since = _count(connection, _jobs(engine))
    except DatabaseError as error:
        if not _is_damage(error):
            raise
        return QueueState(stored, stored, 0, aside, str(error.orig))
    oldest = max(time.time() - since / 1000, 0) if since else 0
    return QueueState(stored + waiting, stored + ready, oldest, aside, None)


def waiting_for_scan(settings: Settings, engine: sa.Engine, github_id: int, limit: int) -> list[str]:
    """DBOS's ids of these jobs. It cannot list one partition itself."""
    jobs = _jobs(engine)
    query = sa.select(jobs.c.workflow_uuid).where(
        jobs.c.queue_name.in_([SCANS, URGENT_SCANS]),
        jobs.c.queue_partition_key == str(github_id),
        jobs.c.status.in_(["DELAYED", "ENQUEUED"]),
    )
    with _connect(settings, engine) as connection:
        return list(connection.scalars(query.limit(limit)))


def set_aside(settings: Settings, engine: sa.Engine) -> list[str]:
    files = sorted(settings.home.glob(f"{DAMAGED}*.sqlite"))
    return [
        *(f"{path.name}: a damaged queue, which was replaced" for path in files),
        *(f"job {row.id} in the table kept_jobs: {row.reason}" for row in inbox.set_aside(engine)),
    ]


def queue_path(settings: Settings) -> Path:
    """On SQLite the queue has a file of its own, so that its many writes never keep a webhook waiting."""
    return settings.home / "queue.sqlite"


def queue_file(path: Path) -> sa.Engine:
    url = sa.URL.create("sqlite", database=str(path))
    return sa.create_engine(url, poolclass=sa.NullPool, connect_args={"timeout": 30})


def prepare_storage(settings: Settings, engine: sa.Engine) -> str:
    """Gives the queue's URL. A new file starts with the jobs of which the main database has copies."""
    if engine.dialect.name != "sqlite":
        return engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
    path = queue_path(settings)
    _set_aside_if_damaged(path)
    if not path.exists() or not path.stat().st_size:
        inbox.put(engine, inbox.copies(engine))
    with (file := queue_file(path)).connect() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    return file.url.render_as_string()


def _set_aside_if_damaged(path: Path) -> None:
    if path.exists() and (damage := _damage(path)):
        kept = f"{DAMAGED}{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}.sqlite"
        for suffix in ("-wal", "-shm", ""):  # The file itself last, or a new one could meet the old log.
            if (part := path.with_name(path.name + suffix)).exists():
                part.rename(path.with_name(kept + suffix))
        log.error("set aside a damaged queue", extra={"fields": {"file": kept, "error": damage}})


def _damage(path: Path) -> str | None:
    try:
        with queue_file(path).connect() as connection:
            verdict = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
    except DatabaseError as error:
        if not _is_damage(error):
            raise
        return str(error.orig)
    return None if verdict == "ok" else " ".join(verdict.split())


def _is_damage(error: DatabaseError) -> bool:
    """A full disk or a held lock is none."""
    return getattr(error.orig, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def _connect(settings: Settings, engine: sa.Engine) -> sa.Connection:
    return (queue_file(queue_path(settings)) if engine.dialect.name == "sqlite" else engine).connect()


def _jobs(engine: sa.Engine) -> sa.TableClause:
    names = [
        "workflow_uuid",
        "status",
        "queue_name",
        "queue_partition_key",
        "created_at",
        "delay_until_epoch_ms",
    ]
    schema = None if engine.dialect.name == "sqlite" else "dbos"
    return sa.table("workflow_status", *map(sa.column, names), schema=schema)


def _count(connection: sa.Connection, jobs: sa.TableClause) -> tuple[int, int, int | None]:
    """DBOS's own listings load every row, and cannot count."""
    if not sa.inspect(connection).has_table(jobs.name, jobs.schema):
        return 0, 0, None
    other = jobs.alias()
    busy = sa.select(other.c.queue_partition_key).where(
        other.c.status == "PENDING", other.c.queue_name == MAIN
    )
    is_due = sa.and_(jobs.c.queue_name == MAIN, jobs.c.status != "DELAYED")
    query = sa.select(
        sa.func.count(),
        sa.func.count().filter(is_due, jobs.c.queue_partition_key.not_in(busy)),
        sa.func.min(sa.func.coalesce(jobs.c.delay_until_epoch_ms, jobs.c.created_at)).filter(is_due),
    ).where(jobs.c.status.in_(["DELAYED", "ENQUEUED", "PENDING"]))
    waiting, ready, since = connection.execute(query).one()
    return waiting, ready, since
