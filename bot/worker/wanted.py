"""How a page asks this replica's worker for a snapshot. A job would go to any replica."""

import logging
from pathlib import Path

from bot.errors import EmblemError
from bot.files import make_private_directory
from bot.handlers.context import Runtime
from bot.settings import Settings
from bot.store.tracked import State, find_tracked
from bot.worker.runner import prepare_here

log = logging.getLogger(__name__)


def want_snapshot(settings: Settings, github_id: int) -> None:
    make_private_directory(_folder(settings))
    (_folder(settings) / str(github_id)).touch()


def prepare_wanted(runtime: Runtime) -> None:
    """A failure is not retried: the page asks again for as long as someone looks at it."""
    for note in list(_folder(runtime.settings).glob("[0-9]*")):
        note.unlink()
        tracked = find_tracked(runtime.engine, int(note.name))
        if tracked and tracked.state in (State.ACTIVE, State.ARCHIVED):
            try:
                prepare_here(runtime, tracked)
            except EmblemError as error:
                fields = {"repository": tracked.name, "error": str(error)}
                log.warning("cannot prepare the pages", extra={"fields": fields})


def _folder(settings: Settings) -> Path:
    return settings.home / "wanted"
