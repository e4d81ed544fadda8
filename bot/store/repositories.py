"""Which repository is which. Answers hang on these rows, so a row outlives renames and moves."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import (
    Column,
    ColumnElement,
    Double,
    Engine,
    Integer,
    Table,
    Text,
    func,
    insert,
    select,
    update,
)
from sqlalchemy.exc import IntegrityError

from bot.store.database import metadata

GITHUB, CLONE, URL = "github:", "clone:", "url:"

repositories = Table(
    "repositories",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("root", Text),  # A local clone's first commit, by which it is recognised after a move.
    Column("inode", Text),
    Column("forgotten_at", Double),
    sqlite_autoincrement=True,
)


@dataclass(frozen=True)
class Repository:
    id: int
    key: str
    name: str


def github_key(github_id: int) -> str:
    return f"{GITHUB}{github_id}"


def clone_key(git_dir: Path) -> str:
    return f"{CLONE}{git_dir.as_uri()}"


def register(engine: Engine, key: str, name: str, root: str | None = None) -> Repository:
    """The repository with this key, created or renamed as needed."""
    known = find_by_key(engine, key)
    if known is None:
        with suppress(IntegrityError), engine.begin() as connection:  # Another process may win the race.
            connection.execute(insert(repositories).values(key=key, name=name, root=root))
        known = find_by_key(engine, key)
        assert known is not None
    if known.name != name:
        with engine.begin() as connection:
            connection.execute(update(repositories).where(repositories.c.id == known.id).values(name=name))
    return Repository(known.id, key, name)


def change_key(engine: Engine, repository: Repository, key: str) -> None:
    with engine.begin() as connection:
        connection.execute(update(repositories).where(repositories.c.id == repository.id).values(key=key))


def find_by_key(engine: Engine, key: str) -> Repository | None:
    return next(iter(_find(engine, repositories.c.key == key)), None)


def find_by_name(engine: Engine, name: str) -> Repository | None:
    """The App's repository called `owner/name`; the newest, if the name has been reused."""
    named = func.lower(repositories.c.name) == name.lower()
    return next(iter(_find(engine, named & repositories.c.key.startswith(GITHUB))), None)


def find_by_root(engine: Engine, root: str) -> list[Repository]:
    return _find(engine, repositories.c.root == root)


def _find(engine: Engine, condition: ColumnElement[bool]) -> list[Repository]:
    columns = repositories.c
    query = select(columns.id, columns.key, columns.name).where(condition).order_by(columns.id.desc())
    with engine.connect() as connection:
        return [Repository(*row) for row in connection.execute(query)]
