"""From what a user calls a repository (a path, a git URL or owner/name) to its project."""

import re

from sqlalchemy import Engine

from bot.errors import EmblemError
from bot.git.clone import Clone
from bot.git.mirror import fetch, without_credentials
from bot.project.clones import clones_once_at, identify_clone
from bot.project.project import Project, mirror_directory
from bot.settings import Settings, expand_user
from bot.store import repositories
from bot.store.database import open_database
from bot.store.repositories import Repository

GIT_URL = re.compile(r"(?:https?|ssh|git|file)://|[\w.-]+@[\w.-]+:")
OWNER_AND_NAME = re.compile(r"[\w-]+/[\w.-]+")


def locate(settings: Settings, name: str) -> Project:
    engine = open_database(settings)
    path = expand_user(name)
    if GIT_URL.match(name):
        url = without_credentials(name).rstrip("/")
        repository = repositories.register(engine, _url_key(name), url)
        project = Project(settings, engine, repository, Clone.mirror(mirror_directory(settings, repository)))
        project.fetch = lambda: _fetch_everything(project.clone, name)
        return project
    if not path.exists() and OWNER_AND_NAME.fullmatch(name):
        tracked = repositories.find_by_name(engine, name)
        if tracked is None:
            raise unknown_repository(settings, name)
        if not has_history(settings, repository := tracked):
            raise EmblemError(f"the App has no mirror of {name} in {settings.home}; install the App on it")
        clone = Clone.mirror(mirror_directory(settings, tracked))
    else:
        clone = Clone.at(path)
        repository = identify_clone(engine, clone)
    return Project(settings, engine, repository, clone)


def _fetch_everything(clone: Clone, url: str) -> None:
    default_branch = "refs/remotes/origin/HEAD"
    fetch(
        clone.path, url, [f"+HEAD:{default_branch}", "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]
    )
    clone.point_head_at(default_branch)


def find_stored(engine: Engine, name: str) -> list[Repository]:
    """What `name` means in the database, with no need of a mirror, or of a clone that has been deleted."""
    if GIT_URL.match(name):
        found = repositories.find_by_key(engine, _url_key(name))
        return [found] if found else []
    path = expand_user(name)
    if not path.exists() and (tracked := repositories.find_by_name(engine, name)):
        return [tracked]
    if (gone := clones_once_at(engine, path)) and not any(row.place.exists() for row in gone):
        return [Repository(row.id, row.key, row.name) for row in gone]
    return [identify_clone(engine, Clone.at(path))] if path.exists() else []


def unknown_repository(settings: Settings, name: str) -> EmblemError:
    shown = "this address" if re.search(":.*[@?]", name) else name  # A mistyped URL may hold a secret.
    return EmblemError(f"{shown} is not a git repository here, nor one that Emblem knows in {settings.home}")


def has_history(settings: Settings, repository: Repository) -> bool:
    """Whether `locate` can open it."""
    if repository.key.startswith(repositories.CLONE):
        return repositories.clone_place(repository.key).exists()
    return (
        repository.key.startswith(repositories.URL)
        or (mirror_directory(settings, repository) / "objects").exists()
    )


def _url_key(url: str) -> str:
    return repositories.URL + without_credentials(url).rstrip("/").removesuffix(".git")
