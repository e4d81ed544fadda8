"""How far setup has come. It is kept in the home, so that neither Back nor a restart loses it."""

import secrets
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct, field

from bot.files import write_atomically
from bot.github.manifest import read_manifest
from bot.settings import Settings


def _new_name() -> str:
    return f"{read_manifest()['name']} {secrets.token_hex(2)}"  # Names are unique across GitHub.


class Progress(Struct):
    token: str = field(default_factory=secrets.token_urlsafe)  # In the printed link.
    state: str = field(default_factory=secrets.token_urlsafe)  # Goes to GitHub, and returns with its reply.
    name: str = field(default_factory=_new_name)
    address: str | None = None  # These two are as typed.
    organisation: str = ""
    origin: str = ""  # Where the operator's browser reaches this server.
    was_sent: bool = False  # The browser has been sent to GitHub, so an App may exist.
    install_url: str = ""  # These two are known once the App is.
    settings_url: str = ""

    def save(self, settings: Settings) -> None:
        write_atomically(_path(settings), msgspec.json.encode(self))


def load_progress(settings: Settings, has_credentials: bool) -> Progress:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        stored = msgspec.json.decode(_path(settings).read_bytes(), type=Progress)
        # Deleting the credentials starts setup again, and a link in an old log must not open it.
        if has_credentials or not stored.install_url:
            return stored
    progress = Progress()
    if not has_credentials:
        progress.save(settings)
    return progress


def _path(settings: Settings) -> Path:
    return settings.home / "setup.json"
