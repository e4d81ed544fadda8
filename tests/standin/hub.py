"""The stand-in itself: its state, its server and its deliveries."""

import hmac
import itertools
import json
import logging
import random
import threading
import time
import uuid
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import requests
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from werkzeug.serving import make_server

from bot.github.manifest import read_manifest
from tests.standin import shapes
from tests.standin.hosted import Hosted
from tests.standin.service import create_service
from tests.standin.user_api import People


@cache
def private_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def private_key_pem():
    form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL
    return private_key().private_bytes(*form, serialization.NoEncryption()).decode()


@dataclass
class Fault:
    """Spoils the next requests whose `VERB path` matches. With `applied`, only the reply is lost."""

    pattern: str
    status: int = 502
    applied: bool = False
    times: int = 1
    delay: float = 0  # Seconds before the reply.
    headers: dict = field(default_factory=dict)


class Hub:
    def __init__(self, directory, tls=None):
        """`tls` is the paths of a certificate and its key."""
        self.directory = Path(directory)
        self.secret = "stand-in-secret"
        self.pem, self.public_key = private_key_pem(), private_key().public_key()
        manifest = read_manifest()
        self.permissions, self.events = manifest["default_permissions"], manifest["default_events"]
        self.repositories = []
        self.access = {"maintainer": "admin", "colleague": "write", "reader": "read"}
        self.people = People()
        self.tokens = {}  # Token -> its Grant.
        self.token_lifetime = 3600
        self.token_lag = []  # The statuses that the first uses of each new token get.
        self.commit_comments_need = "read"  # Of contents. Documented as read, and reported as write.
        self.versions = ["2026-03-10", "2022-11-28"]  # Of the API. The first is the default.
        self.suspended = set()
        self.manifests = {}  # Unused code -> what the browser submitted.
        self.on_registered = lambda: None  # Runs before the browser is sent back.
        self.requests = []  # (verb, path, query, body, status) of each API request.
        self.replies = []  # The body of the reply to each, or None if a fault spoiled it.
        self.violations = []  # Requests that broke one of GitHub's limits.
        self.writes = {}  # Installation -> when it wrote.
        self.faults = []
        self.failure_rate, self.random = 0, random.Random(1)
        self.deliveries = []
        self.webhook_url = None
        self.receiver = self._post  # Takes a delivery and gives the status.
        self.ids = itertools.count(1000)
        self.lock = threading.RLock()
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self.service = create_service(self)
        self._server = make_server("127.0.0.1", 0, self.service, threaded=True, ssl_context=tls)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    @property
    def environment(self):
        return {
            "EMBLEM_GITHUB_URL": self.url,
            "EMBLEM_APP_ID": str(shapes.APP_ID),
            "EMBLEM_PRIVATE_KEY": self.pem,
            "EMBLEM_WEBHOOK_SECRET": self.secret,
        }

    def host(self, name, source, installation=1):
        """Serve a copy of the clone at `source` as `owner/name`."""
        self.repositories.append(Hosted(self, name, source, installation))
        return self.repositories[-1]

    def allow_commit_reactions(self):
        """For tests that wait for one. It takes a permission that the manifest does not ask for."""
        self.permissions = self.permissions | {"contents": "write"}

    def fail(self, pattern, **how):
        self.faults.append(Fault(pattern, **how))

    def send(self, event, payload):
        return self.deliver({"guid": str(uuid.uuid4()), "event": event, "payload": payload})

    def deliver(self, delivery):
        """Also delivers an earlier delivery again, under the same GUID."""
        attempt = delivery | {"id": next(self.ids), "delivered_at": shapes.now(), "sent": time.time()}
        attempt["status_code"] = self.receiver(attempt)
        self.deliveries.append(attempt)
        return attempt

    def signed(self, delivery):
        body = json.dumps(delivery["payload"]).encode()
        return body, {
            "Content-Type": "application/json",
            "X-GitHub-Event": delivery["event"],
            "X-GitHub-Delivery": delivery["guid"],
            "X-Hub-Signature-256": "sha256=" + hmac.new(self.secret.encode(), body, "sha256").hexdigest(),
        }

    def _post(self, delivery):
        body, headers = self.signed(delivery)
        try:
            return requests.post(self.webhook_url, body, headers=headers, timeout=10).status_code
        except requests.RequestException:
            return 0
