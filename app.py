"""The App for any WSGI server, as `app:app`. `emblem serve` runs the same application on waitress.

Importing this module starts nothing, and neither does `create_app()`.
"""

import atexit
from functools import cache

from flask import Flask

from bot.github.credentials import public_url
from bot.logs import configure_logs
from bot.web.app import create_app
from bot.web.server import server_of


@cache
def start_app() -> Flask:
    """The application, with its worker running until this process ends."""
    configure_logs()
    app = create_app()
    server = server_of(app)
    server.start(public_url(server.settings))
    atexit.register(server.stop)
    return app


def __getattr__(name: str) -> Flask:
    """A WSGI server asks for `app` when it is about to serve."""
    if name == "app":
        return start_app()
    raise AttributeError(name)
