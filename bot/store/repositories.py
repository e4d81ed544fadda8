"""Which repository is which. Answers hang on these rows, so a row outlives renames and moves."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit

import sqlalchemy as sa

from bot.store.database import metadata
from bot.store.writing import insert_new, write_at_once

GITHUB, CLONE, URL = "github:", "clone:", "url:"

repositories = sa.Table(
    "repositories",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("name", sa.Text, nullable=False),
    # The rest are about local clones: see `project/clones.py`.
    sa.Column("root", sa.Text),  # Its history's first commit; several, with spaces, if that was rewritten.
    sa.Column("inode", sa.Text),  # Of its git directory, which a move keeps.
    sa.Column("forgotten_at", sa.Double),  # Other clones' answers from before this do not apply to it.
    sqlite_autoincrement=True,
)


@dataclass(frozen=True)
class Repository:
    id: int
    key: str
    name: str
    relatives: tuple[int, ...] = ()  # Other local clones of its history that hold answers.

    @property
    def github_id(self) -> int | None:
        return int(self.key.removeprefix(GITHUB)) if self.key.startswith(GITHUB) else None


class KnownClone(NamedTuple):
    id: int
    key: str
    name: str
    place: Path  # Its git directory, when last seen.
    roots: list[str]
    inode: str | None


def github_key(github_id: int) -> str:
    return f"{GITHUB}{github_id}"


def clone_key(git_dir: Path, tag: str = "") -> str:
    """The tag tells apart the histories that have been at one path."""
    return f"{CLONE}{git_dir.as_uri()}{'#' * bool(tag)}{tag}"


def register(engine: sa.Engine, key: str, name: str) -> Repository:
    """The repository with this key, created or renamed as needed."""
    known = find_by_key(engine, key)
    if known is None:
        with engine.begin() as connection:  # Another process may win the race.
            insert_new(connection, repositories, [{"key": key, "name": name}])
        known = find_by_key(engine, key)
        assert known is not None
    if known.name != name:
        update_repository(engine, known.id, name=name)
    return Repository(known.id, key, name)


def update_repository(engine: sa.Engine, repository_id: int, **values: Any) -> None:
    write_at_once(engine, sa.update(repositories).where(repositories.c.id == repository_id).values(values))


def add_roots(engine: sa.Engine, repository_id: int, roots: Iterable[str]) -> None:
    with engine.connect() as connection:
        stored = connection.scalar(sa.select(repositories.c.root).where(repositories.c.id == repository_id))
    known = (stored or "").split()
    if new := [root for root in roots if root not in known]:
        update_repository(engine, repository_id, root=" ".join(known + new))


def known_clones(engine: sa.Engine) -> list[KnownClone]:
    """Newest first."""
    query = sa.select(*repositories.c["id", "key", "name", "root", "inode"])
    with engine.connect() as connection:
        rows = connection.execute(query.where(repositories.c.key.startswith(CLONE))).all()
    return [
        KnownClone(number, key, name, clone_place(key), (root or "").split(), inode)
        for number, key, name, root, inode in sorted(rows, reverse=True)
    ]


def find_by_key(engine: sa.Engine, key: str) -> Repository | None:
    return _newest(engine, repositories.c.key == key)


def find_by_name(engine: sa.Engine, name: str) -> Repository | None:
    """The App's repository called `owner/name`; the newest, if the name has been reused."""
    named = sa.func.lower(repositories.c.name) == name.lower()
    return _newest(engine, named & repositories.c.key.startswith(GITHUB))


def knows_github(engine: sa.Engine) -> bool:
    return _newest(engine, repositories.c.key.startswith(GITHUB)) is not None


def clone_place(key: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(urlsplit(key.removeprefix(CLONE)).path)))


def _newest(engine: sa.Engine, condition: sa.ColumnElement[bool]) -> Repository | None:
    query = sa.select(*repositories.c["id", "key", "name"]).where(condition)
    with engine.connect() as connection:
        row = connection.execute(query.order_by(repositories.c.id.desc())).first()
    return Repository(*row) if row else None
