"""The one-time page that creates the GitHub App from its manifest."""

import secrets
from collections.abc import Callable
from threading import Lock

from flask import Blueprint, Response, abort, g, render_template, request
from flask.typing import ResponseReturnValue

from bot.errors import EmblemError
from bot.github.credentials import Credentials, store_credentials
from bot.github.manifest import convert_manifest, read_manifest
from bot.settings import Settings
from bot.web.environment import public_url


class Setup:
    def __init__(self, settings: Settings, on_created: Callable[[Credentials], None]) -> None:
        self._settings = settings
        self._on_created = on_created
        self._token, self._state = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        self._is_open = True
        self._lock = Lock()
        self.pages = Blueprint("setup", __name__)
        self.pages.get("/setup")(self.form)
        self.pages.get("/setup/done")(self.done)
        self.pages.after_request(_protect)

    def link(self, local_url: str) -> str:
        return f"{local_url}/setup?token={self._token}"

    def form(self) -> ResponseReturnValue:
        if not self._admits("token", self._token):
            return _page(problem="Open the link that emblem serve printed. It changes with each start."), 403
        here = request.url_root.rstrip("/")
        address = public_url() or here
        manifest = read_manifest()
        manifest |= {
            "name": f"{manifest['name']} {secrets.token_hex(2)}",  # Names are unique across GitHub.
            "url": address,
            "hook_attributes": {"url": f"{address}/webhook"},
            "redirect_url": f"{here}/setup/done",
        }
        return _page(manifest=manifest, github_url=self._settings.github_url, state=self._state)

    def done(self) -> ResponseReturnValue:
        with self._lock:
            if not self._admits("state", self._state) or not request.args.get("code"):
                return _page(problem="This reply from GitHub does not belong to this server's setup."), 403
            try:
                credentials, install_url = convert_manifest(self._settings.github_url, request.args["code"])
            except EmblemError as error:
                return _page(problem=f"{error}. Reload this page, or open the setup link again."), 400
            store_credentials(self._settings, credentials)
            self._is_open = False
        self._on_created(credentials)
        return _page(install_url=install_url)

    def _admits(self, parameter: str, secret: str) -> bool:
        if not self._is_open:
            abort(404)
        return secrets.compare_digest(request.args.get(parameter, "").encode(), secret.encode())


def _page(**values: object) -> str:
    g.nonce = secrets.token_urlsafe()
    return render_template("setup.html", nonce=g.nonce, **values)


def _protect(response: Response) -> Response:
    own = f"'nonce-{g.nonce}'" if "nonce" in g else "'none'"
    policy = f"default-src 'none'; script-src {own}; style-src {own}; frame-ancestors 'none'"
    # The address holds the token, so it must reach neither GitHub nor a cache.
    response.headers.update(
        {"Content-Security-Policy": policy, "Referrer-Policy": "strict-origin", "Cache-Control": "no-store"}
    )
    return response
