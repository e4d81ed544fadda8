"""A project as another process last left it, for readers that must neither scan nor train."""

from collections.abc import Callable
from typing import TypeVar

from filelock import Timeout
from sqlalchemy import Engine
from sqlalchemy.exc import DatabaseError

from bot.files import exclusive
from bot.git.clone import Clone
from bot.history.cache import HistoryCache
from bot.history.history import History
from bot.history.saved import cache_path, read_history
from bot.project.model_files import ModelFiles
from bot.project.project import Project
from bot.project.stages import NotReady, StageCache
from bot.settings import Settings
from bot.store.repositories import Repository

T = TypeVar("T")
LOCK_SECONDS = 2


class StoredProject(Project):
    def __init__(self, settings: Settings, engine: Engine, repository: Repository, clone: Clone) -> None:
        super().__init__(settings, engine, repository, clone)
        self.stored_stages = StageCache(
            ModelFiles(self.directory, settings.home / "models.key"), may_build=False
        )

    def load_history(self) -> None:
        """Takes no lock: a scan clears the stamp before it changes anything, and sets it last."""

        def load(cache: HistoryCache) -> History:
            facts = cache.facts()
            if not facts.get("stamp"):
                raise NotReady
            history = self.history if facts["stamp"] == self.history.stamp else read_history(cache, facts)
            if cache.facts() != facts:
                raise NotReady
            return history

        self.history = self._peek(load)

    def _from_cache(self, read: Callable[[HistoryCache], T]) -> T:
        def read_if_unchanged(cache: HistoryCache) -> T:
            if cache.facts().get("stamp") != self.history.stamp:
                raise NotReady
            return read(cache)

        try:
            with exclusive(self.directory / "history.lock").acquire(timeout=LOCK_SECONDS):
                return self._peek(read_if_unchanged)
        except Timeout:
            raise NotReady from None

    def _peek(self, read: Callable[[HistoryCache], T]) -> T:
        if not cache_path(self.directory).exists():
            raise NotReady
        try:
            with HistoryCache(cache_path(self.directory)) as cache:
                return read(cache)
        except DatabaseError:
            raise NotReady from None
