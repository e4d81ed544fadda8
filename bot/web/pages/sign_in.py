"""Signing in with GitHub, and out."""

from flask import Blueprint, abort, redirect, request, session
from flask.typing import ResponseReturnValue

from bot.github.credentials import public_url
from bot.github.errors import Refused
from bot.github.manifest import CALLBACK_PATH
from bot.github.user import Attempt, OAuth, UserApi
from bot.web.pages.guards import matches, start_session
from bot.web.pages.site import site, url
from bot.web.server import server_of

blueprint = Blueprint("sign_in", __name__)


@blueprint.get("/auth/sign-in")
def begin() -> ResponseReturnValue:
    address, session["attempt"] = _oauth().begin()
    return redirect(address)


@blueprint.get(CALLBACK_PATH)
def finish() -> ResponseReturnValue:
    oauth, attempt = _oauth(), Attempt(*session.pop("attempt", (None, None)))
    if not matches(request.args.get("state", ""), attempt.state):
        abort(403, "This sign-in was not started in this browser, or has expired. Please start again.")
    if "code" not in request.args:
        abort(403, "GitHub says that you did not authorise Emblem, so you are not signed in.")
    try:
        token = oauth.finish(request.args["code"], attempt)
    except Refused as error:
        abort(403, f"{error}.")
    wanted = session.get("wanted", "/")
    start_session(token=token, login=UserApi(server_of().settings.github_url, token).login())
    return redirect(site().path_prefix() + wanted)


@blueprint.post("/auth/sign-out")
def sign_out() -> ResponseReturnValue:
    session.clear()
    return redirect(url("home.overview"), 303)


def _oauth() -> OAuth:
    server = server_of()
    if not (server.credentials and server.credentials.client_id):
        abort(503, "Signing in is not set up on this server.")
    address = public_url(server.settings) or request.url_root.rstrip("/")
    return OAuth(server.settings.github_url, server.credentials, address + CALLBACK_PATH)
