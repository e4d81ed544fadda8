"""Answers to and from CSV, to move them between a laptop and the App."""

import re
import time
from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from dateutil import parser as dates

from bot.analysis.answers.current import Answers
from bot.analysis.answers.recording import local_user, new_answer
from bot.errors import EmblemError
from bot.history.history import History
from bot.history.records import Commit
from bot.project.project import Project
from bot.sheets import Row, read_rows
from bot.store import answers as log
from bot.store.answers import Answer, Verdict
from models.text import counted

_CLOCK_SKEW = 86_400
_LONGEST_NAME = 200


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


def exported_answers(history: History, answers: Answers) -> list[Answer]:
    """The answers that stand for the branch's commits, under the ids that those have now."""
    return [
        answer._replace(sha=history.commits[position].sha)
        for position, answer in sorted(answers.landed.items())
        if answer.verdict != Verdict.SKIP
        # An answer that a cherry-pick only inherits will be inherited again wherever the file is imported.
        and history.position.get(answer.sha, position) == position
    ]


def format_time(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat().replace("+00:00", "Z")


def import_answers(project: Project, answers: Answers, path: Path, skip_unknown: bool = False) -> Imported:
    """All rows or none."""
    rows, shas = read_rows(path, ("sha", "is_fix")), sorted(project.history.position)
    found = [(row, commit) for row in rows if (commit := _commit(project, row, shas, skip_unknown))]
    user, now = local_user(project), time.time()
    new, superseded = [], 0
    first_said: dict[tuple[str, float | None], Row] = {}
    for (row, commit), current in zip(
        found, answers.about(project.history, [c for _, c in found]), strict=True
    ):
        verdict, at = Verdict.FIX if row.boolean("is_fix") else Verdict.NOT_FIX, _time(row, now)
        first = first_said.setdefault((commit.sha, at), row)
        if first.boolean("is_fix") != row.boolean("is_fix"):
            raise row.error(f"it contradicts row {first.number} about {commit.sha[:7]}")
        if current and current.verdict != Verdict.SKIP:
            if current.verdict == verdict and (at is None or at <= current.at):
                continue
            if at == current.at:  # An exported row whose answer has been edited since.
                at = None
            superseded += at is not None and at < current.at
        if first is row:
            by = row.get("by", "").removeprefix("'").replace("\0", "")[:_LONGEST_NAME] or user
            new.append(new_answer(project, commit, verdict, by, "import", now if at is None else at))
    log.append(project.engine, project.repository.id, new)
    return Imported(len(new) - superseded, len(found) - len(new), superseded, len(rows) - len(found))


def _commit(project: Project, row: Row, shas: list[str], skip_unknown: bool) -> Commit | None:
    prefix = row["sha"].removeprefix("'").lower()
    # A spreadsheet takes an id without letters for a number, and drops its leading zeros.
    if not re.fullmatch("[0-9a-f]{4,64}", prefix) or (prefix.isdigit() and len(prefix) < 7):
        raise row.error(
            f"{row['sha'][:70]!r} is not a commit id; in a spreadsheet, format the column as text"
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
