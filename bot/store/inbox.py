"""Jobs on their way to the queue, jobs kept beside it, and the workers that take them there."""

import time
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from bot.store.database import metadata
from bot.store.writing import write_at_once

inbox = sa.Table(
    "inbox",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("job", sa.Text, nullable=False),
    sqlite_autoincrement=True,
)

workers = sa.Table(
    "workers",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("beats", sa.BigInteger, nullable=False),  # A count, so that replicas' clocks need not agree.
)

kept_jobs = sa.Table(
    "kept_jobs",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("github_id", sa.BigInteger),
    sa.Column("job", sa.Text, nullable=False),
    sa.Column("reason", sa.Text),
    sa.Column("at", sa.Double, nullable=False),
)


def put(engine: sa.Engine, jobs: Sequence[str]) -> None:
    if jobs:
        with engine.begin() as connection:
            connection.execute(sa.insert(inbox), [{"job": job} for job in jobs])


def oldest(engine: sa.Engine, limit: int) -> dict[int, str]:
    # SQLite lets a row hold any bytes, and one that is not UTF-8 would fail the whole query.
    job = sa.cast(inbox.c.job, sa.LargeBinary) if engine.dialect.name == "sqlite" else inbox.c.job
    with engine.connect() as connection:
        rows = connection.execute(sa.select(inbox.c.id, job).order_by(inbox.c.id).limit(limit))
        return {
            n: job.decode(errors="backslashreplace") if isinstance(job, bytes) else job for n, job in rows
        }


def count(engine: sa.Engine) -> int:
    with engine.connect() as connection:
        return connection.execute(sa.select(sa.func.count()).select_from(inbox)).scalar_one()


def remove(engine: sa.Engine, ids: Sequence[int]) -> None:
    write_at_once(engine, sa.delete(inbox).where(inbox.c.id.in_(ids)))


def beat(engine: sa.Engine, worker_id: str) -> dict[str, int]:
    """Show that this worker lives, and get every worker's count."""
    own = workers.c.id == worker_id
    if not write_at_once(engine, sa.update(workers).where(own).values(beats=workers.c.beats + 1)):
        write_at_once(engine, sa.insert(workers).values(id=worker_id, beats=0))
    with engine.connect() as connection:
        return dict(connection.execute(sa.select(workers)).all())


def remove_worker(engine: sa.Engine, worker_id: str) -> None:
    write_at_once(engine, sa.delete(workers).where(workers.c.id == worker_id))


def keep(engine: sa.Engine, job_id: str, github_id: int | None, job: str, reason: str | None = None) -> None:
    """With a reason, the job is set aside. Without, this is a copy in case the queue is lost."""
    row = {"github_id": github_id, "job": job, "reason": reason, "at": time.time()}
    if not write_at_once(engine, sa.update(kept_jobs).where(kept_jobs.c.id == job_id).values(row)):
        write_at_once(engine, sa.insert(kept_jobs).values(id=job_id, **row))


def release(engine: sa.Engine, job_id: str) -> None:
    write_at_once(engine, sa.delete(kept_jobs).where(kept_jobs.c.id == job_id))


def copies(engine: sa.Engine) -> list[str]:
    query = sa.select(kept_jobs.c.job).where(kept_jobs.c.reason.is_(None)).order_by(kept_jobs.c.at)
    with engine.connect() as connection:
        return list(connection.scalars(query))


def set_aside(engine: sa.Engine) -> list[sa.Row[Any]]:
    query = sa.select(kept_jobs).where(kept_jobs.c.reason.is_not(None)).order_by(kept_jobs.c.at)
    with engine.connect() as connection:
        return list(connection.execute(query))
