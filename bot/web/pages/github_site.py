"""The App's pages: GitHub says who may see and answer what."""

import hashlib
import time
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Lock
from urllib.parse import urlsplit

import msgspec
from flask import session

from bot.analysis.report.summary import Summary
from bot.analysis.snapshot import Snapshot
from bot.git.clone import Clone
from bot.github.credentials import public_url
from bot.github.payloads import FullName
from bot.github.user import UserApi
from bot.handlers.common.statements import submit_answer
from bot.project.project import mirror_directory
from bot.project.stored import StoredProject
from bot.store.answers import Verdict
from bot.store.posts import Posts
from bot.store.tracked import State, Tracked, list_tracked
from bot.web.pages.reader import Reader
from bot.web.pages.site import Listing, PostedCheck, page
from bot.web.server import Server
from bot.worker.wanted import want_snapshot

ACCESS_SECONDS = 240  # Withdrawn access ends within five minutes.
READERS_IN_MEMORY = 6
SHOWN_STATES = {State.ACTIVE: "", State.ARCHIVED: "It is archived, so Emblem does nothing there."}


@dataclass
class _Access:
    can_write: dict[int, bool]  # By GitHub's id, for the repositories that the viewer may read.
    asked_at: float
    others: dict[str, tuple[int, bool] | None] = field(default_factory=dict)  # By name: public ones, or None.


class GitHubSite:
    def __init__(self, server: Server) -> None:
        self._server, self._lock = server, Lock()
        self._access: dict[bytes, _Access] = {}  # By a hash of the token.
        self._readers: OrderedDict[int, Reader] = OrderedDict()

    def path_prefix(self) -> str:
        return urlsplit(public_url(self._server.settings)).path

    def welcome(self) -> str:
        credentials = self._server.credentials
        state = "running" if self._server.worker.is_alive else "stopped" if credentials else "not set up"
        return page("welcome", state=state, can_sign_in=bool(credentials and credentials.client_id))

    def listings(self) -> list[Listing]:
        readable = self._viewers_access().can_write
        return [_listing(tracked) for tracked in self._shown() if tracked.github_id in readable]

    def open(self, name: str) -> "OpenedOnGitHub | None":
        try:
            name = msgspec.convert(name, FullName).lower()
        except msgspec.ValidationError:
            return None
        access, named = self._viewers_access(), [t for t in self._shown() if t.name.lower() == name]
        tracked = next((each for each in named if each.github_id in access.can_write), None)
        if tracked:
            return OpenedOnGitHub(
                self._server, tracked, self._reader(tracked), access.can_write[tracked.github_id]
            )
        # GitHub is asked whether or not we know the name, so that the time taken tells nothing either.
        if name not in access.others:
            access.others[name] = self._api().repository(name)
        github_id, can_write = access.others[name] or (None, False)
        tracked = next((each for each in named if each.github_id == github_id), None)
        return OpenedOnGitHub(self._server, tracked, self._reader(tracked), can_write) if tracked else None

    def _shown(self) -> list[Tracked]:
        return [tracked for tracked in list_tracked(self._server.engine) if tracked.state in SHOWN_STATES]

    def _api(self) -> UserApi:
        return UserApi(self._server.settings.github_url, session["token"])

    def _viewers_access(self) -> _Access:
        key, now = hashlib.sha256(session["token"].encode()).digest(), time.monotonic()
        with self._lock:
            self._access = {
                k: each for k, each in self._access.items() if now - each.asked_at < ACCESS_SECONDS
            }
            access = self._access.get(key)
        if access is None:
            access = _Access(self._api().repositories(), now)
            with self._lock:
                self._access[key] = access
        return access

    def _reader(self, tracked: Tracked) -> Reader:
        settings, repository = self._server.settings, tracked.repository
        with self._lock:
            reader = self._readers.pop(tracked.github_id, None)
            if reader is None or reader.project.repository != repository:
                clone = Clone.mirror(mirror_directory(settings, repository))
                reader = Reader(StoredProject(settings, self._server.engine, repository, clone))
            self._readers[tracked.github_id] = reader
            if len(self._readers) > READERS_IN_MEMORY:
                self._readers.popitem(last=False)
        return reader


class OpenedOnGitHub:
    def __init__(self, server: Server, tracked: Tracked, reader: Reader, can_write: bool) -> None:
        self._server, self._tracked = server, tracked
        self.listing, self.reader = _listing(tracked), reader
        self.can_write = can_write and tracked.state == State.ACTIVE

    def is_behind(self, snapshot: Snapshot) -> bool:
        """Another replica may have handled the last push."""
        tip = self._tracked.pushed_tip
        return tip is not None and all(step.sha != tip for step in reversed(snapshot.history.steps))

    def ask_for_sync(self) -> None:
        want_snapshot(self._server.settings, self._tracked.github_id)

    def say(self, sha: str, verdict: Verdict) -> None:
        submit_answer(self._server.engine, self._tracked, session["login"], sha, verdict)

    def posted_check(self, sha: str) -> PostedCheck | None:
        for post in reversed(Posts(self._server.engine, self._tracked.repository_id).on_commit(sha)):
            with suppress(KeyError, msgspec.ValidationError):  # Another kind of check, or another version's.
                return msgspec.convert(post.details["scored"], PostedCheck)
        return None


def _listing(tracked: Tracked) -> Listing:
    try:
        summary = msgspec.convert(tracked.summary, Summary)
    except msgspec.ValidationError:
        summary = None
    has_failed = (tracked.failed_at or 0) > (tracked.succeeded_at or 0)
    problem = SHOWN_STATES[State(tracked.state)] or (tracked.error if has_failed else None)
    if not problem and tracked.succeeded_at and tracked.pushed_tip is None:
        problem = "It has no commits yet."
    return Listing(tracked.name, summary, tracked.succeeded_at, problem or "")
