"""Checks an installation, and says how to mend what is wrong."""

import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from bot.errors import EmblemError
from bot.git.clone import git_version
from bot.github.app import GitHubApp
from bot.github.credentials import credentials_path, public_url, require_credentials
from bot.github.errors import Refused, Unavailable
from bot.github.manifest import read_manifest
from bot.settings import Settings
from bot.store.database import open_database
from bot.store.tracked import State, list_tracked
from bot.web.environment import check_environment

OLDEST_GIT = (2, 31)  # The first to take settings, and so a token, from the environment.
LEAST_FREE_BYTES = 200 * 2**20
ACCESS = [None, "read", "write", "admin"]
# GitHub leaves out of the App's list the events that it sends without being asked.
AUTOMATIC_EVENTS = {"check_run", "check_suite"}


@dataclass(frozen=True)
class Finding:
    subject: str
    is_ok: bool
    detail: str


def diagnose(settings: Settings) -> Iterator[Finding]:
    yield (environment := _check("settings", lambda: _settings(settings)))
    yield _check("git", _git)
    yield _check("database", lambda: _database(settings))
    yield (key := _check("key", lambda: _key(settings)))
    if not (environment.is_ok and key.is_ok):
        return
    app = GitHubApp(settings.github_url, require_credentials(settings))
    yield (permissions := _check("permissions", lambda: _permissions(app)))
    if permissions.is_ok:
        yield _check("installations", lambda: _installations(app))
        yield _check("webhook", lambda: _webhook(app, public_url(settings)))


def _check(subject: str, examine: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, True, examine())
    except Unavailable as error:
        return Finding(subject, False, f"{error}; check EMBLEM_GITHUB_URL and the network")
    except Refused as error:
        if error.status == 404 and subject != "permissions":
            return Finding(subject, True, "not checked, as this GitHub does not say")
        return Finding(
            subject, False, f"{error}; check the clock, and that EMBLEM_APP_ID and the key are one App's"
        )
    except EmblemError as error:
        return Finding(subject, False, str(error))


def _settings(settings: Settings) -> str:
    check_environment(settings)
    return f"data in {settings.home}, GitHub at {settings.github_url}"


def _git() -> str:
    version = git_version()
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
        raise EmblemError(f"{version} is too old; install {OLDEST_GIT[0]}.{OLDEST_GIT[1]} or later")
    return version


def _database(settings: Settings) -> str:
    engine = open_database(settings)
    if shutil.disk_usage(settings.home).free < LEAST_FREE_BYTES:
        raise EmblemError(f"the disk that holds {settings.home} is nearly full; make room")
    return f"{engine.dialect.name}, repositories tracked: {len(list_tracked(engine, state=State.ACTIVE))}"


def _key(settings: Settings) -> str:
    credentials, path = require_credentials(settings), credentials_path(settings)
    if path.exists() and path.stat().st_mode & 0o077:
        raise EmblemError(f"other accounts can read the credentials; run `chmod 600 {path}`")
    return f"an RSA key and a webhook secret for App {credentials.app_id}"


def _permissions(app: GitHubApp) -> str:
    described = app.describe()
    missing = _missing_permissions(described)
    needed = set(read_manifest()["default_events"]) - AUTOMATIC_EVENTS
    missing += [f"the {event} event" for event in sorted(needed - set(described.get("events", needed)))]
    if missing:
        raise EmblemError(
            f"the App lacks {', '.join(missing)}; add that under Permissions & events in its settings"
        )
    return "GitHub accepts the key, and grants all that Emblem needs"


def _installations(app: GitHubApp) -> str:
    installations = list(app.installations())
    for installation in installations:
        owner = (installation.get("account") or {}).get("login", installation["id"])
        if installation.get("suspended_at"):
            raise EmblemError(
                f"the installation on {owner} is suspended; unsuspend it in that account's settings"
            )
        if missing := _missing_permissions(installation):
            raise EmblemError(
                f"{owner} has not granted {', '.join(missing)}; accept the request in its settings"
            )
    return f"accounts: {len(installations)}" if installations else "none yet; install the App from its page"


def _missing_permissions(holder: dict[str, Any]) -> list[str]:
    needed = read_manifest()["default_permissions"]
    held = holder.get("permissions", needed)
    return [
        f"{name}: {level}"
        for name, level in needed.items()
        if ACCESS.index(held.get(name)) < ACCESS.index(level)
    ]


def _webhook(app: GitHubApp, address: str) -> str:
    url = app.webhook_url()
    if address and url != f"{address}/webhook":
        raise EmblemError(f"GitHub delivers to {url}; set the App's webhook URL to {address}/webhook")
    status = next((delivery["status_code"] for delivery in app.deliveries()), 202)
    if status == 401:
        raise EmblemError("the last delivery's signature was refused; give GitHub and Emblem the same secret")
    if status != 202:
        raise EmblemError(
            f"the last delivery to {url} failed ({status}); start the server, and let GitHub reach it"
        )
    return f"GitHub delivers to {url}"
