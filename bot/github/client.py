"""Requests to GitHub's REST API, through PyGithub, each sent exactly once."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from github import Auth, Github
from prometheus_client import Counter
from requests import RequestException
from requests.exceptions import SSLError

from bot.github.addresses import api_url
from bot.github.errors import Refused, Unavailable
from bot.github.pacing import Pacer

TIMEOUT = 15
PAGE_SIZE = 100
MAX_PAGES = 100
API_VERSION = "2022-11-28"  # The one that every Enterprise Server since 3.9 has.
# These come as 422, like a mistake of ours, but pass with time. Each has the seconds to wait.
PASSING_REFUSALS = {"no commit found for sha": 0, "submitted too quickly": 60}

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
        # Settings and tokens are not content, which is what GitHub's limit on writes counts.
        is_write = verb != "GET" and not path.endswith(("/access_tokens", "/preferences"))
        self._pacer.admit(is_write, is_report=bool(re.search(r"/issues(/\d+)?$", path)))
        status, headers, reply = self._exchange(
            verb, path, query, body, {"X-GitHub-Api-Version": API_VERSION}
        )
        if status in (400, 410) and "version" in _reason(reply).lower():  # GitHub retires old versions.
            status, headers, reply = self._exchange(verb, path, query, body, {})
        reason = _reason(reply) if status >= 400 else ""
        self._pacer.observe(status, headers, reason)
        problem = f"GitHub answered {status} {reason}".strip()
        for words, wait in PASSING_REFUSALS.items():
            if words in reason.lower():
                raise Unavailable(problem, wait)
        if 400 <= status < 500 and status != 408:
            needs = headers.get("x-accepted-github-permissions", "") if status == 403 else ""
            raise Refused(status, problem, needs)
        if status >= 300 or reply is None:
            raise Unavailable(problem if status >= 300 else "GitHub's reply was not JSON")
        return headers, reply

    def _exchange(
        self, verb: str, path: str, query: dict[str, Any], body: Any, sent: dict[str, str]
    ) -> tuple[int, dict[str, Any], Any]:
        try:
            status, headers, text = self._requester.requestJson(verb, path, query, sent, body)
            if status in (302, 307) and "location" in headers:
                # A renamed repository. Only the path is used, so the token stays on our GitHub.
                moved = urlsplit(headers["location"]).path.removeprefix("/api/v3")
                status, headers, text = self._requester.requestJson(verb, moved, query, sent, body)
        except (RequestException, RuntimeError) as error:  # The second is for a 301 to another host.
            REQUESTS.labels("none").inc()
            cause = type(error).__name__
            if isinstance(error, SSLError) and "CERTIFICATE_VERIFY_FAILED" in str(error):
                cause = "its certificate is not trusted; name its authority's in REQUESTS_CA_BUNDLE"
            raise Unavailable(f"no reply from {self._requester.base_url} ({cause})") from None
        REQUESTS.labels(status).inc()
        try:
            return status, headers, json.loads(text or "{}")
        except ValueError:
            return status, headers, None


def _reason(reply: Any) -> str:
    """`message` is often only "Validation Failed". `errors` is a text, or a list of texts or objects."""
    if not isinstance(reply, dict):
        return ""
    errors = reply.get("errors") or []
    details = [
        error.get("message") or f"{error.get('field', '')} {error.get('code', '')}".strip()
        if isinstance(error, dict)
        else error
        for error in (errors if isinstance(errors, list) else [errors])
    ]
    return ": ".join(filter(None, [str(reply.get("message", "")), "; ".join(map(str, details))]))[:500]
