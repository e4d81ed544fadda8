"""Signing in, and the endpoints that take a person's token."""

import hashlib
import secrets
from base64 import urlsafe_b64encode
from urllib.parse import urlencode

from flask import Blueprint, abort, g, redirect, request

from tests.standin import rules, shapes

oauth = Blueprint("oauth", __name__, url_prefix="/login/oauth")
user_api = Blueprint("user", __name__)


class People:
    def __init__(self):
        self.at_the_browser = "maintainer"  # None declines to authorise the App.
        self.codes = {}
        self.tokens = {}  # Token -> login.
        self.public = set()  # Repository ids.
        self.hidden = set()  # (login, repository id), whatever `hub.access` says.


@oauth.get("/authorize")
def authorize():
    asked, people = request.args, g.hub.people
    rules.require(asked["client_id"] == shapes.CLIENT_ID, "Unknown client", 404)
    reply = {"error": "access_denied"}
    if people.at_the_browser:
        reply = {"code": secrets.token_hex(10)}
        people.codes[reply["code"]] = people.at_the_browser, asked["code_challenge"], asked["redirect_uri"]
    return redirect(f"{asked['redirect_uri']}?{urlencode(reply | {'state': asked['state']})}")


@oauth.post("/access_token")
def access_token():
    """Errors come with status 200, and without the Accept header the reply is a form."""
    sent, people = request.form, g.hub.people
    login, *expected = people.codes.pop(sent["code"], (None,))
    challenge = (
        urlsafe_b64encode(hashlib.sha256(sent["code_verifier"].encode()).digest()).decode().rstrip("=")
    )
    if (sent["client_id"], sent["client_secret"]) != (shapes.CLIENT_ID, shapes.CLIENT_SECRET):
        reply = {"error": "incorrect_client_credentials"}
    elif expected != [challenge, sent["redirect_uri"]]:
        reply = {"error": "bad_verification_code"}
    else:
        reply = {"access_token": f"ghu_{secrets.token_hex(18)}", "token_type": "bearer", "expires_in": 28800}
        people.tokens[reply["access_token"]] = login
    return reply if "application/json" in request.headers.get("Accept", "") else urlencode(reply)


def person():
    return g.hub.people.tokens.get(rules.credential()) or abort(401, "Bad credentials")


def level(hosted):
    return None if (person(), hosted.id) in g.hub.people.hidden else g.hub.access.get(person())


def as_seen(hosted):
    rights = {"pull": True, "push": level(hosted) in ("write", "admin"), "admin": level(hosted) == "admin"}
    return shapes.repository(hosted) | {"permissions": rights}


def granted():
    person()
    return [hosted for hosted in g.hub.repositories if hosted.installed and level(hosted)]


def repository_as_person():
    """An installation's token gets this address from `repository_api`."""
    if rules.credential().startswith("ghu_") and request.path.startswith("/api/v3/repos/"):
        person()
        for hosted in g.hub.repositories:
            is_readable = hosted.id in g.hub.people.public or hosted in granted()
            if is_readable and request.path.lower() == f"/api/v3/repos/{hosted.name}".lower():
                return as_seen(hosted) | shapes.each("network_count subscribers_count", 0)
        abort(404, "Not Found")
    return None


@user_api.get("/user")
def user():
    profile = shapes.each("name company blog location email hireable bio", None)
    counts = shapes.each("public_repos public_gists followers following", 0)
    return shapes.user(person()) | shapes.dated() | profile | counts


@user_api.get("/user/installations")
def installations():
    ids = sorted({hosted.installation for hosted in granted()})
    return rules.page(
        [shapes.installation(id_, g.hub.permissions, g.hub.events) for id_ in ids], "installations"
    )


@user_api.get("/user/installations/<int:installation>/repositories")
def repositories(installation):
    return rules.page(
        [as_seen(hosted) for hosted in granted() if hosted.installation == installation], "repositories"
    )
