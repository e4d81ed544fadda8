"""Everything that people said in one home, as JSON Lines: for a backup, or a move to another database.

The first line names the format, and the last counts the lines between, which shows a file that was cut short.
Each of the others is a repository, or something that belongs to a repository named earlier.
"""

import codecs
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
import sqlalchemy as sa
from msgspec import Meta, Struct

from bot.errors import EmblemError
from bot.store.answers import Verdict, answers, decode_trace, hints
from bot.store.pending import IS_OPEN, Progress, pending
from bot.store.repositories import repositories
from bot.store.writing import insert_new, precious

T = TypeVar("T")
FORMAT = 1
Sha = Annotated[str, Meta(pattern=r"^[0-9a-f]{40,64}\Z")]
Text = Annotated[str, Meta(pattern=r"^[^\x00]*\Z")]  # PostgreSQL stores no NUL.
Time = Annotated[float, Meta(ge=0, le=1e11)]


class _Line(Struct, frozen=True, tag_field="type", omit_defaults=True, forbid_unknown_fields=True):
    """Its fields are its table's columns, but for `repository`, which is a key."""


class _Start(_Line, frozen=True, tag="emblem-answers"):
    format: int


class _Repository(_Line, frozen=True, tag="repository"):
    key: Annotated[str, Meta(pattern=r"^(github:\d{1,18}|(clone|url):[^\x00]+)\Z")]
    name: Text
    root: Text | None = None
    forgotten_at: Time | None = None


class _Answer(_Line, frozen=True, tag="answer"):
    repository: str
    sha: Sha
    verdict: Verdict
    by: Text
    source: Text
    at: Time
    is_random: bool
    trace: Text
    request_id: Text | None = None
    pull: Annotated[int, Meta(gt=0, lt=2**31)] | None = None
    cause: Sha | None = None
    cause_trace: Text | None = None


class _Hint(_Line, frozen=True, tag="hint"):
    repository: str
    sha: Sha
    label: Text


class _Pending(_Line, frozen=True, tag="pending"):
    id: Text
    github_id: Annotated[int, Meta(ge=0, le=2**63 - 1)]
    job: Text
    state: Progress
    received: Time


class _End(_Line, frozen=True, tag="end"):
    lines: int


_DECODER = msgspec.json.Decoder(_Start | _Repository | _Answer | _Hint | _Pending | _End)
_IDENTITY = ("repository_id", "sha", "verdict", "by", "source", "at", "cause")


class Restored(NamedTuple):
    added: int
    known: int
    repositories: int


def export_home(engine: sa.Engine) -> Iterator[bytes]:
    # Pending answers are read first, so one that is logged meanwhile is exported twice rather than never.
    with engine.connect() as connection:
        waiting = _read(connection, _Pending, pending, IS_OPEN)
        said = [*_read(connection, _Answer, answers), *_read(connection, _Hint, hints)]
        used = {line.repository for line in said}
        owners = _read(connection, _Repository, repositories)
    named = [
        line for line in owners if line.key in used or line.forgotten_at or line.key.startswith("github:")
    ]
    lines = [*named, *said, *waiting]
    for line in (_Start(FORMAT), *lines, _End(len(lines))):
        yield msgspec.json.encode(line) + b"\n"


def import_home(engine: sa.Engine, source: Iterable[bytes]) -> Restored:
    """All of it or none. What the database already has is left as it is."""
    lines = _parse(source)
    with precious(engine) as connection:
        owners = [line for line in lines if isinstance(line, _Repository)]
        insert_new(connection, repositories, list(map(msgspec.structs.asdict, owners)))
        ids = dict(connection.execute(sa.select(repositories.c.key, repositories.c.id)).all())

        def rows(kind: type[_Line]) -> list[dict[str, Any]]:
            found = [msgspec.structs.asdict(line) for line in lines if isinstance(line, kind)]
            for row in found:
                row |= {"repository_id": ids[row.pop("repository")]} if "repository" in row else {"due": 0}
            return found

        def count() -> int:
            return sum(
                connection.scalar(sa.select(sa.func.count()).select_from(t)) or 0 for t in (answers, pending)
            )

        before, said, waiting = count(), rows(_Answer), rows(_Pending)
        logged = Counter(map(tuple, connection.execute(sa.select(*answers.c[_IDENTITY]))))
        new = _beyond(logged, said, lambda row: tuple(row[name] for name in _IDENTITY))
        for table, values in ((answers, new), (hints, rows(_Hint)), (pending, waiting)):
            insert_new(connection, table, values)
        added = count() - before
    return Restored(added, len(said) + len(waiting) - added, len(owners))


def _beyond(known: Counter[Any], items: Iterable[T], identity: Callable[[T], Hashable]) -> list[T]:
    """A multiset difference that keeps the order: a log may rightly hold the same entry twice."""
    new = []
    for item in items:
        known[identity(item)] -= 1
        if known[identity(item)] < 0:
            new.append(item)
    return new


def _read(
    connection: sa.Connection, kind: type[Any], table: sa.Table, *where: sa.ColumnElement[bool]
) -> list[Any]:
    columns = [table.c.get(name, repositories.c.key) for name in kind.__struct_fields__]
    source = table.join(repositories) if "repository" in kind.__struct_fields__ else table
    query = sa.select(*columns).select_from(source).where(*where).order_by(*table.primary_key)
    return [kind(*row) for row in connection.execute(query)]


def _parse(source: Iterable[bytes]) -> list[_Line]:
    """Several exports may follow one another in one file."""
    lines: list[_Line] = []
    keys, start, line = set(), None, None
    for number, text in enumerate(source, 1):
        if not (text := text.removeprefix(codecs.BOM_UTF8).strip()):
            continue
        try:
            line = _DECODER.decode(text)
            if isinstance(line, _Answer):
                for trace in filter(None, (line.trace or "{}", line.cause_trace)):
                    decode_trace(trace)
        except (msgspec.MsgspecError, ValueError, RecursionError) as error:
            raise _bad(number, str(error) if start is not None else None) from error
        if (start is None) != isinstance(line, _Start):
            raise _bad(number, None if start is None else "the export before it was cut short")
        if isinstance(line, _Start):
            if line.format > FORMAT:
                raise _bad(number, "a newer Emblem wrote it; upgrade Emblem to import it")
            start = len(lines)
        elif isinstance(line, _End):
            if (found := len(lines) - (start or 0)) != line.lines:
                raise _bad(number, f"the export had {line.lines:,} lines before its end, and has {found:,}")
            lines[start:] = _beyond(Counter(lines[:start]), lines[start:], lambda each: each)
            start = None
        elif isinstance(line, _Answer | _Hint) and line.repository not in keys:
            raise _bad(number, "no earlier line names its repository")
        else:
            keys.update([line.key] if isinstance(line, _Repository) else [])
            lines.append(line)
    if start is not None or line is None:
        raise EmblemError(f"the export {'was cut short' if line else 'is empty'}; nothing was imported")
    return lines


def _bad(number: int, problem: str | None) -> EmblemError:
    problem = (
        problem or "expected what `emblem labels export --all` writes, in UTF-8; a CSV file needs no --all"
    )
    return EmblemError(f"line {number}: {problem[:200]}; nothing was imported")
