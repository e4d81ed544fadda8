"""Signing a person in through the App's OAuth, and asking GitHub what that person may see."""

import secrets
from typing import NamedTuple

from authlib.integrations.requests_client import OAuth2Session, OAuthError
from github import Auth
from requests import RequestException

from bot.github.client import TIMEOUT, Client
from bot.github.credentials import Credentials
from bot.github.errors import Refused, Unavailable
from bot.github.pacing import Pacer


class Attempt(NamedTuple):
    """What ties GitHub's reply to the browser that asked: OAuth's state, and PKCE's verifier."""

    state: str
    verifier: str


class OAuth:
    def __init__(self, github_url: str, credentials: Credentials, callback_url: str) -> None:
        self._url = f"{github_url}/login/oauth"
        self._session = OAuth2Session(
            credentials.client_id,
            credentials.client_secret,
            redirect_uri=callback_url,
            token_endpoint_auth_method="client_secret_post",
            code_challenge_method="S256",
            default_timeout=TIMEOUT,
        )

    def begin(self) -> tuple[str, Attempt]:
        """Where to send the browser."""
        verifier = secrets.token_urlsafe(48)
        url, state = self._session.create_authorization_url(f"{self._url}/authorize", code_verifier=verifier)
        return url, Attempt(state, verifier)

    def finish(self, code: str, attempt: Attempt) -> str:
        """The person's token. GitHub reports a bad code or secret with status 200."""
        try:
            with self._session as session:
                reply = session.fetch_token(
                    f"{self._url}/access_token", code=code, code_verifier=attempt.verifier
                )
            return reply["access_token"]
        except OAuthError as error:
            raise Refused(401, f"GitHub refused the sign-in: {error.description or error.error}") from None
        except (RequestException, KeyError):
            raise Unavailable("GitHub did not complete the sign-in") from None


class UserApi:
    """A user's token reaches only what both that person and the App may."""

    def __init__(self, github_url: str, token: str) -> None:
        self._client = Client(github_url, Auth.Token(token), Pacer())

    def login(self) -> str:
        return self._client.request("GET", "/user")["login"]

    def repositories(self) -> dict[int, bool]:
        """Those that the person was given access to, by id, with whether that includes writing."""
        return {
            repository["id"]: bool(repository.get("permissions", {}).get("push"))
            for installation in list(self._client.pages("/user/installations", "installations"))
            if not installation.get("suspended_at")
            for repository in self._client.pages(
                f"/user/installations/{installation['id']}/repositories", "repositories"
            )
        }

    def repository(self, name: str) -> tuple[int, bool] | None:
        """The id of `owner/name` and whether the person may write there, if they may read it."""
        try:
            repository = self._client.request("GET", f"/repos/{name}")
        except Refused as error:
            if error.status == 401:
                raise
            return None
        return repository["id"], bool(repository.get("permissions", {}).get("push"))
