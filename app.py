"""The App for any WSGI server, as `app:app`. `emblem serve` runs the same application on waitress."""

import atexit

from bot.logs import configure_logs
from bot.settings import Settings
from bot.web.app import Server
from bot.web.environment import public_url

configure_logs()
server = Server(Settings.from_environment())
server.start(public_url())
atexit.register(server.stop)
app = server.app
