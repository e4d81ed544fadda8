"""The endpoints about the App and its installations."""

import secrets
import threading
from datetime import UTC, datetime, timedelta

from flask import Blueprint, abort, g, request

from tests.standin import rules, shapes

app_api = Blueprint("app", __name__)


@app_api.before_request
def authenticate():
    if request.path.startswith("/api/v3/app/") or request.path == "/api/v3/app":
        rules.require_app()


@app_api.get("/app")
def describe():
    page = {"html_url": f"{g.hub.url}/apps/acme/emblem-test"}  # As on ghe.com, where it cannot be guessed.
    return shapes.app(g.hub.permissions, g.hub.events) | page


@app_api.post("/app-manifests/<code>/conversions")
def convert(code):
    manifest = g.hub.manifests.pop(code, None) or abort(404, "Not Found")
    g.hub.webhook_url = manifest["hook_attributes"]["url"]
    issued = {
        "pem": g.hub.pem,
        "webhook_secret": g.hub.secret,
        "client_id": shapes.CLIENT_ID,
        "client_secret": shapes.CLIENT_SECRET,
    }
    return describe() | issued, 201


@app_api.get("/app/hook/config")
def hook():
    return {"url": g.hub.webhook_url, "content_type": "json"}


@app_api.get("/app/installations")
def installations():
    ids = sorted({hosted.installation for hosted in g.hub.repositories if hosted.installed})
    return rules.page(
        [
            shapes.installation(id_, g.hub.permissions, g.hub.events)
            | {"suspended_at": shapes.THEN if id_ in g.hub.suspended else None}
            for id_ in ids
        ]
    )


@app_api.post("/app/installations/<int:installation>/access_tokens")
def mint(installation):
    installed = {r.id for r in g.hub.repositories if r.installed and r.installation == installation}
    narrowed = request.json.get("repository_ids")
    if not installed:
        abort(404, "Not Found")
    if installation in g.hub.suspended:
        abort(403, "This installation has been suspended")
    if not installed >= set(narrowed or ()):
        abort(422, "There is at least one repository that does not exist or is not accessible")
    token = f"ghs_{secrets.token_hex(30)}"
    g.hub.tokens[token] = rules.Grant(installation, narrowed, g.hub.permissions, list(g.hub.token_lag))
    expires = datetime.now(UTC) + timedelta(seconds=g.hub.token_lifetime)
    stated = expires.strftime("%Y-%m-%dT%H:%M:%SZ")
    return {"token": token, "expires_at": stated, "permissions": g.hub.permissions}, 201


@app_api.get("/installation/repositories")
def repositories():
    return rules.page([shapes.repository(r) for r in rules.reachable(rules.credential())], "repositories")


@app_api.get("/app/hook/deliveries")
def deliveries():
    return rules.page(g.hub.deliveries[::-1], cursor="cursor", shape=shapes.delivery)


@app_api.post("/app/hook/deliveries/<int:delivery_id>/attempts")
def redeliver(delivery_id):
    delivery = next((d for d in g.hub.deliveries if d["id"] == delivery_id), None) or abort(404)
    threading.Thread(target=g.hub.deliver, args=(delivery,), daemon=True).start()
    return {}, 202
