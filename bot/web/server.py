"""What the blueprints of one application share."""

import logging
from threading import Lock

from flask import Flask, current_app

from bot.github.credentials import load_credentials
from bot.settings import Settings
from bot.store.database import open_database
from bot.web.setup.progress import load_progress
from bot.worker.supervisor import Supervisor

log = logging.getLogger(__name__)


class Server:
    """Jobs are worked on between `start` and `stop`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.credentials = load_credentials(settings)  # None until the App is set up.
        self.engine = open_database(settings)
        self.worker = Supervisor()
        self.has_heard_from_github = False
        self.setup = load_progress(settings, has_credentials=self.credentials is not None)
        self.setup_lock = Lock()

    def setup_link(self, local_url: str) -> str:
        return f"{local_url}/setup?token={self.setup.token}"

    def start(self, local_url: str) -> None:
        if self.credentials:
            self.worker.start()
            if self.setup.install_url:
                log.info("the App is set up", extra={"fields": {"install_url": self.setup.install_url}})
        else:
            print(f"To create the GitHub App, open {self.setup_link(local_url)}", flush=True)

    def stop(self) -> None:
        self.worker.stop()


def server_of(app: Flask = current_app) -> Server:
    return app.extensions["emblem"]
