"""Requests to GitHub's REST API, through PyGithub, each sent exactly once."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from github import Auth, Github
from prometheus_client import Counter
from requests import RequestException

from bot.github.addresses import api_url
from bot.github.errors import Refused, Unavailable
from bot.github.pacing import Pacer

TIMEOUT = 15
PAGE_SIZE = 100
MAX_PAGES = 100

REQUESTS = Counter("emblem_github_requests", "API requests, by reply", ["status"])


class Client:
    """One connection, for one thread."""

    def __init__(self, github_url: str, auth: Auth.Auth | None, pacer: Pacer) -> None:
        self._pacer = pacer
        # PyGithub's own retries repeat POSTs, and its pauses sleep; the job queue does both safely.
        self._requester = Github(
            auth=auth,
            base_url=api_url(github_url),
            timeout=TIMEOUT,
            user_agent="emblem",
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester

    def request(self, verb: str, path: str, body: dict[str, Any] | None = None) -> Any:
        return self._send(verb, path, {}, body)[1]

    def pages(self, path: str, key: str | None = None, **query: Any) -> Iterator[dict[str, Any]]:
        """The items of a listing, fetched as they are needed. `key` names the list inside each page."""
        query["per_page"] = PAGE_SIZE
        for _ in range(MAX_PAGES):
            headers, page = self._send("GET", path, query, None)
            yield from page[key] if key else page
            following = re.search(r'<([^>]*)>;\s*rel="next"', headers.get("link", ""))
            if not following:
                return
            query = dict(parse_qsl(urlsplit(following[1]).query))

    def _send(self, verb: str, path: str, query: dict[str, Any], body: Any) -> tuple[dict[str, Any], Any]:
        self._pacer.admit(is_write=verb != "GET" and path.startswith("/repos/"))
        try:
            status, headers, text = self._requester.requestJson(verb, path, query, input=body)
            if status in (302, 307) and "location" in headers:
                # A renamed repository. Only the path is used, so the token stays on our GitHub.
                moved = urlsplit(headers["location"]).path.removeprefix("/api/v3")
                status, headers, text = self._requester.requestJson(verb, moved, query, input=body)
        except RequestException as error:
            REQUESTS.labels("none").inc()
            raise Unavailable(f"no reply from {self._requester.base_url} ({type(error).__name__})") from None
        REQUESTS.labels(status).inc()
        try:
            reply = json.loads(text or "{}")
        except ValueError:
            reply = None
        message = str(reply.get("message", "")) if isinstance(reply, dict) and status >= 400 else ""
        self._pacer.observe(status, headers, message)
        problem = f"GitHub answered {status} {message}".strip()
        if 400 <= status < 500 and status != 408:
            needed = headers.get("x-accepted-github-permissions")
            raise Refused(status, problem + (f" (needs {needed})" if needed and status == 403 else ""))
        if status >= 300 or reply is None:
            raise Unavailable(problem if status >= 300 else "GitHub's reply was not JSON")
        return headers, reply
