"""The installation's database: answers and the App's state. Everything derived lives elsewhere."""

import weakref
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, MetaData, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from bot.errors import EmblemError
from bot.files import exclusive, make_private, make_private_directory
from bot.settings import Settings

metadata = MetaData()

MIGRATIONS = Path(__file__).with_name("migrations")
TABLE_MODULES = ("repositories", "answers", "pending", "tracked", "inbox", "posts")
POSTGRES_MIGRATION_LOCK = 0x656D626C
# What may hold commit messages, answers or secrets. The home itself may be shared, so its mode is left alone.
PRIVATE_IN_HOME = ("emblem.sqlite*", "queue.sqlite*", "credentials.json", "models.key", "worker.*")


class DamagedDatabase(EmblemError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"the database is damaged ({cause}); restore it from a backup")


def open_database(settings: Settings) -> Engine:
    """Connect, and bring the schema up to date."""
    _prepare_home(settings.home)
    engine = _connect(settings.database_url)
    try:
        with exclusive(settings.home / "database.lock"), engine.begin() as connection:
            _migrate(connection)
    except DBAPIError as error:
        raise EmblemError(f"cannot open the database {engine.url.database}: {_cause(error)}") from error
    return engine


def describe_failure(error: DBAPIError) -> str:
    """One line, without the statement and its values."""
    if str(getattr(error.orig, "sqlite_errorname", "")).startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return str(DamagedDatabase(_cause(error)))
    return f"cannot use the database: {_cause(error)}"


def damage(engine: Engine) -> str | None:
    """What SQLite's own check of every page finds. PostgreSQL checks pages as it reads them."""
    if engine.dialect.name != "sqlite":
        return None
    try:
        with engine.connect() as connection:
            found = str(connection.exec_driver_sql("PRAGMA quick_check(1)").scalar())
    except DBAPIError as error:
        return describe_failure(error)
    return None if found == "ok" else str(DamagedDatabase(found.splitlines()[-1]))


def _cause(error: DBAPIError) -> str:
    return str(error.orig).strip().partition("\n")[0]


def _prepare_home(home: Path) -> None:
    make_private_directory(home)
    make_private_directory(home / "repositories")
    for pattern in ("repositories", *PRIVATE_IN_HOME):
        for path in home.glob(pattern):
            make_private(path)


def _connect(address: str) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError) as error:
        raise EmblemError("EMBLEM_DATABASE_URL is not a database URL") from error
    if url.get_backend_name() in ("postgresql", "postgres"):
        return create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True)
    if url.get_backend_name() != "sqlite":
        raise EmblemError("EMBLEM_DATABASE_URL must start with sqlite:// or postgresql://")
    engine = create_engine(url, connect_args={"timeout": 60}, max_overflow=-1)
    event.listen(engine, "connect", _configure_sqlite)
    # Closing the last connection moves the write-ahead log into the database file. This also runs at exit.
    weakref.finalize(engine, engine.pool.dispose)
    if url.database and url.database != ":memory:" and not Path(url.database).exists():
        with suppress(OSError):  # SQLite names the cause. Its -wal and -shm files get this mode too.
            Path(url.database).touch(0o600, exist_ok=False)
    return engine


def _configure_sqlite(connection: Any, _record: Any) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")


def _migrate(connection: Connection) -> None:
    is_postgres = connection.dialect.name == "postgresql"
    if is_postgres:
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": POSTGRES_MIGRATION_LOCK})
    known = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
    current = None
    if inspect(connection).has_table("alembic_version"):
        current = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if current == known[-1]:
        return
    if current is not None and current not in known:
        raise EmblemError("the database was written by a newer Emblem; upgrade Emblem to open it")

    if not is_postgres:
        # Python's sqlite3 opens no transaction for DDL, so a crash would leave half a schema.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    if current is None:
        _create(connection, known[-1])
    else:
        upgrade(connection)


def _create(connection: Connection, revision: str) -> None:
    """A new database starts at the newest schema, which spares a first command the import of Alembic."""
    for module in TABLE_MODULES:
        import_module(f"bot.store.{module}")
    metadata.create_all(connection)
    connection.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)"))
    connection.execute(text("INSERT INTO alembic_version VALUES (:revision)"), {"revision": revision})


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
