"""Which commits a report covers: a period, those since a date or a revision, and some paths."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from posixpath import normpath

from bot.errors import EmblemError
from bot.git.clone import Clone
from bot.history.history import History
from bot.history.order import DAY
from models.text import counted

HOURS = {"hours": 1, "days": 24, "weeks": 7 * 24, "months": 30 * 24, "years": 365 * 24}
PERIOD = re.compile(r"0*([1-9]\d{0,6}) ?([a-z]*)")
DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)([T ].+)?")
SHORTEST_ID = 7


@dataclass(frozen=True)
class Scope:
    positions: list[int]
    days: float
    revision: str = ""  # As it was given.
    date: float | None = None
    paths: tuple[str, ...] = ()


def period_scope(history: History, seconds: float) -> Scope:
    return Scope(history.recent(seconds), seconds / DAY)


def date_scope(history: History, date: float) -> Scope:
    landed = [
        position
        for step in history.steps
        if step.on_main_line and step.date >= date
        for position in range(step.branch_start, step.count)
    ]
    return Scope(landed, max(history.commits[-1].clock - date, 0) / DAY, date=date)


def revision_scope(clone: Clone, history: History, name: str, sha: str) -> Scope:
    """The revision may be on another branch, as a release tag often is."""
    shas = clone.newest(len(history.steps), history.tip, [sha], merges=False)
    positions = sorted(history.position[each] for each in shas if each in history.position)
    seconds = history.commits[-1].clock - history.commits[positions[0]].clock if positions else 0
    return Scope(positions, seconds / DAY, revision=name)


def read_scope(clone: Clone, history: History, since: str, paths: Sequence[str] = ()) -> Scope:
    """`since` as a person gives it."""
    scope = _since(clone, history, since.strip())
    return _within(history, scope, [_from_root(clone, path) for path in paths]) if paths else scope


def _since(clone: Clone, history: History, text: str) -> Scope:
    name, seconds = re.sub(r"\.\.\.?(HEAD)?$", "", text), _period(text)
    # A short text such as 30d is a period, even if some commit's id starts with it.
    if (seconds is None or len(name) >= SHORTEST_ID) and (sha := clone.find(name)):
        return revision_scope(clone, history, name, sha)
    if seconds is not None:
        return period_scope(history, seconds)
    if found := DATE.fullmatch(text):
        with suppress(ValueError):
            moment = datetime.fromisoformat(f"{found[1]}-{found[2]:0>2}-{found[3]:0>2}{found[4] or ''}")
            return date_scope(history, (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())
    raise EmblemError(
        f"{text[:80]!r} is neither a period such as 12h, 30d, 6w, 3m or 1y, nor a date such as 2026-03-31, "
        "nor a tag or revision of this repository"
    )


def _period(text: str) -> int | None:
    if found := PERIOD.fullmatch(text.lower()):
        for unit, hours in HOURS.items():
            if unit.startswith(found[2] or "d"):
                return int(found[1]) * hours * 3600
    return None


def _from_root(clone: Clone, path: str) -> str:
    root = clone.git_dir.parent if clone.git_dir.name == ".git" else clone.path
    return normpath(path.strip().replace("\\", "/")).removeprefix(str(root)).strip("/") or "."


def _within(history: History, scope: Scope, patterns: list[str]) -> Scope:
    if "." in patterns:
        return scope
    known = {file.path for commit in history.commits for file in commit.files}
    wanted: set[str] = set()
    for pattern in patterns:
        found = {path for path in known if f"{path}/".startswith(f"{pattern}/")}
        found = found or {path for path in known if fnmatchcase(path, pattern)}
        if not found:
            raise EmblemError(
                f"none of the {counted(len(known), 'file')} in this history is at {pattern[:200]!r}; "
                "give a file, a folder or a pattern, from the repository's root"
            )
        wanted |= found
    touching = [p for p in scope.positions if any(file.path in wanted for file in history.commits[p].files)]
    return replace(scope, positions=touching, paths=tuple(patterns))
