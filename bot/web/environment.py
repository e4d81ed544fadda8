"""Checks the variables that only the server reads."""

from bot.errors import EmblemError
from bot.github.credentials import public_url
from bot.settings import Settings
from bot.worker.main import takeover_seconds


def check_environment(settings: Settings) -> None:
    addresses = {"EMBLEM_GITHUB_URL": settings.github_url, "EMBLEM_PUBLIC_URL": public_url(settings)}
    for name, url in addresses.items():
        if url and not url.startswith(("https://", "http://")):
            raise EmblemError(f"{name} must start with https:// or http://")
    takeover_seconds()
