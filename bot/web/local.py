"""`emblem web`: the same pages for local clones, behind a one-time link."""

import re
import secrets
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from flask import Blueprint, Flask, abort, redirect, request, session
from flask.typing import ResponseReturnValue

from bot.analysis.answers.recording import local_user, record_answers
from bot.analysis.pipeline import sync
from bot.analysis.report.summary import summarise, window_report
from bot.analysis.snapshot import Snapshot
from bot.errors import EmblemError
from bot.project.project import EmptyRepository, Project
from bot.project.stored import StoredProject
from bot.store.answers import Verdict
from bot.web.pages.guards import EncryptedSessions, matches, start_session
from bot.web.pages.home import MAX_FORM_BYTES, add_pages
from bot.web.pages.reader import Reader
from bot.web.pages.site import Listing, page

HOSTS = ["127.0.0.1", "localhost"]  # Any other name would let a web site rebind its DNS to us.


class LocalClone:
    can_write = True

    def __init__(self, name: str, project: Project, background: ThreadPoolExecutor) -> None:
        self._project, self._background = project, background
        self._waiting: Future[None] | None = None
        self.listing = Listing(name, None, None, "")
        self.reader = Reader(
            StoredProject(project.settings, project.engine, project.repository, project.clone)
        )

    def is_behind(self, snapshot: Snapshot) -> bool:
        return self._project.clone.find("HEAD") != snapshot.history.tip

    def ask_for_sync(self) -> None:
        if self._waiting is None or self._waiting.running() or self._waiting.done():
            self._waiting = self._background.submit(self._sync)

    def say(self, sha: str, verdict: Verdict) -> None:
        record_answers(self.reader.project, [sha], verdict, local_user(self._project), "page")
        self.ask_for_sync()

    def posted_check(self, sha: str) -> None:
        return None

    def _sync(self) -> None:
        try:
            summary = summarise(window_report(self._project, sync(self._project)))
            self.listing = Listing(self.listing.name, summary, time.time(), "")
        except Exception as error:
            self.listing = self.listing._replace(
                problem="It has no commits yet." if isinstance(error, EmptyRepository) else f"{error}."
            )
            if not isinstance(error, EmblemError):
                raise


class LocalSite:
    def __init__(self, projects: Sequence[Project]) -> None:
        self.background = ThreadPoolExecutor(1)
        self._clones: dict[str, LocalClone] = {}
        for project in projects:
            name = "local/" + re.sub(r"[^\w.-]+", "-", project.repository.name.rpartition("/")[2]).lstrip(".")
            while name in self._clones:
                name += "-2"
            self._clones[name] = LocalClone(name, project, self.background)
            self._clones[name].ask_for_sync()

    def path_prefix(self) -> str:
        return ""

    def welcome(self) -> str:
        return page(
            "problem", title="Emblem", problem="Open the link that `emblem web` printed. It works once."
        )

    def listings(self) -> list[Listing]:
        return [clone.listing for clone in self._clones.values()]

    def open(self, name: str) -> LocalClone | None:
        return self._clones.get(name)


def create_local_app(site: LocalSite) -> tuple[Flask, str]:
    """The application, and the path of its one-time link."""
    app, entrance = Flask(__name__, static_folder=None), Blueprint("entrance", __name__)
    app.config.update(TRUSTED_HOSTS=HOSTS, MAX_CONTENT_LENGTH=MAX_FORM_BYTES)
    secret, unused = secrets.token_urlsafe(32), [secrets.token_urlsafe(24)]

    @entrance.get("/open")
    def enter() -> ResponseReturnValue:
        if unused and matches(request.args.get("token", ""), unused[0]) and unused.pop():
            start_session(login="you")
        if "login" not in session:
            abort(403, "This link has been used. Run `emblem web` again for another.")
        names = [listing.name for listing in site.listings()]
        return redirect(f"/r/{names[0]}" if len(names) == 1 else "/")

    # Browsers share cookies between ports, so each run names its own.
    add_pages(
        app,
        site,
        EncryptedSessions(lambda: secret, lambda: False, f"emblem-{secrets.token_hex(4)}"),
        entrance,
    )
    return app, f"/open?token={unused[0]}"
