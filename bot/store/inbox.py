"""Jobs on their way to the queue, and the workers that take them there."""

from collections.abc import Sequence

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
    with engine.connect() as connection:
        return dict(connection.execute(sa.select(inbox).order_by(inbox.c.id).limit(limit)).all())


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
