"""What monitoring asks for."""

from contextlib import suppress

from flask import Blueprint
from flask.typing import ResponseReturnValue
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy.exc import SQLAlchemyError

from bot.web.server import server_of
from bot.web.webhook import WEB_METRICS
from bot.worker.main import takeover_seconds
from bot.worker.pulse import metrics_path, seconds_without_pulse
from bot.worker.state import set_aside

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def healthz() -> ResponseReturnValue:
    server = server_of()
    try:
        kept = len(set_aside(server.settings, server.engine))
    except SQLAlchemyError:
        return {"status": "the database cannot be reached"}, 503
    if server.credentials is None:
        return {"status": "waiting for setup"}
    if not server.worker.is_alive:
        return {"status": "the worker is not running"}, 503
    if seconds_without_pulse(server.settings, server.worker.started_at) > takeover_seconds():
        return {"status": "jobs are not moving"}, 503
    return {"status": "ok"} | ({"set_aside": kept} if kept else {})


@blueprint.get("/metrics")
def metrics() -> ResponseReturnValue:
    text = generate_latest(WEB_METRICS)
    with suppress(FileNotFoundError):
        text += metrics_path(server_of().settings).read_bytes()
    return text, {"Content-Type": CONTENT_TYPE_LATEST}
