"""What a job works with: one repository's API, posts and mirror."""

import math
import time
from collections import OrderedDict
from threading import BoundedSemaphore, Lock

import msgspec
from sqlalchemy import Engine

from bot.analysis import pipeline
from bot.analysis.snapshot import Snapshot
from bot.git import mirror
from bot.git.clone import Clone
from bot.github.app import GitHubApp
from bot.github.credentials import Credentials
from bot.github.errors import Unavailable
from bot.github.repository import RepositoryApi
from bot.handlers.tasks import Job, Origin, Refresh
from bot.project.config import RepoConfig
from bot.project.project import Project, mirror_directory
from bot.settings import Settings
from bot.store.posts import Posts
from bot.store.tracked import Tracked, update_tracked

PROJECTS_IN_MEMORY = 24
FIRST_SCANS_AT_ONCE = 4  # Half the queue's threads, so that a large installation leaves room for other work.
REFRESH_DELAY = 3  # Answers given within this many seconds share one refresh.


class Runtime:
    """What jobs share."""

    def __init__(self, settings: Settings, engine: Engine, credentials: Credentials) -> None:
        self.settings = settings
        self.engine = engine
        self.app = GitHubApp(settings.github_url, credentials)
        self.first_scans = BoundedSemaphore(FIRST_SCANS_AT_ONCE)
        self._projects: OrderedDict[int, Project] = OrderedDict()
        self._lock = Lock()

    def project(self, tracked: Tracked) -> Project:
        """The most lately used ones stay in memory, with their history and models."""
        settings, repository = self.settings, tracked.repository
        with self._lock:
            project = self._projects.pop(tracked.github_id, None)
            if project is None or project.repository != repository:
                project = Project(
                    settings, self.engine, repository, Clone.mirror(mirror_directory(settings, repository))
                )
            self._projects[tracked.github_id] = project
            if len(self._projects) > PROJECTS_IN_MEMORY:
                self._projects.popitem(last=False)
        return project

    def drop_project(self, github_id: int) -> None:
        with self._lock:
            self._projects.pop(github_id, None)


def stored_config(tracked: Tracked) -> RepoConfig:
    return msgspec.convert(tracked.config, RepoConfig)


class JobContext:
    def __init__(self, runtime: Runtime, job: Job, tracked: Tracked, follow_ups: list[Job]) -> None:
        self.runtime = runtime
        self.job = job
        self.tracked = tracked
        self.api = RepositoryApi(runtime.app, tracked.installation_id, tracked.github_id, tracked.name)
        self.posts = Posts(runtime.engine, tracked.repository_id)
        self.project = runtime.project(tracked)
        self.follow_ups = follow_ups

    def sync(self) -> Snapshot:
        """Catch up with GitHub. The mirror is the truth; an event only says when to look."""
        is_first = not (self.project.clone.path / "HEAD").exists()
        if is_first and not self.runtime.first_scans.acquire(blocking=False):
            raise Unavailable("waiting for other repositories' first scans")
        try:
            self.project.fetch = lambda: self._fetch_branches(is_first)
            snapshot = pipeline.sync(self.project)
        finally:
            if is_first:
                self.runtime.first_scans.release()
        if snapshot.config != stored_config(self.tracked):
            self.update_tracked(config=msgspec.to_builtins(snapshot.config))
            self.refresh_report_soon()
        return snapshot

    def commit_url(self, sha: str) -> str:
        return f"{self.api.web_url}/commit/{sha}"

    def fetch(self, refs: str) -> None:
        try:
            mirror.fetch(
                self.project.clone.path, f"{self.api.web_url}.git", [f"+{refs}:{refs}"], self.api.token()
            )
        except mirror.FetchError:
            self.api.token(renew=True)  # Git does not say whether the token was the trouble.
            raise

    def update_tracked(self, **values: object) -> None:
        update_tracked(self.runtime.engine, self.tracked.github_id, **values)

    def refresh_report_soon(self) -> None:
        due = math.ceil(time.time() / REFRESH_DELAY) * REFRESH_DELAY
        origin = Origin.known(self.tracked)
        job = Job(f"refresh:{origin.github_id}:{due}", origin, Refresh("change"), due=due)
        if all(job.id != other.id for other in self.follow_ups):
            self.follow_ups.append(job)

    def _fetch_branches(self, is_first: bool) -> None:
        self.fetch("refs/heads/*")
        branch = f"refs/heads/{self.tracked.default_branch}"
        if is_first or self.project.branch != branch:
            self.project.clone.point_head_at(branch)  # The command line reads the same mirror.
            self.project.branch = branch
