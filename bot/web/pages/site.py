"""What the pages need from whoever serves them: the App, or `emblem web`."""

import time
from typing import NamedTuple, Protocol

from flask import abort, current_app, g, session, url_for

from bot.analysis.report.summary import Summary
from bot.analysis.risk.check import ChangeRisk
from bot.analysis.snapshot import Snapshot
from bot.project.stages import NotReady
from bot.store.answers import Verdict
from bot.views.html.rendering import render
from bot.web.pages.reader import Reader

LEARNING_SECONDS = 2  # How long a request waits for an answer to take effect.


class Listing(NamedTuple):
    name: str  # owner/name
    summary: Summary | None
    synced_at: float | None
    problem: str  # Why the last sync failed, or none is made.


class PostedCheck(NamedTuple):
    base: str
    result: ChangeRisk


class Opened(Protocol):
    """A repository that the viewer may read."""

    listing: Listing
    reader: Reader
    can_write: bool

    def is_behind(self, snapshot: Snapshot) -> bool:
        """Whether newer commits are known to exist."""

    def ask_for_sync(self) -> None: ...

    def say(self, sha: str, verdict: Verdict) -> None: ...

    def posted_check(self, sha: str) -> PostedCheck | None: ...


class Site(Protocol):
    def path_prefix(self) -> str:
        """What a proxy puts before our addresses."""

    def welcome(self) -> str:
        """The page for someone who is not signed in. It names no repository."""

    def listings(self) -> list[Listing]: ...

    def open(self, name: str) -> Opened | None:
        """None for a repository that the viewer may not read, as for one that does not exist."""


def site() -> Site:
    return current_app.extensions["site"]


def url(endpoint: str, **values: str | None) -> str:
    return site().path_prefix() + url_for(endpoint, **values)  # type: ignore[arg-type]


def repository_url(endpoint: str, **values: str | None) -> str:
    owner, _, name = g.opened.listing.name.partition("/")
    return url(endpoint, owner=owner, name=name, **values)


def page(template: str, /, **values: object) -> str:
    return render(
        f"pages/{template}.html",
        url=url,
        repository_url=repository_url,
        commit_url=lambda sha: repository_url("repository.commit", sha=sha),
        viewer=session.get("login"),
        can_sign_out="token" in session,
        csrf=session.get("csrf"),
        opened=g.get("opened"),
        is_stale=g.get("is_stale", False),
        **values,
    )


def current_snapshot(opened: Opened) -> Snapshot:
    """The newest that is stored. If a newer one is due, it is asked for, and the page says so."""
    is_current, snapshot = opened.reader.load(), opened.reader.snapshot
    if not (is_current and snapshot) or opened.is_behind(snapshot):
        opened.ask_for_sync()
        g.is_stale = True
    if snapshot is None:
        raise NotReady
    return snapshot


def say_and_wait(opened: Opened, sha: str, verdict: Verdict) -> None:
    """The answer is safe once stored. The wait only lets the next page show its effect."""
    if not opened.can_write:
        abort(403, "Only people with write access can answer.")
    before = current_snapshot(opened)
    if sha not in before.history.position:
        abort(404)
    opened.say(sha, verdict)
    deadline = time.monotonic() + LEARNING_SECONDS
    while time.monotonic() < deadline:
        if opened.reader.load() and (now := opened.reader.snapshot) and now.answers is not before.answers:
            return
        time.sleep(0.04)
