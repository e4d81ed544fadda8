"""What the App does in its own name: tokens, installations and the delivery log."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, TypeVar

from cryptography.hazmat.primitives.serialization import load_pem_private_key
from github import Auth

from bot.github.client import Client
from bot.github.credentials import Credentials
from bot.github.errors import NotInstalled, Refused, Unavailable
from bot.github.pacing import Pacer
from bot.github.tokens import Token

T = TypeVar("T")


class GitHubApp:
    """Shared by all threads; each call opens its own connection."""

    def __init__(self, github_url: str, credentials: Credentials) -> None:
        self.github_url = github_url
        self.app_id = credentials.app_id
        # Given as text, the key would be parsed and validated for every request.
        key: Callable[[], Any] = cache(partial(load_pem_private_key, credentials.private_key.encode(), None))
        self._auth = Auth.AppAuth(credentials.app_id, key)
        self._own_pacer = Pacer()
        self._delivery_pacer = Pacer()  # Apart, so that a backlog never holds up a token.
        self._pacers: defaultdict[int, Pacer] = defaultdict(Pacer)
        self._tokens: dict[tuple[int, int | None], Token] = {}

    def describe(self) -> dict[str, Any]:
        return self._client().request("GET", "/app")

    def webhook_url(self) -> str:
        return self._client().request("GET", "/app/hook/config").get("url", "")

    def installations(self) -> Iterator[dict[str, Any]]:
        return self._client().pages("/app/installations")

    def repositories(self, installation_id: int) -> list[dict[str, Any]]:
        return self.as_installation(
            installation_id, None, lambda c: list(c.pages("/installation/repositories", "repositories"))
        )

    def deliveries(self) -> Iterator[dict[str, Any]]:
        """Newest first."""
        return self._client(self._delivery_pacer).pages("/app/hook/deliveries")

    def redeliver(self, delivery_id: int) -> None:
        self._client(self._delivery_pacer).request("POST", f"/app/hook/deliveries/{delivery_id}/attempts")

    def token(self, installation_id: int, github_id: int | None, renew: bool = False) -> str:
        """A token that opens only the repository `github_id`, or with None the whole installation."""
        return self._token(installation_id, github_id, renew).text

    def as_installation(
        self, installation_id: int, github_id: int | None, call: Callable[[Client], T], renew: bool = False
    ) -> T:
        token = self._token(installation_id, github_id, renew)
        try:
            result = call(Client(self.github_url, Auth.Token(token.text), self._pacers[installation_id]))
        except Refused as error:
            if token.may_be_lagging(error):
                raise Unavailable(f"{error}; the token is new, and may not work yet") from error
            if renew or not token.may_be_stale(error):
                raise
            return self.as_installation(installation_id, github_id, call, renew=True)
        token.has_worked = True
        return result

    def _token(self, installation_id: int, github_id: int | None, renew: bool) -> Token:
        token = self._tokens.get((installation_id, github_id))
        if token and not token.is_expiring() and (not renew or token.is_unproven()):
            return token
        scope = {"repository_ids": [github_id]} if github_id else {}
        try:
            reply = self._client().request(
                "POST", f"/app/installations/{installation_id}/access_tokens", scope
            )
        except Refused as error:
            if error.status == 401:  # The operator can mend this, and the work should wait for that.
                raise Unavailable(f"{error}; run `emblem doctor`") from error
            if error.status in (404, 422):
                raise NotInstalled(installation_id) from error
            raise
        token = self._tokens[installation_id, github_id] = Token.described(reply)
        return token

    def _client(self, pacer: Pacer | None = None) -> Client:
        return Client(self.github_url, self._auth, pacer or self._own_pacer)
