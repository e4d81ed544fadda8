"""The repositories that the App is, or was, installed on."""

import time
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from bot.store.database import metadata
from bot.store.repositories import Repository, github_key, register, repositories
from bot.store.writing import write_at_once

tracked = sa.Table(
    "tracked",
    metadata,
    sa.Column("repository_id", sa.Integer, sa.ForeignKey("repositories.id"), primary_key=True),
    sa.Column("github_id", sa.BigInteger, nullable=False, unique=True),
    sa.Column("installation_id", sa.BigInteger, nullable=False),
    sa.Column("default_branch", sa.Text),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("config", sa.JSON, nullable=False),
    sa.Column("pushed_tip", sa.Text),
    sa.Column("reported_at", sa.Double, nullable=False),
    sa.Column("refreshed_at", sa.Double),
    sa.Column("succeeded_at", sa.Double),
    sa.Column("failed_at", sa.Double),
    sa.Column("error", sa.Text),
    sa.Column("summary", sa.JSON),
)


class State(StrEnum):
    ACTIVE = "active"
    ARCHIVED = "archived"
    SUSPENDED = "suspended"
    REMOVED = "removed"
    LOST = "lost"  # GitHub refused a token. Nobody said that the App was removed, so events are still heard.


@dataclass(frozen=True)
class Tracked:
    repository_id: int
    name: str
    github_id: int
    installation_id: int
    default_branch: str | None
    state: str
    config: dict[str, Any]  # As last read, for decisions that should not cost a fetch.
    pushed_tip: str | None  # The newest head of the default branch whose push was handled.
    reported_at: float  # The start of the last period that the schedule queued.
    refreshed_at: float | None  # When the last refresh of the report began.
    succeeded_at: float | None  # When a job last ended well.
    failed_at: float | None
    error: str | None  # Of the last job that failed.
    summary: dict[str, Any] | None  # An overview for the web pages, which the worker writes.

    @property
    def repository(self) -> Repository:
        return Repository(self.repository_id, github_key(self.github_id), self.name)


def track(engine: sa.Engine, github_id: int, name: str, **values: Any) -> Tracked:
    repository = register(engine, github_key(github_id), name)
    if find_tracked(engine, github_id):
        update_tracked(engine, github_id, **values)
    else:
        new = {
            "repository_id": repository.id,
            "github_id": github_id,
            "config": {},
            "reported_at": time.time(),
        }
        write_at_once(engine, sa.insert(tracked).values(new | values))
    return list_tracked(engine, github_id=github_id)[0]


def update_tracked(engine: sa.Engine, github_id: int, **values: Any) -> None:
    write_at_once(engine, sa.update(tracked).where(tracked.c.github_id == github_id).values(values))


def find_tracked(engine: sa.Engine, github_id: int) -> Tracked | None:
    return next(iter(list_tracked(engine, github_id=github_id)), None)


def list_tracked(engine: sa.Engine, **wanted: Any) -> list[Tracked]:
    joined = tracked.join(repositories)
    columns = [tracked.c.get(field.name, repositories.c.name) for field in fields(Tracked)]
    query = sa.select(*columns).select_from(joined).where(*(tracked.c[key] == wanted[key] for key in wanted))
    with engine.connect() as connection:
        return [Tracked(*row) for row in connection.execute(query)]
