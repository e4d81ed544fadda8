"""The application factory."""

from flask import Flask

from bot.github.credentials import public_url
from bot.settings import Settings
from bot.web import health, webhook
from bot.web.environment import check_environment
from bot.web.pages import sign_in
from bot.web.pages.github_site import GitHubSite
from bot.web.pages.guards import EncryptedSessions
from bot.web.pages.home import add_pages
from bot.web.server import Server
from bot.web.setup import pages as setup


def create_app(settings: Settings | None = None) -> Flask:
    """Checks the settings and opens the database. No job runs until `server_of(app).start()`."""
    settings = settings or Settings.from_environment()
    check_environment(settings)
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = webhook.MAX_BODY_BYTES
    server = app.extensions["emblem"] = Server(settings)
    for module in (webhook, health, setup):
        app.register_blueprint(module.blueprint)
    sessions = EncryptedSessions(
        secret=lambda: server.credentials.private_key if server.credentials else None,
        is_https=lambda: public_url(settings).startswith("https:"),
        cookie_name="emblem",
    )
    add_pages(app, GitHubSite(server), sessions, sign_in.blueprint)
    return app
