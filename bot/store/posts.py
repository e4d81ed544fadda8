"""What the App has written on GitHub, or was about to, and the questions in it."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import sqlalchemy as sa

from bot.store.database import metadata
from bot.store.writing import write_at_once

posts = sa.Table(
    "posts",
    metadata,
    sa.Column("repository_id", sa.Integer, sa.ForeignKey("repositories.id"), primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("sha", sa.Text, nullable=False, index=True),
    sa.Column("github_id", sa.BigInteger),
    sa.Column("details", sa.JSON, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
)

asked = sa.Table(
    "asked",
    metadata,
    sa.Column("repository_id", sa.Integer, sa.ForeignKey("repositories.id"), primary_key=True),
    sa.Column("post_key", sa.Text, primary_key=True),
    sa.Column("ordinal", sa.Integer, primary_key=True),
    sa.Column("sha", sa.Text, nullable=False, index=True),
    sa.Column("question", sa.JSON, nullable=False),
)


@dataclass(frozen=True)
class Post:
    key: str
    sha: str
    github_id: int | None  # None from just before it is sent until GitHub confirms it.
    details: dict[str, Any]
    created_at: float


class Asked(msgspec.Struct, frozen=True):
    """A question as it was shown, so that it reads the same after the model has moved on."""

    sha: str
    subject: str
    body: str
    paths: list[str]
    file_count: int
    why: str
    is_random: bool
    pull: int = 0  # The pull request, if the question is about one as a whole.
    base: str = ""
    is_known_fix: bool = False  # Declared or answered, so the check only shows what follows from that.
    facts: str = ""  # Its date and size.


@dataclass(frozen=True)
class Posts:
    """One repository's posts."""

    engine: sa.Engine
    repository_id: int

    def get(self, key: str) -> Post | None:
        return next(iter(self._select(posts.c.key == key)), None)

    def on_commit(self, sha: str) -> list[Post]:
        return self._select(posts.c.sha == sha)

    def since(self, key_prefix: str, time_: float) -> list[Post]:
        return self._select(posts.c.key.startswith(key_prefix), posts.c.created_at >= time_)

    def begin(self, key: str, sha: str, details: dict[str, Any]) -> None:
        row = {"key": key, "sha": sha, "details": details, "created_at": time.time()}
        write_at_once(self.engine, sa.insert(posts).values(repository_id=self.repository_id, **row))

    def update(self, key: str, **values: Any) -> None:
        write_at_once(
            self.engine, sa.update(posts).where(self._ours(posts), posts.c.key == key).values(values)
        )

    def delete(self, key: str) -> None:
        self._write(sa.delete(posts).where(self._ours(posts), posts.c.key == key))

    def clear(self) -> None:
        self._write(*(sa.delete(table).where(self._ours(table)) for table in (posts, asked)))

    def prune(self, before: float, keep: str) -> None:
        old = self._ours(posts), posts.c.created_at < before, posts.c.key != keep
        in_old_posts = asked.c.post_key.in_(sa.select(posts.c.key).where(*old))
        self._write(sa.delete(asked).where(self._ours(asked), in_old_posts), sa.delete(posts).where(*old))

    def set_questions(self, key: str, questions: Sequence[Asked]) -> None:
        row = sa.insert(asked).values(repository_id=self.repository_id, post_key=key)
        self._write(
            sa.delete(asked).where(self._ours(asked), asked.c.post_key == key),
            *(
                row.values(ordinal=n, sha=q.sha, question=msgspec.to_builtins(q))
                for n, q in enumerate(questions)
            ),
        )

    def questions(self, key: str) -> list[Asked]:
        return [question for _, question in self._select_asked(asked.c.post_key == key)]

    def count_questions(self, except_in: str) -> int:
        is_question = asked.c.question["is_known_fix"].as_boolean().is_not(True)
        query = sa.select(sa.func.count()).where(
            self._ours(asked), asked.c.post_key != except_in, is_question
        )
        with self.engine.connect() as connection:
            return connection.execute(query).scalar_one()

    def asking(self, shas: Collection[str]) -> list[tuple[str, Asked]]:
        """Each question about one of these commits, with the key of its post."""
        return self._select_asked(asked.c.sha.in_(shas))

    def _select(self, *conditions: sa.ColumnElement[bool]) -> list[Post]:
        query = sa.select(*posts.c.values()[1:]).where(self._ours(posts), *conditions)
        with self.engine.connect() as connection:
            return [Post(*row) for row in connection.execute(query.order_by(posts.c.created_at))]

    def _select_asked(self, condition: sa.ColumnElement[bool]) -> list[tuple[str, Asked]]:
        query = sa.select(asked.c.post_key, asked.c.question).where(self._ours(asked), condition)
        with self.engine.connect() as connection:
            rows = connection.execute(query.order_by(asked.c.ordinal))
            return [(key, msgspec.convert(question, Asked)) for key, question in rows]

    def _ours(self, table: sa.Table) -> sa.ColumnElement[bool]:
        return table.c.repository_id == self.repository_id

    def _write(self, *statements: sa.Executable) -> None:
        with self.engine.begin() as connection:
            for statement in statements:
                connection.execute(statement)
