"""What the App reads and writes in one repository."""

from collections.abc import Callable
from datetime import UTC, datetime
from itertools import islice
from typing import Any, TypeVar
from urllib.parse import quote

from bot.github.app import GitHubApp
from bot.github.client import PAGE_SIZE, Client
from bot.github.errors import Refused
from bot.github.payloads import Thread, is_bot

T = TypeVar("T")
CLOCK_DRIFT = 600


class RepositoryApi:
    def __init__(self, app: GitHubApp, installation_id: int, github_id: int, name: str) -> None:
        self._app = app
        self._installation_id = installation_id
        self._github_id = github_id
        self._path = f"/repos/{name}"
        self.web_url = f"{app.github_url}/{name}"

    def token(self, renew: bool = False) -> str:
        return self._app.token(self._installation_id, self._github_id, renew)

    def describe(self) -> dict[str, Any]:
        return self._request("GET", "")

    def can_write(self, login: str) -> bool:
        try:
            reply = self._request("GET", f"/collaborators/{quote(login, safe='')}/permission")
        except Refused as error:
            if error.status != 404:
                raise
            return False
        return reply.get("permission") in ("admin", "maintain", "write")

    def pull(self, number: int) -> dict[str, Any]:
        return self._request("GET", f"/pulls/{number}")

    def merge_commit(self, number: int) -> str | None:
        """What a merged pull request landed as. From API version 2026-03-10, only its events say."""
        if sha := self.pull(number).get("merge_commit_sha"):
            return sha
        events = self._authorised(lambda client: list(client.pages(f"{self._path}/issues/{number}/events")))
        return next((event["commit_id"] for event in events if event["event"] == "merged"), None)

    def stop_automatic_suites(self) -> None:
        """GitHub opens a suite on each push. One that gets no check stays queued, and stalls merge bots."""
        app_id = self._app.app_id if self._app.app_id.isdecimal() else self._app.describe()["id"]
        choice = {"auto_trigger_checks": [{"app_id": int(app_id), "setting": False}]}
        self._request("PATCH", "/check-suites/preferences", choice)

    def create_check(self, name: str, sha: str, key: str, content: dict[str, Any]) -> int:
        """Checks are only ever created finished, so a crash cannot leave one pending."""
        run = {"name": name, "head_sha": sha, "external_id": key, "status": "completed"}
        return self._request("POST", "/check-runs", run | content)["id"]

    def update_check(self, check_id: int, content: dict[str, Any]) -> None:
        self._request("PATCH", f"/check-runs/{check_id}", {"status": "completed"} | content)

    def find_check(self, name: str, sha: str, key: str) -> int | None:
        path = f"/commits/{sha}/check-runs"
        query = {"check_name": name, "filter": "all"}
        return self._find(path, lambda run: run.get("external_id") == key, "check_runs", **query)

    def issue(self, number: int) -> dict[str, Any]:
        """GitHub redirects to a transferred issue, which must not pass for one of this repository's."""
        issue = self._request("GET", f"/issues/{number}")
        home = issue.get("repository_url", "").partition("/repos/")[2].lower()
        is_elsewhere = home and f"/repos/{home}" != self._path.lower()  # Or the repository was renamed.
        if issue["number"] != number or (is_elsewhere and home != self.describe()["full_name"].lower()):
            raise Refused(410, f"issue {number} was transferred")
        return issue

    def issue_comment(self, comment_id: int) -> dict[str, Any]:
        return self._request("GET", f"/issues/comments/{comment_id}")

    def create_issue(self, title: str, body: str) -> int:
        return self._request("POST", "/issues", {"title": title, "body": body})["number"]

    def update_issue(self, number: int, **fields: str) -> None:
        self._request("PATCH", f"/issues/{number}", fields)

    def find_issue(self, title: str) -> int | None:
        """Our issue of this title: among the newest, or else among all that we opened."""

        def newest(**query: str) -> list[dict[str, Any]]:
            path = f"{self._path}/issues"
            return self._authorised(lambda c: list(islice(c.pages(path, state="all", **query), PAGE_SIZE)))

        issues = newest()
        if len(issues) == PAGE_SIZE:
            issues += newest(creator=f"{self._app.describe()['slug']}[bot]")
        own = (issue for issue in issues if "pull_request" not in issue and self._is_ours(issue))
        return next((issue["number"] for issue in own if issue["title"] == title), None)

    def create_comment(self, thread: Thread, body: str) -> int:
        return self._request("POST", thread.path, {"body": body})["id"]

    def find_comment(self, thread: Thread, marker: str, since: float) -> int | None:
        start = datetime.fromtimestamp(since - CLOCK_DRIFT, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        query = {"since": start} if thread.number else {}
        return self._find(thread.path, lambda c: marker in c["body"] and self._is_ours(c), None, **query)

    def react(self, thread: Thread, comment_id: int, reaction: str) -> None:
        """Safe to repeat: GitHub keeps one reaction of a kind from each account."""
        comments = "/issues/comments" if thread.number else "/comments"
        self._request("POST", f"{comments}/{comment_id}/reactions", {"content": reaction})

    def _is_ours(self, post: dict[str, Any]) -> bool:
        if app := post.get("performed_via_github_app"):
            return self._app.app_id in (str(app.get("id")), app.get("client_id"))
        author = post.get("user") or {}
        return "user" not in post or is_bot(author.get("login", ""), author.get("type", ""))

    def _find(self, path: str, wanted: Callable[[Any], bool], key: str | None, **query: str) -> int | None:
        def search(client: Client) -> int | None:
            items = client.pages(self._path + path, key, **query)
            return next((item["id"] for item in items if wanted(item)), None)

        return self._authorised(search)

    def _request(self, verb: str, path: str, body: dict[str, Any] | None = None) -> Any:
        return self._authorised(lambda client: client.request(verb, self._path + path, body))

    def _authorised(self, call: Callable[[Client], T]) -> T:
        return self._app.as_installation(self._installation_id, self._github_id, call)
