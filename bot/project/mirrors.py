"""The App's projects: which of them are scanned, and which stay in memory."""

from collections import OrderedDict
from contextlib import suppress
from pathlib import Path
from threading import Lock

from sqlalchemy import Engine

from bot.git.clone import Clone
from bot.git.limits import MB
from bot.history.saved import SCAN_VERSION
from bot.project.model_files import model_versions
from bot.project.project import Project, mirror_directory
from bot.settings import Settings
from bot.store.repositories import Repository

MEMORY = 512 * MB
# What a history and its models take in memory, beside the text of its messages.
PROJECT_BYTES, COMMIT_BYTES, FILE_BYTES = 200_000, 3000, 400


def mirror_project(settings: Settings, engine: Engine, repository: Repository) -> Project:
    return Project(settings, engine, repository, Clone.mirror(mirror_directory(settings, repository)))


def is_scanned(project: Project) -> bool:
    """Whether this version has scanned and trained it, so that only new commits are left to do."""
    with suppress(FileNotFoundError):
        return _marker(project).read_bytes() == _versions() and (project.clone.path / "HEAD").exists()
    return False


def mark_scanned(project: Project, is_done: bool) -> None:
    if is_done:
        _marker(project).write_bytes(_versions())
    else:
        _marker(project).unlink(missing_ok=True)


def _marker(project: Project) -> Path:
    return project.directory / "scanned"


def _versions() -> bytes:
    return f"{SCAN_VERSION} {model_versions()}".encode()


class MirrorProjects:
    """An LRU cache that is bounded by size. The newest stays, even if it alone is larger."""

    def __init__(self, settings: Settings, engine: Engine) -> None:
        self._settings, self._engine = settings, engine
        self._projects: OrderedDict[int, Project] = OrderedDict()
        self._sizes: dict[int, tuple[str, int]] = {}  # With the stamp of the history that was measured.
        self._lock = Lock()

    def get(self, repository: Repository) -> Project:
        with self._lock:
            project = self._projects.get(repository.id)
        if project is None or project.repository != repository:
            return mirror_project(self._settings, self._engine, repository)
        return project

    def keep(self, project: Project) -> None:
        """After a job, which may have loaded or grown it."""
        key, history = project.repository.id, project.history
        stamp, size = self._sizes.get(key, (None, 0))
        if stamp != history.stamp:
            size = PROJECT_BYTES + sum(
                COMMIT_BYTES + len(commit.message) + FILE_BYTES * len(commit.files)
                for commit in history.commits
            )
        with self._lock:
            self._projects[key], self._sizes[key] = project, (history.stamp, size)
            self._projects.move_to_end(key)
            total = sum(size for _, size in self._sizes.values())
            while total > MEMORY and len(self._projects) > 1:
                total -= self._sizes.pop(self._projects.popitem(last=False)[0])[1]

    def drop(self, repository: Repository) -> None:
        with self._lock:
            self._projects.pop(repository.id, None)
            self._sizes.pop(repository.id, None)
