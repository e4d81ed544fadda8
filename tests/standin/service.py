"""The stand-in's HTTP side: faults, the request log and git."""

import os
import re
import subprocess
import time

from flask import Blueprint, Flask, Response, abort, g, jsonify, request
from werkzeug.exceptions import HTTPException

from tests.standin import rules, shapes
from tests.standin.app_api import app_api
from tests.standin.registration import registration
from tests.standin.repository_api import repository_api
from tests.standin.rules import reachable
from tests.standin.user_api import oauth, repository_as_person, user_api

site = Blueprint("site", __name__)


def create_service(hub):
    service = Flask(__name__)
    api = Blueprint("api", __name__, url_prefix="/api/v3")
    api.register_blueprint(app_api)
    api.register_blueprint(repository_api)
    api.register_blueprint(user_api)
    api.before_request(_spoil_request)
    api.before_request(_choose_version)
    api.before_request(repository_as_person)
    api.after_request(_spoil_reply)
    api.teardown_request(_finish)
    service.before_request(lambda: setattr(g, "hub", hub))
    service.register_blueprint(api)
    service.register_blueprint(site)
    service.register_blueprint(oauth)
    service.register_blueprint(registration)
    service.register_error_handler(HTTPException, lambda error: (shapes.error(error.description), error.code))
    return service


def _spoil_request():
    hub, line = g.hub, f"{request.method} {request.path}"
    hub.lock.acquire()
    g.spoiled, applied = None, False
    if fault := next((fault for fault in hub.faults if fault.times and re.search(fault.pattern, line)), None):
        fault.times -= 1
        g.delay = fault.delay
        g.spoiled, applied = jsonify(message="Injected fault"), fault.applied
        g.spoiled.status_code = fault.status
        g.spoiled.headers.update(fault.headers)
    elif hub.random.random() < hub.failure_rate:
        g.spoiled, applied = Response("Bad gateway", 502), hub.random.random() < 0.5
    return None if applied else g.spoiled


def _choose_version():
    g.version = request.headers.get("X-GitHub-Api-Version", g.hub.versions[0])
    if g.version not in g.hub.versions:
        rules.refuse(400, "Bad Request", errors=f'"{g.version}" is not a supported version.')


def _spoil_reply(response):
    g.hub.replies.append(None if g.spoiled else response.data)
    response = g.spoiled or response
    path, body = request.path.removeprefix("/api/v3"), request.get_json(silent=True)
    g.hub.requests.append((request.method, path, request.args.to_dict(), body, response.status_code))
    return response


def _finish(_error):
    g.hub.lock.release()
    time.sleep(g.get("delay", 0))


@site.route("/<owner>/<name>.git/<path:rest>", methods=["GET", "POST"])
def git(owner, name, rest):
    login = request.authorization
    if not login or login.get("username") != "x-access-token" or login.password not in g.hub.tokens:
        return Response(status=401, headers={"WWW-Authenticate": 'Basic realm="GitHub"'})
    hosted = next((r for r in reachable(login.password) if r.name == f"{owner}/{name}"), None) or abort(404)
    environment = {
        "PATH": os.environ["PATH"],
        "GIT_PROJECT_ROOT": str(hosted.path),
        "GIT_HTTP_EXPORT_ALL": "1",
        "PATH_INFO": f"/{rest}",
        "QUERY_STRING": request.query_string.decode(),
        "REQUEST_METHOD": request.method,
        "CONTENT_TYPE": request.content_type or "",
        "HTTP_CONTENT_ENCODING": request.content_encoding or "",
        "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
    }
    done = subprocess.run(["git", "http-backend"], env=environment, input=request.data, capture_output=True)
    head, _, body = done.stdout.partition(b"\r\n\r\n")
    headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
    return Response(body, headers.pop("Status", 200), headers)
