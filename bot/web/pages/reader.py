"""One repository's newest stored snapshot, kept in memory between requests."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from threading import Lock
from typing import Any, TypeVar

from bot.analysis.causes.releases import Releases, read_releases
from bot.analysis.pipeline import Pipeline
from bot.analysis.snapshot import Snapshot
from bot.project.stages import NotReady
from bot.project.stored import StoredProject

T = TypeVar("T")
REFS_SECONDS = 60  # Tags and branches can move while the snapshot stays the same.
MOST_REMEMBERED = 16


class Reader:
    def __init__(self, project: StoredProject) -> None:
        self.project = project
        self.snapshot: Snapshot | None = None
        self._lock = Lock()
        self._remembered: OrderedDict[Hashable, Any] = OrderedDict()

    def load(self) -> bool:
        """False if what is stored is missing or out of date. The last snapshot then stays."""
        with self._lock, suppress(NotReady):
            self.project.load_history()
            self.snapshot = Pipeline(self.project, self.project.stored_stages).snapshot()
            return True
        return False

    def releases(self, snapshot: Snapshot) -> Releases:
        return self.from_refs(snapshot.history.stamp, lambda: read_releases(self.project, snapshot.config))

    def from_refs(self, key: Hashable, read: Callable[[], T]) -> T:
        """What git says of tags and branches, asked at most once in REFS_SECONDS for each key."""
        key = key, time.monotonic() // REFS_SECONDS
        if (value := self._remembered.get(key)) is None:
            value = read()
            with self._lock:
                self._remembered[key] = value
                if len(self._remembered) > MOST_REMEMBERED:
                    self._remembered.popitem(last=False)
        return value
