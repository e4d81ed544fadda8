"""What people said about commits: an append-only log, and the labels of the issues that commits close."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from importlib import import_module
from typing import Any, Literal, NamedTuple

import msgspec
import sqlalchemy as sa

from bot.store.database import metadata

answers = sa.Table(
    "answers",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("repository_id", sa.Integer, sa.ForeignKey("repositories.id"), nullable=False, index=True),
    sa.Column("sha", sa.Text, nullable=False),
    sa.Column("verdict", sa.Text, nullable=False),
    sa.Column("by", sa.Text, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("is_random", sa.Boolean, nullable=False),
    sa.Column("trace", sa.Text, nullable=False),
    sa.Column("request_id", sa.Text),
    sa.Column("pull", sa.Integer),
    sa.Column("cause", sa.Text),
    sa.Column("cause_trace", sa.Text),
    sa.UniqueConstraint("repository_id", "request_id", "sha"),
    sqlite_autoincrement=True,
)

hints = sa.Table(
    "hints",
    metadata,
    sa.Column("repository_id", sa.Integer, sa.ForeignKey("repositories.id"), primary_key=True),
    sa.Column("sha", sa.Text, primary_key=True),
    sa.Column("label", sa.Text, primary_key=True),
)


class Verdict(StrEnum):
    FIX = "fix"
    NOT_FIX = "not-fix"
    SKIP = "skip"
    UNDO = "undo"


class Trace(msgspec.Struct, frozen=True):
    """What recognises a commit after it is rewritten, when the original may be gone from the clone.

    It is stored as JSON under these field names.
    """

    patch_ids: list[str]  # Its own, and its pull request's as a whole if the answer was about that.
    email: str
    authored: int
    subject: str
    position: int  # Where in the history it stood, or would have landed.
    path: str  # The file it changes most.
    lines: int  # Added and deleted.
    edits: list[int]  # Checksums of some of those lines.
    format: Literal[2] = 2


# Format 1 is an array of these.
_FORMAT_1_FIELDS = ("patch_ids", "email", "authored", "subject", "position", "path", "lines", "edits")


def _decode_trace(text: str) -> Trace:
    stored = msgspec.json.decode(text)
    named = dict(zip(_FORMAT_1_FIELDS, stored, strict=True)) if isinstance(stored, list) else stored
    return msgspec.convert(named, Trace)


class Answer(NamedTuple):
    sha: str
    verdict: Verdict
    by: str
    source: str
    at: float  # Seconds since the epoch.
    is_random: bool  # The question was drawn at random, so the answer can measure accuracy.
    trace: Trace


def append(
    engine: sa.Engine, repository_id: int, new: Sequence[Answer], request_id: str | None = None
) -> None:
    """All or nothing. A request that has already answered about a commit does not do so again."""
    shared = {"repository_id": repository_id, "request_id": request_id}
    rows = [a._asdict() | shared | {"trace": msgspec.json.encode(a.trace).decode()} for a in new]
    _insert_new(engine, answers, rows)


def read_log(engine: sa.Engine, repository_id: int) -> list[Answer]:
    """Oldest first."""
    query = sa.select(*answers.c[Answer._fields]).where(answers.c.repository_id == repository_id)
    with engine.connect() as connection:
        rows = connection.execute(query.order_by(answers.c.at, answers.c.id)).all()
    return [
        Answer(sha, Verdict(verdict), by, source, at, is_random, _decode_trace(trace))
        for sha, verdict, by, source, at, is_random, trace in rows
    ]


def add_hints(engine: sa.Engine, repository_id: int, sha: str, labels: Iterable[str]) -> None:
    _insert_new(engine, hints, [{"repository_id": repository_id, "sha": sha, "label": x} for x in labels])


def read_hints(engine: sa.Engine, repository_id: int) -> dict[str, list[str]]:
    query = sa.select(hints.c.sha, hints.c.label).where(hints.c.repository_id == repository_id)
    labels: dict[str, list[str]] = {}
    with engine.connect() as connection:
        for sha, label in connection.execute(query.order_by(*query.selected_columns)):
            labels.setdefault(sha, []).append(label)
    return labels


def log_stamp(engine: sa.Engine, repository_id: int) -> str:
    """Changes with every answer, and when another database takes this one's place."""
    logged = sa.select(sa.func.count(), sa.func.max(answers.c.id), sa.func.max(answers.c.at))
    with engine.connect() as connection:
        return repr(connection.execute(logged.where(answers.c.repository_id == repository_id)).one())


def forget(engine: sa.Engine, repository_id: int) -> None:
    with engine.begin() as connection:
        for table in (answers, hints):
            connection.execute(sa.delete(table).where(table.c.repository_id == repository_id))


def _insert_new(engine: sa.Engine, table: sa.Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        insert = import_module(f"sqlalchemy.dialects.{engine.dialect.name}").insert  # Each is slow to import.
        with engine.begin() as connection:
            connection.execute(insert(table).on_conflict_do_nothing(), rows)
