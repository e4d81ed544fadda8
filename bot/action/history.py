"""The Action's own mirror and answers. They live in the cached home, so a new checkout leaves them warm."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from bot.action.event import Target
from bot.analysis.answers.transfer import import_answers
from bot.analysis.pipeline import Pipeline
from bot.errors import EmblemError
from bot.git.clone import Clone
from bot.git.mirror import FetchError, fetch
from bot.project.project import Project, mirror_directory
from bot.settings import Settings
from bot.store import repositories
from bot.store.answers import forget
from bot.store.database import open_database


def open_mirror(home: Path, target: Target, token: str) -> Project:
    """The project, with the whole history of the target's branch and head fetched but not yet scanned."""
    server, name = os.environ["GITHUB_SERVER_URL"].rstrip("/"), os.environ["GITHUB_REPOSITORY"]
    settings = Settings(home, f"sqlite:///{home / 'emblem.sqlite'}", server)
    engine = open_database(settings)
    repository = repositories.register(engine, f"{repositories.URL}action", name)
    mirror = mirror_directory(settings, repository)
    url = _other_origin(server) or f"{server}/{name}.git"
    secret = token if token and url.startswith(f"{server}/") else None
    # By id, since refs/pull lags its event, and may have moved on since.
    wanted = {"base": f"refs/heads/{target.branch}", "head": target.head, "stated-base": target.base_sha}

    def fetch_as(names: dict[str, str | None]) -> None:
        fetch(mirror, url, [f"+{source}:refs/emblem/{to}" for to, source in names.items() if source], secret)

    try:
        fetch_as(wanted)
    except FetchError as error:
        if target.base_sha and "couldn't find remote ref" in str(error):
            wanted["base"] = target.base_sha
        elif not Clone.mirror(mirror).is_intact():
            shutil.rmtree(mirror)
        fetch_as(wanted)
    project = Project(settings, engine, repository, Clone.mirror(mirror))
    project.clone.point_head_at("refs/emblem/base")
    return project


def load_answers(project: Project, path: str) -> None:
    """Makes the log match the file in the base branch, which a pull request therefore cannot change."""
    content = project.clone.read_file(project.history.tip, path) or b""
    copy = project.directory / "answers.csv"
    if content != (copy.read_bytes() if copy.exists() else b""):
        # An import only adds, and the stages take the log to be append-only.
        forget(project.engine, project.repository.id)
        project.stages.discard(*(stored.stem for stored in project.directory.glob("*.joblib")))
        copy.write_bytes(content)
    if content:
        try:
            import_answers(project, Pipeline(project).answers.get(), copy, skip_unknown=True)
        except EmblemError as error:
            raise EmblemError(str(error).replace(str(copy), path)) from error


def _other_origin(server: str) -> str | None:
    """The checkout's remote, if a runner is set up to clone from somewhere other than GitHub."""
    with suppress(EmblemError):
        origin = Clone.at(Path(os.environ["GITHUB_WORKSPACE"])).setting("remote.origin.url")
        if origin.startswith(("/", "file://", "http://", "https://")) and not origin.startswith(f"{server}/"):
            return origin
    return None
