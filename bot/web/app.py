"""The application factory."""

from flask import Flask

from bot.settings import Settings
from bot.web import health, webhook
from bot.web.environment import check_environment
from bot.web.server import Server
from bot.web.setup import pages as setup


def create_app(settings: Settings | None = None) -> Flask:
    """Checks the settings and opens the database. No job runs until `server_of(app).start()`."""
    settings = settings or Settings.from_environment()
    check_environment(settings)
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = webhook.MAX_BODY_BYTES
    app.extensions["emblem"] = Server(settings)
    for module in (webhook, health, setup):
        app.register_blueprint(module.blueprint)
    return app
