"""What GitHub refuses: bad credentials, missing permissions and requests past its limits."""

import time
from dataclasses import dataclass
from functools import wraps
from urllib.parse import urlencode

import jwt
from flask import abort, g, make_response, request

from tests.standin import shapes

CONCLUSIONS = {"success", "neutral", "skipped", "failure", "cancelled", "timed_out", "action_required"}
BUTTON_LIMITS = {"label": 20, "description": 40, "identifier": 20}
ANNOTATION_FIELDS = {"path", "start_line", "end_line", "annotation_level", "message"}
NOT_ACCESSIBLE = "Resource not accessible by integration"


@dataclass
class Grant:
    """What a token opens."""

    installation: int
    narrowed: list | None  # Repository ids.
    permissions: dict  # As they were when it was minted.
    lag: list  # The statuses that its first uses get, before it has replicated.


def refuse(status, message, headers=None, **more):
    abort(make_response(shapes.error(message) | more, status, headers or {}))


def invalid(reason, status=422):
    refuse(status, "Validation Failed", errors=[{"code": "custom", "message": reason}])


def require(condition, rule, status=422):
    if not condition:
        g.hub.violations.append(f"{request.method} {request.path}: {rule}")
        invalid(rule, status)


def credential():
    return request.headers.get("Authorization", " ").split(" ")[-1]


def require_app():
    try:
        claims = jwt.decode(credential(), g.hub.public_key, ["RS256"], issuer=str(shapes.APP_ID))
    except jwt.InvalidTokenError:
        abort(401, "A JSON web token could not be decoded")
    require(claims["exp"] <= time.time() + 600, "A JWT may last 10 minutes", 401)


def reachable(token):
    grant = g.hub.tokens.get(token) or abort(401, "Bad credentials")
    installation, narrowed = grant.installation, grant.narrowed
    if grant.lag:
        status = grant.lag.pop()
        abort(status, "Bad credentials" if status == 401 else NOT_ACCESSIBLE)
    if installation in g.hub.suspended:
        abort(403, "This installation has been suspended")
    installed = (r for r in g.hub.repositories if r.installed and r.installation == installation)
    return [hosted for hosted in installed if narrowed is None or hosted.id in narrowed]


def require_permission(*choices):
    """Each choice is as in `contents=read`. Any one is enough."""
    held = g.hub.tokens[credential()].permissions
    for name, level in (choice.split("=") for choice in choices):
        if {held.get(name), g.hub.permissions.get(name)} <= {level, "write"}:
            return
    refuse(403, NOT_ACCESSIBLE, {"X-Accepted-GitHub-Permissions": "; ".join(choices)})


def needs(*choices):
    def decorate(endpoint):
        @wraps(endpoint)
        def checked(**values):
            require_permission(*choices)
            if request.method != "GET":
                require_write()
            return endpoint(**values)

        return checked

    return decorate


def require_commit(sha):
    if g.hosted.commit_lag:
        g.hosted.commit_lag -= 1
        invalid(f"No commit found for SHA: {sha}")
    require(g.hosted.resolve(sha) == sha, f"No commit found for SHA: {sha}")


def require_write():
    if g.hosted.archived:
        abort(403, "Repository was archived so is read-only")
    if request.path.endswith("/preferences"):  # It creates no content.
        return
    writes = g.hub.writes.setdefault(g.hosted.installation, [])
    writes.append(time.time())
    if len(writes) > 80 and writes[-81] > time.time() - 60:
        abort(403, "You have exceeded a secondary rate limit")


def require_valid_check(run):
    require(run.get("conclusion") in CONCLUSIONS, "A completed run needs a conclusion")
    output, buttons = run["output"], run.get("actions", [])
    require(output.get("title") and output.get("summary"), "Output needs a title and a summary")
    require(all(len(output.get(key, "").encode()) <= 65535 for key in ("summary", "text")), "Output too long")
    require(len(buttons) <= 3, "At most 3 actions")
    for button in buttons:
        require(all(0 < len(button[key]) <= limit for key, limit in BUTTON_LIMITS.items()), "Action too long")
    require(len(output.get("annotations", [])) <= 50, "At most 50 annotations")
    for note in output.get("annotations", []):
        require(note.keys() >= ANNOTATION_FIELDS, "Incomplete annotation")
        require(1 <= note["start_line"] <= note["end_line"], "Bad annotation lines")


def require_valid_post(post):
    require(len(post.get("body", "")) <= 65536, "Body is too long")
    require(len(post.get("title", "")) <= 256, "Title is too long")


def page(items, key=None, cursor="page", shape=dict):
    size, number = min(int(request.args.get("per_page", 30)), 100), int(request.args.get(cursor, 1))
    shown, headers = list(map(shape, items[(number - 1) * size : number * size])), {}
    if number * size < len(items):
        query = urlencode(request.args.to_dict() | {cursor: number + 1})
        headers["Link"] = f'<{request.base_url}?{query}>; rel="next"'
    return ({"total_count": len(items), key: shown} if key else shown), headers
