"""The form, the hand-over to GitHub, and GitHub's reply. All of it works without JavaScript.

Links are relative, so that they hold behind a proxy.
"""

import secrets
from contextlib import suppress
from typing import Any

from flask import Blueprint, Response, g, redirect, render_template, request
from flask.typing import ResponseReturnValue

from bot.errors import EmblemError
from bot.github.addresses import app_settings_url, apps_url, install_url
from bot.github.credentials import Credentials, public_url, store_credentials
from bot.github.deliveries import is_early_ping, why_failed
from bot.github.errors import GitHubError, Unavailable
from bot.github.manifest import CALLBACK_PATH, convert_manifest, manifest_for, read_manifest
from bot.web.server import Server, server_of
from bot.web.setup.fields import parse_organisation, parse_public_url

blueprint = Blueprint("setup", __name__)


@blueprint.route("/setup", methods=["GET", "POST"])
def form() -> ResponseReturnValue:
    server = server_of()
    progress = server.setup
    with server.setup_lock:
        if not _matches("token", progress.token):
            return _turn_away(server, "Open the link that emblem serve printed when it started.")
        if server.credentials:
            return _ready(server, is_new=False)
        if request.method == "POST":
            progress.address = request.form.get("address", "")
            progress.organisation = request.form.get("organisation", "")
            progress.origin = request.origin if request.origin not in (None, "null") else request.host_url
            progress.save(server.settings)
        values, errors = _read_fields(server)
        if request.method == "POST":  # A redirect, so that Back never asks to send the form again.
            return redirect(f"?token={progress.token}{'' if errors else '&send'}", 303)
        if "send" in request.args and not errors:
            return _hand_over(server, **values)
    is_blank = progress.address is None
    return _page(
        "form",
        address=_guess_address(server) if is_blank else progress.address,
        errors={} if is_blank else errors,
        permissions=read_manifest()["default_permissions"],
        apps_url=apps_url(server.settings.github_url, values.get("organisation", "")),
    )


@blueprint.get("/setup/done")
def done() -> ResponseReturnValue:
    server = server_of()
    with server.setup_lock:
        if not _matches("state", server.setup.state):
            return _turn_away(
                server,
                "This reply from GitHub belongs to another server's setup, or this server lost its data "
                "directory. If GitHub created an App, delete it under Settings, Developer settings. "
                "Then open the link that emblem serve printed.",
            )
        if server.credentials:
            return _ready(server, is_new=False)
        values, _ = _read_fields(server)
        try:
            app = convert_manifest(server.settings.github_url, request.args.get("code") or "none")
            _adopt(server, app, values.get("address", ""))
        except (EmblemError, OSError) as error:
            apps = apps_url(server.settings.github_url, values.get("organisation", ""))
            can_retry = isinstance(error, Unavailable)
            return _page("lost", error=error, can_retry=can_retry, apps_url=apps), 502 if can_retry else 400
    return _ready(server, is_new=True)


@blueprint.get("/setup/delivery")
def delivery() -> ResponseReturnValue:
    server = server_of()
    return _delivery_status(server) if _matches("token", server.setup.token) else ({}, 403)


def _read_fields(server: Server) -> tuple[dict[str, str], dict[str, str]]:
    """What was understood, and the message for each field that was not."""
    values, errors = {}, {}
    try:
        values["address"] = parse_public_url(server.setup.address or "", server.settings.github_url)
        if (stated := public_url(server.settings)) and stated.lower() != values["address"].lower():
            raise EmblemError(f"EMBLEM_PUBLIC_URL is {stated}. To use another address, restart without it.")
    except EmblemError as error:
        errors["address"] = str(error)
    try:
        values["organisation"] = parse_organisation(server.setup.organisation)
    except EmblemError as error:
        errors["organisation"] = str(error)
    return values, errors


def _guess_address(server: Server) -> str:
    # Without a port, this came through a proxy, which most likely speaks TLS.
    here = request.url_root if ":" in request.host else request.url_root.replace("http:", "https:", 1)
    with suppress(EmblemError):
        return public_url(server.settings) or parse_public_url(here, server.settings.github_url)
    return ""


def _hand_over(server: Server, address: str, organisation: str) -> str:
    """GitHub takes a manifest only as a form that the browser posts."""
    progress = server.setup
    progress.was_sent = True
    progress.save(server.settings)
    origin = progress.origin.rstrip("/")
    here = address if f"{address}/".startswith(f"{origin}/") else origin + request.script_root
    return _page(
        "send",
        action=f"{apps_url(server.settings.github_url, organisation)}/new?state={progress.state}",
        manifest=manifest_for(progress.name, address, f"{here}/setup/done"),
        organisation=organisation,
    )


def _adopt(server: Server, app: dict[str, Any], address: str) -> None:
    if not app.get("webhook_secret"):
        raise EmblemError("GitHub gave the App no webhook secret")
    sign_in = app.get("client_id") or "", app.get("client_secret") or ""
    credentials = Credentials(str(app["id"]), app["pem"], app["webhook_secret"], *sign_in, address)
    store_credentials(server.settings, credentials)
    server.credentials = credentials
    server.setup.install_url = install_url(server.settings.github_url, app)
    server.setup.settings_url = app_settings_url(server.settings.github_url, app)
    server.start("")
    server.setup.save(server.settings)


def _ready(server: Server, is_new: bool) -> str:
    return _page(
        "ready",
        is_new=is_new,
        address=public_url(server.settings),
        callback_path=CALLBACK_PATH,
        root="../" if request.endpoint == "setup.done" else "",
        delivery=_delivery_status(server),
    )


def _delivery_status(server: Server) -> dict[str, str]:
    """A delivery that failed never reached us, so only GitHub's log can tell of it."""
    from bot.github.app import GitHubApp

    latest = None
    if server.credentials and not server.has_heard_from_github:
        with suppress(GitHubError):
            latest = next(GitHubApp(server.settings.github_url, server.credentials).deliveries(), None)
    if server.has_heard_from_github or (latest and not why_failed(latest)):
        return {"state": "arrived", "text": "GitHub's deliveries arrive."}
    if latest and not is_early_ping(latest):
        return {"state": "failed", "text": f"The last delivery failed: {why_failed(latest)}."}
    return {"state": "waiting", "text": "Waiting for GitHub's first delivery. Installing the App sends one."}


def _matches(parameter: str, secret: str) -> bool:
    return secrets.compare_digest(request.args.get(parameter, "").encode(), secret.encode())


def _turn_away(server: Server, problem: str) -> ResponseReturnValue:
    return (_page("closed"), 404) if server.credentials else (_page("refused", problem=problem), 403)


def _page(name: str, **values: object) -> str:
    server, g.nonce = server_of(), secrets.token_urlsafe()
    shared = {"nonce": g.nonce, "progress": server.setup, "github_url": server.settings.github_url}
    return render_template(f"setup/{name}.html", **shared, **values)


@blueprint.after_request
def _protect(response: Response) -> Response:
    own = f"'nonce-{g.nonce}'" if "nonce" in g else "'none'"
    policy = (
        f"default-src 'none'; script-src {own}; style-src {own}; connect-src 'self'; frame-ancestors 'none'"
    )
    # The address holds the token, so it must reach neither GitHub nor a cache.
    response.headers.update(
        {"Content-Security-Policy": policy, "Referrer-Policy": "strict-origin", "Cache-Control": "no-store"}
    )
    return response
