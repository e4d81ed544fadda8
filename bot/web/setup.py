"""The one-time page that creates the GitHub App from its manifest."""

import secrets

from flask import Blueprint, Response, abort, g, render_template, request
from flask.typing import ResponseReturnValue

from bot.errors import EmblemError
from bot.github.credentials import store_credentials
from bot.github.manifest import convert_manifest, read_manifest
from bot.web.environment import public_url
from bot.web.server import server_of

blueprint = Blueprint("setup", __name__)


@blueprint.get("/setup")
def form() -> ResponseReturnValue:
    server = server_of()
    if not _admits("token", server.setup_token):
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
    return _page(manifest=manifest, github_url=server.settings.github_url, state=server.setup_state)


@blueprint.get("/setup/done")
def done() -> ResponseReturnValue:
    server = server_of()
    with server.setup_lock:
        if not _admits("state", server.setup_state) or not request.args.get("code"):
            return _page(problem="This reply from GitHub does not belong to this server's setup."), 403
        try:
            credentials, install_url = convert_manifest(server.settings.github_url, request.args["code"])
        except EmblemError as error:
            return _page(problem=f"{error}. Reload this page, or open the setup link again."), 400
        store_credentials(server.settings, credentials)
        server.worker.start()
        server.credentials = credentials
    return _page(install_url=install_url)


def _admits(parameter: str, secret: str) -> bool:
    if server_of().credentials:
        abort(404)
    return secrets.compare_digest(request.args.get(parameter, "").encode(), secret.encode())


def _page(**values: object) -> str:
    g.nonce = secrets.token_urlsafe()
    return render_template("setup.html", nonce=g.nonce, **values)


@blueprint.after_request
def _protect(response: Response) -> Response:
    own = f"'nonce-{g.nonce}'" if "nonce" in g else "'none'"
    policy = f"default-src 'none'; script-src {own}; style-src {own}; frame-ancestors 'none'"
    # The address holds the token, so it must reach neither GitHub nor a cache.
    response.headers.update(
        {"Content-Security-Policy": policy, "Referrer-Policy": "strict-origin", "Cache-Control": "no-store"}
    )
    return response
