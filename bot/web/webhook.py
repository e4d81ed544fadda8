"""Takes GitHub's deliveries: checks each, stores its jobs and answers at once."""

import logging
import re
import time

import msgspec
from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from prometheus_client import CollectorRegistry, Histogram
from sqlalchemy.exc import DBAPIError

from bot.github.payloads import Payload
from bot.github.signature import is_signed
from bot.handlers.common.statements import keep_answers
from bot.handlers.routing import jobs_for, routed_events
from bot.handlers.tasks import submit
from bot.web.server import server_of

MAX_BODY_BYTES = 25 * 1024 * 1024  # GitHub sends nothing larger.
GUID = re.compile(r"[!-~]{1,200}")

WEB_METRICS = CollectorRegistry()
DELIVERIES = Histogram(
    "emblem_delivery_seconds", "Time to answer a delivery", ["status"], registry=WEB_METRICS
)

log = logging.getLogger(__name__)
blueprint = Blueprint("webhook", __name__)


@blueprint.post("/webhook")
def webhook() -> ResponseReturnValue:
    started = time.perf_counter()
    message, status = _receive()
    DELIVERIES.labels(status).observe(time.perf_counter() - started)
    if status != 202:
        log.warning("refused a delivery", extra={"fields": {"status": status, "reason": message}})
    return {"message": message}, status


def _receive() -> tuple[str, int]:
    server = server_of()
    if server.credentials is None:
        return "no webhook secret is set", 503
    body, headers = request.get_data(), request.headers
    if not is_signed(body, headers.get("X-Hub-Signature-256", ""), server.credentials.webhook_secret):
        return "bad signature", 401
    server.has_heard_from_github = True
    event, guid = headers.get("X-GitHub-Event", ""), headers.get("X-GitHub-Delivery", "")
    if not event or not GUID.fullmatch(guid):
        return "X-GitHub-Event and X-GitHub-Delivery are required", 400
    if event not in routed_events():
        return "ignored", 202
    if request.mimetype == "application/x-www-form-urlencoded" and "payload" in request.form:
        body = request.form["payload"].encode()
    try:
        payload = msgspec.json.decode(body, type=Payload)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        return f"not a GitHub payload: {error}", 400
    try:
        jobs = jobs_for(server.engine, guid, event, payload)
        keep_answers(server.engine, jobs)
        submit(server.engine, jobs)
    except DBAPIError as error:  # The worker will ask GitHub to deliver it again.
        log.error("cannot store a delivery", extra={"fields": {"error": str(error.orig)}})
        return "cannot store it", 500
    return "stored" if jobs else "ignored", 202
