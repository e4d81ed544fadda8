"""The WSGI application."""

import logging
import re
import time
from contextlib import suppress

import msgspec
from flask import Flask, request
from flask.typing import ResponseReturnValue
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from sqlalchemy.exc import SQLAlchemyError

from bot.github.credentials import Credentials, load_credentials
from bot.github.payloads import Payload
from bot.github.signature import is_signed
from bot.handlers.routing import EVENTS, jobs_for
from bot.handlers.tasks import submit
from bot.settings import Settings
from bot.store import inbox
from bot.store.database import open_database
from bot.web.environment import check_environment
from bot.web.setup import Setup
from bot.worker.main import metrics_path
from bot.worker.supervisor import Supervisor

MAX_BODY_BYTES = 25 * 1024 * 1024  # GitHub sends nothing larger.
GUID = re.compile(r"[!-~]{1,200}")

WEB_METRICS = CollectorRegistry()
DELIVERIES = Histogram(
    "emblem_delivery_seconds", "Time to answer a delivery", ["status"], registry=WEB_METRICS
)

log = logging.getLogger(__name__)


class Server:
    """Checks its settings when made, and works on jobs between `start` and `stop`."""

    def __init__(self, settings: Settings) -> None:
        check_environment(settings)
        self.settings = settings
        self.credentials = load_credentials(settings)
        self.engine = open_database(settings)
        self.setup = None if self.credentials else Setup(settings, self._adopt)
        self._worker = Supervisor()
        self.app = Flask(__name__, static_folder=None)
        self.app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
        self.app.post("/webhook")(self.webhook)
        self.app.get("/healthz")(self.healthz)
        self.app.get("/metrics")(self.metrics)
        if self.setup:
            self.app.register_blueprint(self.setup.pages)

    def start(self, local_url: str) -> None:
        if self.setup:
            print(f"To create the GitHub App, open {self.setup.link(local_url)}", flush=True)
        else:
            self._worker.start()

    def stop(self) -> None:
        self._worker.stop()

    def webhook(self) -> ResponseReturnValue:
        started = time.perf_counter()
        message, status = self._receive()
        DELIVERIES.labels(status).observe(time.perf_counter() - started)
        if status != 202:
            log.warning("refused a delivery", extra={"fields": {"status": status, "reason": message}})
        return {"message": message}, status

    def healthz(self) -> ResponseReturnValue:
        try:
            inbox.oldest(self.engine, 1)
        except SQLAlchemyError:
            return {"status": "the database cannot be reached"}, 503
        if self.credentials is None:
            return {"status": "waiting for setup"}
        return {"status": "ok"} if self._worker.is_alive else ({"status": "the worker is not running"}, 503)

    def metrics(self) -> ResponseReturnValue:
        text = generate_latest(WEB_METRICS)
        with suppress(FileNotFoundError):
            text += metrics_path(self.settings).read_bytes()
        return text, {"Content-Type": CONTENT_TYPE_LATEST}

    def _adopt(self, credentials: Credentials) -> None:
        self._worker.start()
        self.credentials = credentials

    def _receive(self) -> tuple[str, int]:
        if self.credentials is None:
            return "no webhook secret is set", 503
        body, headers = request.get_data(), request.headers
        if not is_signed(body, headers.get("X-Hub-Signature-256", ""), self.credentials.webhook_secret):
            return "bad signature", 401
        event, guid = headers.get("X-GitHub-Event", ""), headers.get("X-GitHub-Delivery", "")
        if not event or not GUID.fullmatch(guid):
            return "X-GitHub-Event and X-GitHub-Delivery are required", 400
        if event not in EVENTS:
            return "ignored", 202
        if request.mimetype == "application/x-www-form-urlencoded" and "payload" in request.form:
            body = request.form["payload"].encode()
        try:
            payload = msgspec.json.decode(body, type=Payload)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            return f"not a GitHub payload: {error}", 400
        jobs = jobs_for(self.engine, guid, event, payload)
        submit(self.engine, jobs)
        return "stored" if jobs else "ignored", 202
