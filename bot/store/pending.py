"""What people said on GitHub, as it arrived, until it has become entries in the log of answers.

A row is written before the delivery is acknowledged, and needs neither git nor GitHub. It outlives the
queue, a suspension and an uninstall.
"""

from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from bot.store.database import metadata
from bot.store.writing import insert_new, precious, write_at_once

pending = sa.Table(
    "pending",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("github_id", sa.BigInteger, nullable=False),
    sa.Column("job", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("received", sa.Double, nullable=False),
    sa.Column("due", sa.Double, nullable=False),
)


class Progress(StrEnum):
    RECEIVED = "received"
    ALLOWED = "allowed"  # Its author had write access.
    UNMATCHED = "unmatched"  # It names a commit that could not be found, so far.
    CLOSED = "closed"  # Logged or refused. Kept a while, to recognise a repeated delivery.


class Pending(NamedTuple):
    id: str  # Its job's.
    github_id: int
    job: str
    state: str
    received: float
    due: float  # When to try again, if it is still open.


IS_OPEN = pending.c.state.in_([Progress.RECEIVED, Progress.ALLOWED, Progress.UNMATCHED])


def put(engine: sa.Engine, row: Pending) -> None:
    with precious(engine) as connection:
        insert_new(connection, pending, [row._asdict()])


def find(engine: sa.Engine, job_id: str) -> Pending | None:
    return next(iter(_select(engine, pending.c.id == job_id)), None)


def still_open(engine: sa.Engine, github_id: int) -> list[Pending]:
    return _select(engine, IS_OPEN, pending.c.github_id == github_id)


def due_by(engine: sa.Engine, time_: float) -> list[Pending]:
    return _select(engine, IS_OPEN, pending.c.due <= time_)


def update(engine: sa.Engine, job_id: str, **values: object) -> None:
    write_at_once(engine, sa.update(pending).where(pending.c.id == job_id).values(values))


def make_all_due(engine: sa.Engine, time_: float) -> None:
    write_at_once(engine, sa.update(pending).where(IS_OPEN, pending.c.due > time_).values(due=time_))


def prune(engine: sa.Engine, before: float) -> None:
    closed = pending.c.state == Progress.CLOSED
    write_at_once(engine, sa.delete(pending).where(closed, pending.c.received < before))


def forget(engine: sa.Engine, github_id: int) -> None:
    """The rows stay for a while, empty, so that a retry of their jobs brings nothing back."""
    with precious(engine) as connection:
        own = pending.c.github_id == github_id
        connection.execute(sa.update(pending).where(own).values(state=Progress.CLOSED, job=""))


def _select(engine: sa.Engine, *conditions: sa.ColumnElement[bool]) -> list[Pending]:
    query = sa.select(pending).where(*conditions).order_by(pending.c.received)
    with engine.connect() as connection:
        return [Pending(*row) for row in connection.execute(query)]
