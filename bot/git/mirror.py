"""Bare copies of remote repositories."""

import base64
import re
from collections.abc import Sequence
from pathlib import Path

from bot.errors import EmblemError
from bot.files import exclusive, make_private_directory
from bot.git.clone import Clone
from bot.git.process import GitError, git

FETCH_SETTINGS = {
    "http.lowSpeedLimit": "1",  # Give up on a connection that stays silent for two minutes.
    "http.lowSpeedTime": "120",
    "gc.autoDetach": "false",
    "protocol.ext.allow": "never",
}


class FetchError(EmblemError):
    pass


def without_credentials(url: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", url)


def fetch(mirror: Path, url: str, refspecs: Sequence[str], token: str | None = None) -> Clone:
    """The token travels in git's environment alone, so no process list or file ever shows it."""
    settings = dict(FETCH_SETTINGS)
    env: dict[str, str] = {}
    if token is not None:
        credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        settings |= {
            f"http.{url}.extraHeader": f"Authorization: Basic {credentials}",
            "credential.helper": "",
        }
        env |= {"GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": ""}
    env["GIT_CONFIG_COUNT"] = str(len(settings))
    for number, (key, value) in enumerate(settings.items()):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}

    make_private_directory(mirror)
    with exclusive(mirror / "fetching"):
        # Whatever git locks are left belong to a fetch that was killed.
        for stale in (*mirror.glob("*.lock"), *mirror.glob("refs/**/*.lock")):
            stale.unlink(missing_ok=True)
        if not (mirror / "objects").exists():
            git("init", "--quiet", "--bare", "--template=", str(mirror))
        clone = Clone(mirror)
        options = ("--quiet", "--no-tags", "--prune", "--no-write-fetch-head", "--update-shallow")
        try:
            clone.run("fetch", *options, "--end-of-options", url, *refspecs, env=env)
        except GitError as error:
            raise FetchError(without_credentials(f"cannot fetch {url}: {error}")) from None
    return clone
