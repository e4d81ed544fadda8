"""One repository's scanned history, in a SQLite file of its own.

All of it can be rebuilt from git, so it has no migrations: a stale or damaged file is replaced. Being apart
from the main database, a long scan never holds up a webhook.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from sqlalchemy import (
    URL,
    Boolean,
    Column,
    Integer,
    LargeBinary,
    MetaData,
    NullPool,
    Table,
    Text,
    create_engine,
    delete,
    insert,
    select,
)

SETTINGS = (
    "page_size = 16384",
    "journal_mode = WAL",
    "synchronous = NORMAL",
    "wal_autocheckpoint = 4000",  # Pages. Each checkpoint makes a scan wait for the disk.
    "cache_size = -32000",
)

schema = MetaData()
facts = Table("facts", schema, Column("name", Text, primary_key=True), Column("value", Text))


def _numbered(name: str) -> Table:
    return Table(name, schema, Column("number", Integer, primary_key=True), Column("record", LargeBinary))


steps = _numbered("steps")
commits = _numbered("commits")
clues = _numbered("clues")
findings = _numbered("findings")
versions = Table(
    "versions",
    schema,
    Column("path", Text, index=True),
    Column("number", Integer, primary_key=True),
    Column("blob", LargeBinary),
    Column("file_id", Integer),
    Column("is_generated", Boolean),
    Column("depth", Integer),
    Column("base", Integer),
    Column("splices", LargeBinary),
)
VersionRow = tuple[str, int, bytes, int, bool, int, int | None, bytes]
removals = Table(
    "removals",
    schema,
    Column("path", Text, index=True),
    Column("number", Integer, primary_key=True),
    Column("signature", LargeBinary),
    Column("hashes", LargeBinary),
    Column("lines", LargeBinary),
)
RemovalRow = tuple[str, int, bytes, bytes, bytes]


class HistoryCache:
    """Changes last only once `save` is called. The caller keeps other processes out."""

    def __init__(self, path: Path) -> None:
        self.version = path.stem
        self._connection = create_engine(
            URL.create("sqlite", database=str(path)), poolclass=NullPool
        ).connect()
        self._driver: Any = self._connection.connection.driver_connection

    def __enter__(self) -> Self:
        try:
            for setting in SETTINGS:
                self._connection.exec_driver_sql(f"PRAGMA {setting}")
            schema.create_all(self._connection)
        except BaseException:
            self._connection.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def save(self) -> None:
        self._connection.commit()

    def facts(self) -> dict[str, str]:
        return {name: value for name, value in self._connection.execute(select(facts))}  # noqa: C416

    def set_facts(self, **values: str) -> None:
        rows = [{"name": name, "value": value} for name, value in values.items()]
        self._connection.execute(insert(facts).prefix_with("OR REPLACE"), rows)

    def read(self, table: Table) -> Sequence[bytes]:
        return self._connection.scalars(select(table.c.record).order_by(table.c.number)).all()

    def append(self, table: Table, rows: Iterable[tuple[Any, ...]]) -> None:
        if batch := list(rows):
            self._connection.exec_driver_sql(str(insert(table).compile(self._connection)), batch)

    def truncate(self, table: Table, keep: int) -> None:
        self._connection.execute(delete(table).where(table.c.number >= keep))

    # These run for every file of a scan, where SQLAlchemy would cost ten times what SQLite does.
    def versions_of(self, path: str) -> Sequence[Any]:
        query = (
            "SELECT number, blob, file_id, is_generated, depth FROM versions WHERE path = ? ORDER BY number"
        )
        return self._driver.execute(query, (path,)).fetchall()

    def version_content(self, number: int) -> Any:
        return self._driver.execute(
            "SELECT base, splices FROM versions WHERE number = ?", (number,)
        ).fetchone()

    def removals_from(self, path: str, most: int) -> Sequence[Any]:
        query = "SELECT number, signature FROM removals WHERE path = ? ORDER BY number DESC LIMIT ?"
        return self._driver.execute(query, (path, most)).fetchall()

    def removal(self, number: int) -> Any:
        return self._driver.execute(
            "SELECT hashes, lines FROM removals WHERE number = ?", (number,)
        ).fetchone()
