"""One repository as every stage sees it: its clone, its history, and what has been built from them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Engine

from bot.errors import EmblemError
from bot.files import make_private_directory
from bot.git.clone import Clone
from bot.git.process import GitError
from bot.history.cache import HistoryCache
from bot.history.change import Change, examine
from bot.history.history import History
from bot.history.saved import read_clues, with_cache
from bot.history.szz.clues import Clues
from bot.history.update import Progress, update_cache, update_history
from bot.project.model_files import ModelFiles
from bot.settings import Settings
from bot.store.repositories import Repository

T = TypeVar("T")


def project_directory(settings: Settings, repository: Repository) -> Path:
    """Everything in it can be rebuilt."""
    return settings.home / "repositories" / str(repository.id)


def mirror_directory(settings: Settings, repository: Repository) -> Path:
    return project_directory(settings, repository) / "mirror.git"


class EmptyRepository(EmblemError):
    pass


class Project:
    def __init__(
        self, settings: Settings, engine: Engine, repository: Repository, clone: Clone, branch: str = "HEAD"
    ) -> None:
        self.settings, self.engine, self.repository = settings, engine, repository
        self.clone, self.branch = clone, branch
        self.directory = project_directory(settings, repository)
        make_private_directory(self.directory)
        self._model_files = ModelFiles(self.directory, settings.home / "models.key")
        self._built: dict[str, tuple[str, Any]] = {}
        self._history: History | None = None

    @property
    def history(self) -> History:
        return self._history or self.update()

    def update(self, progress: Progress | None = None) -> History:
        """Scan the commits that are new on the branch."""
        self._history = update_history(self.clone, self._tip(), self.directory, self._history, progress)
        return self._history

    def change(self, base: str | None, head: str) -> Change:
        """What `head` adds to its merge base with `base`; without a base, that one commit."""
        return self._examine(None if base is None else self.clone.resolve(base), self.clone.resolve(head))

    def staged(self) -> Change:
        if not (self.clone.git_dir / "index").exists():
            raise EmblemError(f"{self.repository.name} has no work tree, so nothing can be staged")
        return self._examine(self.clone.resolve("HEAD"), None)

    def cached(self, name: str, stamp: str, build: Callable[[T | None], T]) -> T:
        """The value for `stamp`: from memory, from its model file, or built, given any out-of-date one."""
        entry = self._built.get(name)
        if entry is None or entry[0] != stamp:
            entry = entry or self._model_files.load(name)
            if entry is None or entry[0] != stamp:
                entry = (stamp, build(entry[1] if entry else None))
                self._model_files.save(name, entry)
            self._built[name] = entry
        return entry[1]

    def clues(self) -> list[Clues]:
        return self._from_cache(read_clues)

    def _examine(self, base: str | None, head: str | None) -> Change:
        return self._from_cache(
            lambda cache: examine(self.clone, self.history, cache, self.directory, base, head)
        )

    def _from_cache(self, read: Callable[[HistoryCache], T]) -> T:
        history = self.history

        def work(cache: HistoryCache) -> T:
            # Another process may have moved the cache to another branch since.
            update_cache(cache, self.clone, history.tip, self.directory, history, None)
            return read(cache)

        return with_cache(self.directory, work)

    def _tip(self) -> str:
        try:
            return self.clone.resolve(self.branch)
        except EmblemError:
            try:
                missing = (
                    self.clone.run("rev-parse", "--verify", "--end-of-options", self.branch).decode().strip()
                )
            except GitError:
                has_commits = self.clone.run("for-each-ref", "--count=1")
                where = f"on {self.branch}; check out or point HEAD at a branch" if has_commits else "yet"
                raise EmptyRepository(f"{self.repository.name} has no commits {where}") from None
            raise EmblemError(f"git object {missing} is missing; Emblem needs a complete clone") from None
