"""What a job works with: one repository's API, mirror, analysis and settings."""

import math
import time
from collections import OrderedDict
from functools import cached_property
from threading import BoundedSemaphore, Lock

import msgspec
from sqlalchemy import Engine

from bot.analysis.pipeline import train
from bot.errors import EmblemError
from bot.git import mirror
from bot.git.clone import Clone
from bot.github.app import GitHubApp
from bot.github.credentials import Credentials
from bot.github.errors import Unavailable
from bot.github.repository import RepositoryApi
from bot.handlers.tasks import Job, Origin, Refresh
from bot.project.config import ConfigMistake, RepoConfig, check_config
from bot.project.project import Project, mirror_directory
from bot.settings import Settings
from bot.store.posts import Posts
from bot.store.tracked import Tracked, update_tracked

PROJECTS_IN_MEMORY = 24
FIRST_SCANS_AT_ONCE = 4  # Half the queue's threads, so that a large installation leaves room for other work.
REFRESH_DELAY = 3  # Answers given within this many seconds share one refresh.


class NothingThere(Exception):
    """The default branch has no commits yet."""


class Runtime:
    """What jobs share."""

    def __init__(self, settings: Settings, engine: Engine, credentials: Credentials) -> None:
        self.settings = settings
        self.engine = engine
        self.app = GitHubApp(settings.github_url, credentials)
        self.first_scans = BoundedSemaphore(FIRST_SCANS_AT_ONCE)
        self._projects: OrderedDict[int, Project] = OrderedDict()
        self._lock = Lock()

    def take_project(self, github_id: int) -> Project | None:
        with self._lock:
            return self._projects.pop(github_id, None)

    def keep_project(self, github_id: int, project: Project) -> None:
        with self._lock:
            self._projects[github_id] = project
            if len(self._projects) > PROJECTS_IN_MEMORY:
                self._projects.popitem(last=False)


def stored_config(tracked: Tracked) -> RepoConfig:
    return msgspec.convert(tracked.config, RepoConfig)


class Visit:
    def __init__(self, runtime: Runtime, job: Job, tracked: Tracked, follow_ups: list[Job]) -> None:
        self.runtime = runtime
        self.job = job
        self.tracked = tracked
        self.api = RepositoryApi(runtime.app, tracked.installation_id, tracked.github_id, tracked.name)
        self.posts = Posts(runtime.engine, tracked.repository_id)
        self.follow_ups = follow_ups

    @cached_property
    def project(self) -> Project:
        """Up to date with GitHub. The mirror is the truth; an event only says when to look."""
        if (mirror_directory(self.runtime.settings, self.tracked.repository) / "HEAD").exists():
            return self._update()
        self.runtime.take_project(self.tracked.github_id)  # Its files are gone.
        if not self.runtime.first_scans.acquire(blocking=False):
            raise Unavailable("waiting for other repositories' first scans")
        try:
            project = self._update()
            train(project)
            return project
        finally:
            self.runtime.first_scans.release()

    @property
    def config(self) -> RepoConfig:
        return self._checked_config[0]

    @property
    def mistake(self) -> ConfigMistake | None:
        return self._checked_config[1]

    def commit_url(self, sha: str) -> str:
        return f"{self.api.web_url}/commit/{sha}"

    def fetch(self, refs: str) -> Clone:
        directory = mirror_directory(self.runtime.settings, self.tracked.repository)
        try:
            return mirror.fetch(directory, f"{self.api.web_url}.git", [f"+{refs}:{refs}"], self.api.token())
        except mirror.FetchError:
            self.api.token(renew=True)  # Git does not say whether the token was the trouble.
            raise

    def remember(self, **values: object) -> None:
        update_tracked(self.runtime.engine, self.tracked.github_id, **values)

    def refresh_report_soon(self) -> None:
        due = math.ceil(time.time() / REFRESH_DELAY) * REFRESH_DELAY
        origin = Origin.known(self.tracked)
        job = Job(f"refresh:{origin.github_id}:{due}", origin, Refresh("change"), due=due)
        if all(job.id != other.id for other in self.follow_ups):
            self.follow_ups.append(job)

    @cached_property
    def _checked_config(self) -> tuple[RepoConfig, ConfigMistake | None]:
        config, mistake = check_config(self.project)
        if config != stored_config(self.tracked):
            self.remember(config=msgspec.to_builtins(config))
            self.refresh_report_soon()
        return config, mistake

    def _update(self) -> Project:
        clone, branch = self.fetch("refs/heads/*"), f"refs/heads/{self.tracked.default_branch}"
        if find_commit(clone, branch) is None:
            raise NothingThere
        clone.run("symbolic-ref", "HEAD", branch)  # The command line reads the same mirror.
        project = self.runtime.take_project(self.tracked.github_id)
        project = project or Project(
            self.runtime.settings, self.runtime.engine, self.tracked.repository, clone
        )
        project.update()
        self.runtime.keep_project(self.tracked.github_id, project)
        return project


def find_commit(clone: Clone, revision: str | None) -> str | None:
    try:
        return clone.resolve(revision) if revision else None
    except EmblemError:
        return None


def is_ancestor(clone: Clone, sha: str, tip: str | None) -> bool:
    return bool(tip and find_commit(clone, sha)) and not clone.run("rev-list", "-1", sha, f"^{tip}")
