"""What people said about commits: an append-only log, and the labels of the issues that commits close."""

import time
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from bot.store.database import DamagedDatabase, metadata
from bot.store.repositories import repositories
from bot.store.writing import insert_new, precious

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
    """What an entry says. The values are stored."""

    FIX = "fix"
    NOT_FIX = "not-fix"
    SKIP = "skip"
    UNDO = "undo"
    # About a fix's cause. The first two also say that it is a fix.
    CAUSE = "cause"
    NO_CAUSE = "no-cause"
    WRONG_CAUSE = "wrong-cause"
    SKIP_CAUSE = "skip-cause"
    UNDO_CAUSE = "undo-cause"
    # Someone has re-read the commit, which says nothing about being a fix.
    CHECKED = "checked"
    UNCHECKED = "unchecked"


class Trace(msgspec.Struct, frozen=True):
    """What recognises a commit after it is rewritten, when the original may be gone from the clone.

    It is stored as JSON under these field names, and holds only facts that git gives about the commit.
    """

    email: str
    authored: int
    subject: str
    path: str  # The file it changes most.
    lines: int  # Added and deleted.
    edits: list[int]  # A bottom-k sketch of those lines' checksums: see `git/identity.py`.
    format: int = 3


# Format 1 is an array of these, and format 2 an object. The scan's patch ids and positions are ignored.
_FORMAT_1_FIELDS = ("patch_ids", "email", "authored", "subject", "position", "path", "lines", "edits")


def decode_trace(text: str) -> Trace:
    stored = msgspec.json.decode(text)
    named = dict(zip(_FORMAT_1_FIELDS, stored, strict=True)) if isinstance(stored, list) else stored
    return msgspec.convert(named, Trace)


def encode_trace(trace: Trace | None) -> str | None:
    return msgspec.json.encode(trace).decode() if trace else None


class Answer(NamedTuple):
    sha: str
    verdict: Verdict
    by: str
    source: str
    at: float  # Seconds since the epoch.
    is_random: bool  # The question was drawn at random, so the answer can measure accuracy.
    trace: Trace
    pull: int | None = None  # The pull request, if it was said about one as a whole.
    cause: str | None = None  # The commit that a CAUSE or WRONG_CAUSE names.
    cause_trace: Trace | None = None


def append(
    engine: sa.Engine, repository_id: int, new: Sequence[Answer], request_id: str | None = None
) -> None:
    """All or nothing. A request that has already answered about a commit does not do so again."""
    shared = {"repository_id": repository_id, "request_id": request_id}
    with precious(engine) as connection:
        insert_new(connection, answers, [as_row(answer) | shared for answer in new])


def as_row(answer: Answer) -> dict[str, Any]:
    return answer._asdict() | {name: encode_trace(getattr(answer, name)) for name in ("trace", "cause_trace")}


def from_row(row: Sequence[Any]) -> Answer:
    """The row has `Answer`'s fields, in their order."""
    sha, verdict, by, source, at, is_random, trace, pull, cause, cause_trace = row
    try:
        traces = decode_trace(trace), decode_trace(cause_trace) if cause_trace else None
        return Answer(sha, Verdict(verdict), by, source, at, is_random, traces[0], pull, cause, traces[1])
    except (msgspec.MsgspecError, ValueError, TypeError) as error:
        raise DamagedDatabase(f"the answer about {str(sha)[:7]} cannot be read") from error


def read_log(engine: sa.Engine, repository_id: int, relatives: Sequence[int] = ()) -> list[Answer]:
    """Oldest first. `relatives` are other clones of the same history, whose answers count here too."""
    query = sa.select(*answers.c[Answer._fields]).where(_applying_to(repository_id, relatives))
    with engine.connect() as connection:
        return list(map(from_row, connection.execute(query.order_by(answers.c.at, answers.c.id))))


def log_stamp(engine: sa.Engine, repository_id: int, relatives: Sequence[int] = ()) -> str:
    """Changes with every answer, and when another database takes this one's place."""
    logged = sa.select(sa.func.count(), sa.func.max(answers.c.id), sa.func.max(answers.c.at))
    with engine.connect() as connection:
        return repr(connection.execute(logged.where(_applying_to(repository_id, relatives))).one())


def newest_answered(engine: sa.Engine, limit: int, key_prefix: str) -> dict[int, list[str]]:
    """For each such repository that has answers, the commits that its last `limit` entries are about."""
    owner = answers.c.repository_id
    rank = sa.func.row_number().over(partition_by=owner, order_by=answers.c.id.desc()).label("rank")
    wanted = sa.select(repositories.c.id).where(repositories.c.key.startswith(key_prefix))
    ranked = sa.select(owner, answers.c.sha, rank).where(owner.in_(wanted)).subquery()
    shas: dict[int, list[str]] = {}
    with engine.connect() as connection:
        for repository_id, sha, _ in connection.execute(sa.select(ranked).where(ranked.c.rank <= limit)):
            shas.setdefault(repository_id, []).append(sha)
    return shas


def add_hints(engine: sa.Engine, repository_id: int, sha: str, labels: Iterable[str]) -> None:
    if rows := [{"repository_id": repository_id, "sha": sha, "label": label} for label in labels]:
        with engine.begin() as connection:
            insert_new(connection, hints, rows)


def read_hints(engine: sa.Engine, repository_id: int) -> dict[str, list[str]]:
    query = sa.select(hints.c.sha, hints.c.label).where(hints.c.repository_id == repository_id)
    labels: dict[str, list[str]] = {}
    with engine.connect() as connection:
        for sha, label in connection.execute(query.order_by(*query.selected_columns)):
            labels.setdefault(sha, []).append(label)
    return labels


def forget(engine: sa.Engine, repository_id: int) -> None:
    """The answers that other clones hold stay theirs, and stop applying to this one."""
    own = repositories.c.id == repository_id
    with precious(engine) as connection:
        for table in (answers, hints):
            connection.execute(sa.delete(table).where(table.c.repository_id == repository_id))
        connection.execute(sa.update(repositories).where(own).values(forgotten_at=time.time()))


def _applying_to(repository_id: int, relatives: Sequence[int]) -> sa.ColumnElement[bool]:
    own = answers.c.repository_id == repository_id
    if not relatives:
        return own
    since = sa.select(sa.func.coalesce(repositories.c.forgotten_at, -1)).where(
        repositories.c.id == repository_id
    )
    return own | (answers.c.repository_id.in_(relatives) & (answers.c.at > since.scalar_subquery()))
