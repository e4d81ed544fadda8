"""One repository on disk: its clone, its scanned history and its caches. The methods here do I/O."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Engine

from bot.errors import EmblemError
from bot.git.clone import Clone
from bot.git.objects import Objects
from bot.history.cache import HistoryCache
from bot.history.change import Change, examine
from bot.history.forked import scan_beside
from bot.history.history import History
from bot.history.past import Past
from bot.history.records import Commit
from bot.history.saved import read_clues, with_cache
from bot.history.szz.clues import Clues
from bot.history.update import Progress, update_cache, update_history
from bot.project.model_files import ModelFiles
from bot.project.stages import StageCache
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
    def __init__(self, settings: Settings, engine: Engine, repository: Repository, clone: Clone) -> None:
        self.settings, self.engine, self.repository, self.clone = settings, engine, repository, clone
        self.branch = "HEAD"
        self.fetch: Callable[[], None] | None = None  # Brings a mirror up to date.
        self.history = History([], [], [], "", "", False)  # As of the last scan.
        self.directory = project_directory(settings, repository)
        self.stages = StageCache(ModelFiles(self.directory, settings.home / "models.key"))

    def fetch_and_scan(self, progress: Progress | None = None) -> History:
        """Read the commits that are new on the branch."""
        if self.fetch:
            self.fetch()
        known = self.history if self.history.steps else None
        tip = self._tip()
        scan_beside(_import_estimators, self.clone, tip, self.directory, progress)
        self.history = update_history(self.clone, tip, self.directory, known, progress)
        return self.history

    def commit(self, revision: str) -> Commit:
        """Any commit in the clone but a merge, landed or not."""
        position = self.history.position
        sha = revision if revision in position else self.clone.resolve(revision)
        if sha in position:
            return self.history.commits[position[sha]]
        if len(self.clone.parents(sha)) > 1:
            raise EmblemError(f"{sha[:7]} is a merge; answer about the commits that it brought in")
        return self._examine(None, sha).commits[0].commit

    def change(self, base: str | None, head: str) -> Change:
        """What `head` adds to its merge base with `base`; without a base, that one commit."""
        return self._examine(None if base is None else self.clone.resolve(base), self.clone.resolve(head))

    def change_between(self, base: str, head: str) -> Change:
        """As `change`, for the whole ids of commits that the clone has."""
        return self._examine(base, head)

    def staged(self) -> Change:
        if not (self.clone.git_dir / "index").exists():
            raise EmblemError(f"{self.repository.name} has no work tree, so nothing can be staged")
        return self._examine(self.clone.resolve("HEAD"), None)

    def clues(self) -> list[Clues]:
        return self._from_cache(read_clues)

    def look_back(self, sha: str, work: Callable[[Past], T]) -> T:
        """Lends `work` the files and line owners of any commit up to `sha`."""
        history = self.history
        is_pending = sha != history.tip and sha not in history.position

        def read(cache: HistoryCache) -> T:
            with Objects(self.clone, self.directory, history.tip, is_pending) as objects:
                return work(Past(objects, cache, history, sha))

        return self._from_cache(read)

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
        if tip := self.clone.find(self.branch):
            return tip
        if missing := self.clone.ref_target(self.branch):
            raise EmblemError(f"git object {missing} is missing; Emblem needs a complete clone")
        where = f"on {self.branch}; check out or point HEAD at a branch" if self.clone.has_refs() else "yet"
        raise EmptyRepository(f"{self.repository.name} has no commits {where}")


def _import_estimators() -> None:
    """Training follows a first scan, and loading scikit-learn for it takes about a second."""
    import_module("models.logistic")
