"""The page on which a browser creates an App from a manifest."""

import json

from flask import Blueprint, abort, g, redirect, request

registration = Blueprint("registration", __name__)

GLOBAL_EVENTS = {"installation", "installation_repositories", "installation_target", "meta"}


@registration.post("/settings/apps/new")
@registration.post("/organizations/<organization>/settings/apps/new")
def create_app(organization=None):
    manifest, code = json.loads(request.form["manifest"]), f"code{next(g.hub.ids)}"
    if organization not in (None, "acme"):
        return "<h1>Not found</h1>", 404
    if not manifest.get("url") or not manifest["hook_attributes"].get("url"):
        abort(422)
    if GLOBAL_EVENTS & set(manifest["default_events"]):
        abort(422, "Default events unsupported")
    g.hub.manifests[code] = g.hub.registered = manifest | {"organization": organization}
    g.hub.webhook_url = manifest["hook_attributes"]["url"]
    g.hub.send("ping", {"zen": "Keep it simple."})  # Before the server can know the secret.
    g.hub.on_registered()
    return redirect(f"{manifest['redirect_url']}?code={code}&state={request.args['state']}")
