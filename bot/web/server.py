"""What the blueprints of one application share."""

import secrets
from threading import Lock

from flask import Flask, current_app

from bot.github.credentials import load_credentials
from bot.settings import Settings
from bot.store.database import open_database
from bot.worker.supervisor import Supervisor


class Server:
    """Jobs are worked on between `start` and `stop`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.credentials = load_credentials(settings)  # None until the App is set up.
        self.engine = open_database(settings)
        self.worker = Supervisor()
        self.setup_token, self.setup_state = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        self.setup_lock = Lock()

    def setup_link(self, local_url: str) -> str:
        return f"{local_url}/setup?token={self.setup_token}"

    def start(self, local_url: str) -> None:
        if self.credentials:
            self.worker.start()
        else:
            print(f"To create the GitHub App, open {self.setup_link(local_url)}", flush=True)

    def stop(self) -> None:
        self.worker.stop()


def server_of(app: Flask = current_app) -> Server:
    return app.extensions["emblem"]
