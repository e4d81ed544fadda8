"""What monitoring asks for."""

from contextlib import suppress

from flask import Blueprint
from flask.typing import ResponseReturnValue
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy.exc import SQLAlchemyError

from bot.store import inbox
from bot.web.server import server_of
from bot.web.webhook import WEB_METRICS
from bot.worker.main import metrics_path

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def healthz() -> ResponseReturnValue:
    server = server_of()
    try:
        inbox.oldest(server.engine, 1)
    except SQLAlchemyError:
        return {"status": "the database cannot be reached"}, 503
    if server.credentials is None:
        return {"status": "waiting for setup"}
    return {"status": "ok"} if server.worker.is_alive else ({"status": "the worker is not running"}, 503)


@blueprint.get("/metrics")
def metrics() -> ResponseReturnValue:
    text = generate_latest(WEB_METRICS)
    with suppress(FileNotFoundError):
        text += metrics_path(server_of().settings).read_bytes()
    return text, {"Content-Type": CONTENT_TYPE_LATEST}
