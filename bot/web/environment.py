"""Checks the variables that only the server reads."""

import re

from bot.errors import EmblemError
from bot.github.credentials import public_url
from bot.settings import Settings
from bot.worker.main import takeover_seconds


def check_environment(settings: Settings) -> None:
    addresses = {"EMBLEM_GITHUB_URL": settings.github_url, "EMBLEM_PUBLIC_URL": public_url(settings)}
    for name, url in addresses.items():
        if url and not url.startswith(("https://", "http://")):
            raise EmblemError(f"{name} must start with https:// or http://")
    github_url = settings.github_url
    if github_url.endswith("/api/v3") or re.fullmatch(r"https://api\.(github\.com|.+\.ghe\.com)", github_url):
        raise EmblemError("EMBLEM_GITHUB_URL must be the address that a browser opens, not the API's")
    takeover_seconds()
