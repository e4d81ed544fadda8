"""The work of `emblem labels export`, and of `import --all`. None of it needs a mirror."""

import gzip
import sys
import zlib
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from sqlalchemy import Engine

from bot.cli.common import open_project, say, write_output
from bot.errors import EmblemError
from bot.settings import Settings
from bot.store.answers import read_log
from bot.store.archive import export_home, import_home
from bot.store.database import open_database
from bot.store.repositories import Repository
from bot.views.tables import write_csv
from models.text import counted


def export_everything() -> None:
    sys.stdout.buffer.writelines(export_home(open_database(Settings.from_environment())))


def is_whole_home(file: Path) -> bool:
    return file.name.lower().removesuffix(".gz").endswith(".jsonl")


def import_everything(file: Path) -> None:
    engine = open_database(Settings.from_environment())
    opener = gzip.open if file.suffix.lower() == ".gz" else open
    try:
        with nullcontext(sys.stdin.buffer) if str(file) == "-" else opener(file, "rb") as lines:
            added, known, repositories = import_home(engine, lines)
    except (OSError, EOFError, zlib.error) as error:
        raise EmblemError(f"cannot read {file}: {getattr(error, 'strerror', None) or error}") from error
    where = "1 repository" if repositories == 1 else f"{repositories:,} repositories"
    say(
        f"Imported {counted(added, 'answer')} for {where}" + (f"; {known:,} already known." if known else ".")
    )


def export_repository(name: str, whole_log: bool) -> None:
    from bot.analysis.answers.transfer import Exported, exported_answers, exported_as_given
    from bot.analysis.pipeline import Pipeline
    from bot.project.locate import find_stored, has_history

    settings = Settings.from_environment()
    engine = open_database(settings)
    found = find_stored(engine, name)
    if whole_log:
        rows = _log_rows(engine, found or [open_project(name).repository])
        _write_table(("sha", "verdict", "by", "at", "source", "cause"), rows)
    elif found and not has_history(settings, found[0]):
        say("Its history is not here, so the commits have the ids under which they were answered.")
        _write_table(
            Exported._fields, [row for each in found for row in exported_as_given(read_log(engine, each.id))]
        )
    else:
        project = open_project(name)
        _write_table(Exported._fields, exported_answers(project.history, Pipeline(project).answers.get()))


def _log_rows(engine: Engine, found: Sequence[Repository]) -> list[tuple[str, ...]]:
    from bot.analysis.answers.transfer import format_time

    rows: list[tuple[str, ...]] = []
    for each in found:
        log = read_log(engine, each.id, each.relatives)
        rows += [(a.sha, a.verdict.value, a.by, format_time(a.at), a.source, a.cause or "") for a in log]
        if each.github_id:
            from bot.handlers.common.statements import waiting_answers

            waiting = waiting_answers(engine, each.github_id)
            rows += [
                (about, verdict, by, format_time(at), "pending", "") for about, verdict, by, at in waiting
            ]
    return rows


def _write_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """The last column, the cause, is left out where no row has one."""
    width = len(header) - (not any(row[-1] for row in rows))
    write_output(write_csv(header[:width], [row[:width] for row in rows]))
