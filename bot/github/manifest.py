"""Registers the App on GitHub from app.yml."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml

# The wheel carries a copy inside the package; a checkout has it at the top.
MANIFEST_PATHS = (Path(__file__).with_name("app.yml"), Path(__file__).parents[2] / "app.yml")
CALLBACK_PATH = "/auth/callback"


def read_manifest() -> dict[str, Any]:
    return yaml.safe_load(next(path for path in MANIFEST_PATHS if path.exists()).read_bytes())


def manifest_for(name: str, public_url: str, redirect_url: str) -> dict[str, Any]:
    return read_manifest() | {
        "name": name,
        "url": public_url,
        "hook_attributes": {"url": f"{public_url}/webhook"},
        "callback_urls": [public_url + CALLBACK_PATH],
        "redirect_url": redirect_url,
    }


def convert_manifest(github_url: str, code: str) -> dict[str, Any]:
    """Trade the code that GitHub gave the browser for the new App, with its secrets. A code works once."""
    from bot.github.client import Client  # The web process seldom needs PyGithub.
    from bot.github.pacing import Pacer

    path = f"/app-manifests/{quote(code, safe='')}/conversions"
    return Client(github_url, None, Pacer()).request("POST", path)
