"""Deletes what even an uninstall keeps: the answers."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Engine, delete

from bot.handlers.common.lifecycle import delete_derived_data, repository_lock
from bot.project.clones import work_tree
from bot.project.locate import find_stored, unknown_repository
from bot.settings import Settings
from bot.store import answers, pending
from bot.store.database import open_database
from bot.store.inbox import kept_jobs
from bot.store.repositories import Repository, known_clones
from bot.store.writing import write_at_once


class Forgotten(NamedTuple):
    answers: int
    other_clones: list[Path]  # They have the same history, and keep the answers given in them.


def forget(settings: Settings, name: str, confirm: Callable[[str, int], None]) -> Forgotten:
    """`confirm` may raise to stop it."""
    engine = open_database(settings)
    if not (found := find_stored(engine, name)):
        raise unknown_repository(settings, name)
    count = sum(_count(engine, repository) for repository in found)
    confirm(found[0].name, count)
    for repository in found:
        github_id = repository.github_id
        with repository_lock(settings, github_id) if github_id else nullcontext():
            if github_id:
                pending.forget(engine, github_id)
                write_at_once(engine, delete(kept_jobs).where(kept_jobs.c.github_id == github_id))
            answers.forget(engine, repository.id)
            delete_derived_data(settings, repository)
    return Forgotten(
        count, [work_tree(row.place) for row in known_clones(engine) if row.id in found[0].relatives]
    )


def _count(engine: Engine, repository: Repository) -> int:
    waiting = pending.still_open(engine, repository.github_id) if repository.github_id else []
    return len(answers.read_log(engine, repository.id)) + len(waiting)
