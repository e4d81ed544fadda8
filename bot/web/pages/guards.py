"""What protects every page: an encrypted session cookie, CSRF tokens and a strict content policy."""

import json
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from flask import Flask, Response, abort, request, session
from flask.sessions import SecureCookieSessionInterface
from itsdangerous import BadSignature

SESSION_LIFETIME = timedelta(hours=8)  # That of GitHub's user tokens.
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class EncryptedSessions(SecureCookieSessionInterface):
    """Flask only signs its cookie, and ours holds a token. Nothing is stored, so replicas share sessions."""

    def __init__(
        self, secret: Callable[[], str | None], is_https: Callable[[], bool], cookie_name: str
    ) -> None:
        self._secret, self._is_https, self._cookie_name = secret, is_https, cookie_name

    def get_signing_serializer(self, app: Flask) -> Any:
        return _Cipher(secret) if (secret := self._secret()) else None

    def get_cookie_name(self, app: Flask) -> str:
        # The prefix keeps a neighbouring subdomain from planting a session.
        return f"__Host-{self._cookie_name}" if self._is_https() else self._cookie_name

    def get_cookie_secure(self, app: Flask) -> bool:
        return self._is_https()

    def get_cookie_samesite(self, app: Flask) -> str:
        return "Lax"


class _Cipher:
    def __init__(self, secret: str) -> None:
        key = HKDF(SHA256(), 32, None, b"emblem sessions").derive(secret.encode())
        self._fernet = Fernet(urlsafe_b64encode(key))

    def dumps(self, values: dict[str, Any]) -> str:
        return self._fernet.encrypt(json.dumps(values).encode()).decode()

    def loads(self, cookie: str, max_age: int) -> dict[str, Any]:
        try:
            return json.loads(self._fernet.decrypt(cookie.encode(), max_age))
        except InvalidToken:
            raise BadSignature("not our cookie") from None


def start_session(**values: str) -> None:
    session.clear()
    session.update(values, csrf=secrets.token_urlsafe())


def matches(given: str, secret: str | None) -> bool:
    return secret is not None and secrets.compare_digest(given.encode(), secret.encode())


def require_csrf_token() -> None:
    if request.method == "POST" and not matches(request.form.get("csrf", ""), session.get("csrf")):
        abort(403, "This form has expired. Go back, reload the page and try again.")


def add_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response
