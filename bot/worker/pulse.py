"""How the worker tells the web process that jobs are moving."""

import time
from contextlib import suppress
from pathlib import Path

from bot.settings import Settings


def metrics_path(settings: Settings) -> Path:
    return settings.home / "worker.prom"


def show_pulse(settings: Settings) -> None:
    (settings.home / "worker.pulse").touch()


def seconds_without_pulse(settings: Settings, since: float) -> float:
    """`since` is when the first worker was started; a later one that fails to start gets no more time."""
    with suppress(FileNotFoundError):
        since = max(since, (settings.home / "worker.pulse").stat().st_mtime)
    return time.time() - since
