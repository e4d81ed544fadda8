import subprocess
import sys

from sqlalchemy import create_engine, inspect

from bot.store.database import open_database, upgrade
from bot.store.repositories import find_by_key, register


def schema(engine):
    tables = inspect(engine)
    return {
        name: (
            {c["name"]: (str(c["type"]), c["nullable"], c["default"]) for c in tables.get_columns(name)},
            tables.get_pk_constraint(name)["constrained_columns"],
            tables.get_unique_constraints(name),
            tables.get_foreign_keys(name),
            [(index["column_names"], index["unique"]) for index in tables.get_indexes(name)],
        )
        for name in tables.get_table_names()
    }


def test_a_new_database_equals_a_migrated_one(settings, tmp_path):
    # In a process of its own, where no other test has imported the tables already.
    script = "from bot.store.database import *; open_database(Settings.from_environment())"
    subprocess.run([sys.executable, "-c", script], check=True)
    migrated = create_engine(f"sqlite:///{tmp_path}/migrated.sqlite")
    with migrated.begin() as connection:
        upgrade(connection)

    assert schema(create_engine(settings.database_url)) == schema(migrated)


def test_an_older_database_is_migrated_with_its_rows(settings):
    settings.home.mkdir()
    old = create_engine(settings.database_url)
    with old.begin() as connection:
        upgrade(connection, "0001")
    repository = register(old, "url:somewhere", "somewhere")

    engine = open_database(settings)

    assert find_by_key(engine, "url:somewhere") == repository
    assert inspect(engine).has_table("answers")
