"""Opening a repository's history cache, and reading records back from it."""

import shutil
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import msgpack
from sqlalchemy import Table
from sqlalchemy.exc import DatabaseError, OperationalError

from bot.errors import EmblemError
from bot.files import exclusive, make_private_directory
from bot.history import cache as tables
from bot.history.cache import HistoryCache
from bot.history.history import Finding, History
from bot.history.order import Step
from bot.history.records import Commit
from bot.history.szz.clues import Clues

# Raise it whenever the scan would store something else for the same history. Every repository is then
# scanned afresh. tests/history/test_scan_version.py notices such a change.
SCAN_VERSION = 10

T = TypeVar("T")


def cache_path(directory: Path) -> Path:
    return directory / f"history-{SCAN_VERSION}.sqlite"


def with_cache(directory: Path, work: Callable[[HistoryCache], T]) -> T:
    """If the cache proves damaged, `work` runs again on an empty one."""
    try:
        with open_cache(directory) as cache:
            return work(cache)
    except OperationalError as error:  # A full disk, say: the file itself is sound.
        raise EmblemError(f"cannot write the history cache in {directory}: {error.orig}") from error
    except (DatabaseError, sqlite3.DatabaseError, msgspec.DecodeError, zlib.error):
        with open_cache(directory, discard=True) as cache:
            return work(cache)


@contextmanager
def open_cache(directory: Path, discard: bool = False) -> Iterator[HistoryCache]:
    path = cache_path(directory)
    make_private_directory(directory)
    with exclusive(directory / "history.lock"):
        for old in directory.glob("history-*"):
            if discard or not old.name.startswith(path.name):
                old.unlink()
        for abandoned in directory.glob("tmp*.git"):
            shutil.rmtree(abandoned)
        with HistoryCache(path) as cache:
            yield cache


def read_clues(cache: HistoryCache) -> list[Clues]:
    return _records(cache, tables.clues, Clues)


def _records(cache: HistoryCache, table: Table, kind: type[T]) -> list[T]:
    return list(map(msgpack.Decoder(kind).decode, cache.read(table)))


def read_history(cache: HistoryCache, facts: dict[str, str]) -> History:
    return History(
        steps=_records(cache, tables.steps, Step),
        commits=_records(cache, tables.commits, Commit),
        findings=_records(cache, tables.findings, Finding),
        lineage=facts.get("lineage", ""),
        stamp=facts.get("stamp", ""),
        is_shallow=bool(facts.get("shallow")),
    )
