"""The variables that only the server reads."""

import os

from bot.errors import EmblemError
from bot.settings import Settings
from bot.worker.main import takeover_seconds


def public_url() -> str:
    return os.environ.get("EMBLEM_PUBLIC_URL", "").rstrip("/")


def check_environment(settings: Settings) -> None:
    for name, url in (("EMBLEM_GITHUB_URL", settings.github_url), ("EMBLEM_PUBLIC_URL", public_url())):
        if url and not url.startswith(("https://", "http://")):
            raise EmblemError(f"{name} must start with https:// or http://")
    takeover_seconds()
