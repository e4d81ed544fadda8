"""From what a user calls a repository (a path, a git URL or owner/name) to its project."""

import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote, urlsplit

from sqlalchemy import Engine

from bot.errors import EmblemError
from bot.git.clone import Clone
from bot.git.mirror import fetch, without_credentials
from bot.git.process import text
from bot.project.project import Project, mirror_directory
from bot.settings import Settings
from bot.store import repositories
from bot.store.database import open_database
from bot.store.repositories import Repository

GIT_URL = re.compile(r"(?:https?|ssh|git|file)://|[\w.-]+@[\w.-]+:")
OWNER_AND_NAME = re.compile(r"[\w-]+/[\w.-]+")


def locate(settings: Settings, name: str) -> Project:
    engine = open_database(settings)
    path = Path(name).expanduser()
    if GIT_URL.match(name):
        url = without_credentials(name).rstrip("/")
        repository = repositories.register(engine, repositories.URL + url.removesuffix(".git"), url)
        project = Project(settings, engine, repository, Clone.mirror(mirror_directory(settings, repository)))
        project.fetch = lambda: _fetch_everything(project.clone, name)
        return project
    if not path.exists() and OWNER_AND_NAME.fullmatch(name):
        tracked = repositories.find_by_name(engine, name)
        if tracked is None:
            raise EmblemError(
                f"{name} is not a git repository here, nor one that the App tracks in {settings.home}"
            )
        repository, mirror = tracked, mirror_directory(settings, tracked)
        if not (mirror / "objects").exists():
            raise EmblemError(f"the App has no mirror of {name} in {settings.home}; install the App on it")
        clone = Clone.mirror(mirror)
    else:
        clone = Clone.at(path)
        repository = _local_repository(engine, clone)
    return Project(settings, engine, repository, clone)


def _fetch_everything(clone: Clone, url: str) -> None:
    default_branch = "refs/remotes/origin/HEAD"
    fetch(
        clone.path, url, [f"+HEAD:{default_branch}", "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]
    )
    clone.point_head_at(default_branch)


def _local_repository(engine: Engine, clone: Clone) -> Repository:
    """A clone is known by its place. After a move it is recognised by its first commit."""
    place = clone.common_dir.resolve()
    key = repositories.clone_key(place)
    name = (
        text(bytes(place.parent if place.name == ".git" else place)).rpartition("/")[2].removesuffix(".git")
    )
    if known := repositories.find_by_key(engine, key):
        return known
    if not (root := clone.root()):
        return repositories.register(engine, key, name)
    for other in repositories.find_by_root(engine, root):
        if not Path(unquote(urlsplit(other.key.removeprefix(repositories.CLONE)).path)).exists():
            repositories.change_key(engine, other, key)
            break
    return repositories.register(engine, key, name, root)


def commit_address(project: Project) -> Callable[[str], str] | None:
    """The web address of a commit, where the repository is known to be on GitHub."""
    github, repository = project.settings.github_url, project.repository
    if repository.key.startswith(repositories.GITHUB):
        name = repository.name
    else:
        remote = project.clone.setting("remote.origin.url", repository.name)
        host = re.escape(urlsplit(github).netloc)
        found = re.search(rf"[@/]{host}[:/]({OWNER_AND_NAME.pattern})/?$", remote, re.ASCII)
        if not found:
            return None
        name = found[1].removesuffix(".git")
    return lambda sha: f"{github}/{name}/commit/{sha}"
