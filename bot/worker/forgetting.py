"""Deletes what even an uninstall keeps: the answers."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from bot.handlers.common.lifecycle import delete_derived_data, repository_lock
from bot.project.locate import locate
from bot.settings import Settings
from bot.store import answers
from bot.store.database import open_database
from bot.store.repositories import find_by_name
from bot.store.tracked import list_tracked


def forget(settings: Settings, name: str, confirm: Callable[[str, int], None]) -> int:
    """How many answers were deleted. `confirm` may raise to stop that."""
    engine = open_database(settings)
    # After an uninstall there is no mirror to locate.
    repository = None if Path(name).exists() else find_by_name(engine, name)
    repository = repository or locate(settings, name).repository
    count = len(answers.read_log(engine, repository.id))
    confirm(repository.name, count)
    tracked = list_tracked(engine, repository_id=repository.id)
    with repository_lock(settings, tracked[0].github_id) if tracked else nullcontext():
        answers.forget(engine, repository.id)
        delete_derived_data(settings, repository)
    return count
