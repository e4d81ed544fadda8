"""The ways to write: at once, durably, and without duplicates."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from sqlalchemy import Connection, Engine, Executable, Table
from sqlalchemy.exc import OperationalError


def write_at_once(engine: Engine, statement: Executable) -> int:
    """Gives the rows changed. With no transaction, SQLite's lock is never held while waiting for the GIL."""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        return connection.execute(statement).rowcount


@contextmanager
def precious(engine: Engine) -> Iterator[Connection]:
    """A transaction that SQLite then moves from its write-ahead log into the file that people back up."""
    with engine.begin() as connection:
        yield connection
    if engine.dialect.name == "sqlite":
        with suppress(OperationalError), engine.connect() as connection:  # It is committed either way.
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all()


def insert_new(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Leaves out each row that would break a unique constraint."""
    if rows:
        insert = import_module(
            f"sqlalchemy.dialects.{connection.dialect.name}"
        ).insert  # Each is slow to import.
        connection.execute(insert(table).on_conflict_do_nothing(), rows)
