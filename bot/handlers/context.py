"""What a job works with: one repository's API, posts and mirror."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from sqlalchemy import Engine

from bot.analysis import pipeline
from bot.analysis.report.report import Report
from bot.analysis.report.summary import summarise
from bot.analysis.snapshot import Snapshot
from bot.git import mirror
from bot.github.app import GitHubApp
from bot.github.credentials import Credentials, load_credentials, public_url
from bot.github.repository import RepositoryApi
from bot.handlers.tasks import Job, Origin, Refresh
from bot.history.change import Change
from bot.project.config import RepoConfig
from bot.project.mirrors import MirrorProjects, is_scanned, mark_scanned
from bot.settings import Settings
from bot.store.posts import Posts
from bot.store.tracked import Tracked, update_tracked

REFRESH_DELAY = 3  # Answers given within this many seconds share one refresh.
SHORT_SCAN = 250  # Commits. A longer scan would keep the interpreter from other repositories' checks.


class ScanNeeded(Exception):
    """The job must wait for a long scan, after which it runs again from its start."""


class Runtime:
    """What jobs share."""

    def __init__(
        self, settings: Settings, engine: Engine, credentials: Credentials, queues_scans: bool = False
    ) -> None:
        """Without `queues_scans`, a job makes even a long scan itself."""
        self.settings = settings
        self.engine = engine
        self.app = GitHubApp(settings.github_url, credentials)
        self.queues_scans = queues_scans
        self.projects = MirrorProjects(settings, engine)


def stored_config(tracked: Tracked) -> RepoConfig:
    """Another version may have stored it, so a setting that this one cannot read takes its default."""
    return msgspec.convert(_readable(tracked.config, lambda whole: whole) or {}, RepoConfig)


def _readable(value: Any, place: Callable[[Any], Any]) -> Any:
    """The part of `value` that is valid where `place` puts it in the settings, or None."""
    with suppress(msgspec.ValidationError):
        msgspec.convert(place(value), RepoConfig)
        return value
    if not isinstance(value, dict):
        return None

    def under(key: str) -> Callable[[Any], Any]:
        return lambda part: place({key: part})

    parts = {key: _readable(part, under(key)) for key, part in value.items()}
    return {key: part for key, part in parts.items() if part is not None} or None


class JobContext:
    def __init__(self, runtime: Runtime, job: Job, tracked: Tracked, follow_ups: list[Job]) -> None:
        self.runtime = runtime
        self.job = job
        self.tracked = tracked
        self.api = RepositoryApi(runtime.app, tracked.installation_id, tracked.github_id, tracked.name)
        self.posts = Posts(runtime.engine, tracked.repository_id)
        self.project = runtime.projects.get(tracked.repository)
        self.follow_ups = follow_ups
        self.last_change: Change | None = None

    def sync(self, *refs: str) -> Snapshot:
        """Catch up with GitHub's branches and `refs`. The mirror is the truth; an event says when to look."""
        if self.runtime.queues_scans and not is_scanned(self.project):
            raise ScanNeeded
        self.fetch_branches(*refs)
        snapshot = pipeline.sync(self.project, self._leave_long_scan)
        if msgspec.to_builtins(snapshot.config) != self.tracked.config:
            self.update_tracked(config=msgspec.to_builtins(snapshot.config))
        if snapshot.config != stored_config(self.tracked):
            self.refresh_report_soon()
        return snapshot

    def fetch_branches(self, *refs: str) -> None:
        is_new = not (self.project.clone.path / "HEAD").exists()
        self.fetch("refs/heads/*", "refs/tags/*", *refs)
        branch = f"refs/heads/{self.tracked.default_branch}"
        if is_new or self.project.branch != branch:
            self.project.clone.point_head_at(branch)  # The command line reads the same mirror.
            self.project.branch = branch

    def fetch(self, *refs: str) -> None:
        refspecs = [f"+{ref}:{ref}" for ref in refs]
        try:
            mirror.fetch(self.project.clone.path, f"{self.api.web_url}.git", refspecs, self.api.token())
        except mirror.FetchError:
            self.api.token(renew=True)  # Git does not say whether the token was the trouble.
            raise

    def commit_url(self, sha: str) -> str:
        return f"{self.api.web_url}/commit/{sha}"

    def update_tracked(self, **values: object) -> None:
        update_tracked(self.runtime.engine, self.tracked.github_id, **values)

    def page_url(self, path: str = "") -> str:
        """An address below the repository's live report. Empty where nobody could sign in to see it."""
        address, credentials = public_url(self.runtime.settings), load_credentials(self.runtime.settings)
        is_served = address and credentials and credentials.client_id
        return f"{address}/r/{self.tracked.name}{path}" if is_served else ""

    def store_summary(self, report: Report) -> None:
        """For the overview page, which opens no snapshot."""
        self.update_tracked(summary=msgspec.to_builtins(summarise(report)))

    def refresh_report_soon(self) -> None:
        due = math.ceil(time.time() / REFRESH_DELAY) * REFRESH_DELAY
        origin = Origin.known(self.tracked)
        job = Job(f"refresh:{origin.github_id}:{due}", origin, Refresh("change"), due=due)
        if all(job.id != other.id for other in self.follow_ups):
            self.follow_ups.append(job)

    def _leave_long_scan(self, _done: int, total: int) -> None:
        """After a large push, a force push, a new default branch or a lost cache."""
        if self.runtime.queues_scans and total > SHORT_SCAN:
            mark_scanned(self.project, False)
            raise ScanNeeded
