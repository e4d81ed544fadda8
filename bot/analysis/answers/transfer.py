"""Answers to and from CSV, to move them between a laptop and the App."""

import re
import time
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from dateutil import parser as dates

from bot.analysis.answers.current import Answers, by_commit
from bot.analysis.answers.recording import ImpossibleCause, Statement, append, local_user, new_answers
from bot.analysis.answers.standing import Standing, standing
from bot.errors import EmblemError
from bot.history.history import History
from bot.history.records import Commit
from bot.project.project import Project
from bot.sheets import Row, read_rows
from bot.store.answers import Answer, Verdict
from models.text import counted

_CLOCK_SKEW = 86_400
_LONGEST_NAME = 200
NO_CAUSE = "none"


class Exported(NamedTuple):
    sha: str
    is_fix: bool
    by: str
    at: str
    cause: str


@dataclass(frozen=True)
class Imported:
    added: int
    known: int
    superseded: int  # Logged, but a later answer stands.
    unknown: int  # Left out on request.

    @property
    def sentence(self) -> str:
        others = {
            "already known": self.known,
            "overruled by later ones": self.superseded,
            "left out": self.unknown,
        }
        parts = [
            f"Imported {counted(self.added, 'answer')}",
            *(f"{n:,} {what}" for what, n in others.items() if n),
        ]
        return "; ".join(parts) + "."


def exported_answers(history: History, answers: Answers) -> list[Exported]:
    """The answers that stand for the branch's commits, under the ids that those have now."""
    return [
        _exported(history.commits[position].sha, answer, said, answers.cause_of(history, said))
        for position, said in sorted(answers.standing.items())
        if (answer := said.answer)
        and answer.verdict != Verdict.SKIP
        # An answer that a cherry-pick only inherits will be inherited again wherever the file is imported.
        and history.position.get(answer.sha, position) == position
    ]


def exported_as_given(log: Sequence[Answer]) -> list[Exported]:
    """For a repository whose history is not at hand: under the ids that the commits had."""
    stands = {sha: standing(own) for sha, own in by_commit(log).items()}
    return [
        _exported(sha, said.answer, said, said.cause and said.cause.cause)
        for sha, said in stands.items()
        if said.answer and said.verdict != Verdict.SKIP
    ]


def _exported(sha: str, answer: Answer, said: Standing, cause: str | None) -> Exported:
    named = (cause or NO_CAUSE) if said.cause else ""
    return Exported(sha, answer.verdict == Verdict.FIX, answer.by, format_time(answer.at), named)


def format_time(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat().replace("+00:00", "Z")


def import_answers(project: Project, answers: Answers, path: Path, skip_unknown: bool = False) -> Imported:
    """All rows or none."""
    history = project.history
    rows, shas = read_rows(path, ("sha", "is_fix")), sorted(history.position)
    found = [(row, commit) for row in rows if (commit := _commit(project, row, "sha", shas, skip_unknown))]
    user, now = local_user(project), time.time()
    new, superseded = [], 0
    first_said: dict[tuple[str, float | None], Row] = {}
    for (row, commit), said in zip(
        found, answers.standing_about(history, [c for _, c in found]), strict=True
    ):
        verdict, cause = _verdict(project, row, shas, skip_unknown)
        at, current = _time(row, now), said.answer
        first = first_said.setdefault((commit.sha, at), row)
        if first.boolean("is_fix") != row.boolean("is_fix") or first.get("cause", "") != row.get("cause", ""):
            raise row.error(f"it contradicts row {first.number} about {commit.sha[:7]}")
        if any(
            (each.verdict, each.at) == (verdict, at) for _, each in answers.entries.get(commit.sha, ())
        ) and (not current or current.at != at):
            continue  # Logged before, and overruled or withdrawn since.
        if current and current.verdict != Verdict.SKIP:
            is_same = current.verdict == verdict or (
                said.cause is not None
                and (said.cause.verdict, answers.cause_of(history, said)) == (verdict, cause and cause.sha)
            )
            if is_same and (at is None or at <= current.at):
                continue
            if at == current.at:  # An exported row whose answer has been edited since.
                at = None
            superseded += at is not None and at < current.at
        if first is row:
            by = row.get("by", "").removeprefix("'").replace("\0", "")[:_LONGEST_NAME] or user
            statement = Statement(verdict, by, "import", now if at is None else at, cause=cause)
            try:
                new += new_answers(project, [commit], statement)
            except ImpossibleCause as error:
                raise row.error(str(error)) from error
    append(project, new)
    return Imported(len(new) - superseded, len(found) - len(new), superseded, len(rows) - len(found))


def _verdict(
    project: Project, row: Row, shas: list[str], skip_unknown: bool
) -> tuple[Verdict, Commit | None]:
    named = row.get("cause", "").lower()
    if not row.boolean("is_fix"):
        if named not in ("", NO_CAUSE):
            raise row.error("it names a cause, but says that the commit is not a fix")
        return Verdict.NOT_FIX, None
    if named == NO_CAUSE:
        return Verdict.NO_CAUSE, None
    cause = _commit(project, row, "cause", shas, skip_unknown) if named else None
    return Verdict.CAUSE if cause else Verdict.FIX, cause


def _commit(project: Project, row: Row, column: str, shas: list[str], skip_unknown: bool) -> Commit | None:
    prefix = row[column].removeprefix("'").lower()
    # A spreadsheet takes an id without letters for a number, and drops its leading zeros.
    if not re.fullmatch("[0-9a-f]{4,64}", prefix) or (prefix.isdigit() and len(prefix) < 7):
        raise row.error(
            f"{row[column][:70]!r} is not a commit id; in a spreadsheet, format the column as text"
        )
    start = bisect_left(shas, prefix)
    matches = [sha for sha in shas[start : start + 2] if sha.startswith(prefix)]
    if len(matches) > 1:
        raise row.error(f"{prefix} is the start of several commit ids; give more of it")
    try:
        return project.commit(matches[0] if matches else prefix)
    except EmblemError as error:
        if skip_unknown:
            return None
        raise row.error(f"{error} (--skip-unknown leaves such rows out)") from error


def _time(row: Row, now: float) -> float | None:
    text = row.get("at", "")
    if not text:
        return None
    readings = _readings(text)
    if len(readings) != 1:
        problem = "could be day or month first" if readings else "is not a date"
        raise row.error(f"at is {text[:40]!r}, which {problem}; write it like 2026-03-31T09:00:00Z")
    moment = readings.pop()
    at = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    if not 0 <= at <= now + _CLOCK_SKEW:  # A date in the future would overrule every answer until then.
        raise row.error(f"at is {text[:40]!r}, which is {'in the future' if at > 0 else 'before 1970'}")
    return min(at, now)


def _readings(text: str) -> set[datetime]:
    if re.fullmatch(r"\d{9,10}(\.\d+)?", text):
        return {datetime.fromtimestamp(float(text), UTC)}
    with suppress(ValueError):
        return {datetime.fromisoformat(text)}
    with suppress(ValueError, OverflowError):
        orders = (False,) if re.match(r"\d{4}\D", text) else (False, True)
        return {dates.parse(text[:100], dayfirst=day_first) for day_first in orders}
    return set()
