"""The checks that ask GitHub."""

from itertools import islice
from typing import Any

from bot.errors import EmblemError
from bot.github.addresses import app_settings_url, install_url
from bot.github.app import GitHubApp
from bot.github.deliveries import is_early_ping, why_failed
from bot.github.manifest import read_manifest
from bot.worker.catch_up import missed
from models.text import counted

ACCESS = [None, "read", "write", "admin"]
# GitHub leaves out of the App's list the events that it sends without being asked.
AUTOMATIC_EVENTS = {"check_run", "check_suite"}
DELIVERIES_READ = 300


def permissions(app: GitHubApp) -> str:
    described = app.describe()
    missing = _missing_permissions(described)
    needed = set(read_manifest()["default_events"]) - AUTOMATIC_EVENTS
    missing += [f"the {event} event" for event in sorted(needed - set(described.get("events", needed)))]
    if missing:
        page = app_settings_url(app.github_url, described)
        raise EmblemError(f"the App lacks {', '.join(missing)}; add that at {page}/permissions")
    return "GitHub accepts the key, and grants all that Emblem needs"


def installations(app: GitHubApp) -> str:
    found = list(app.installations())
    for installation in found:
        owner = (installation.get("account") or {}).get("login", installation["id"])
        if installation.get("suspended_at"):
            raise EmblemError(
                f"the installation on {owner} is suspended; unsuspend it in that account's settings"
            )
        if missing := _missing_permissions(installation):
            raise EmblemError(
                f"{owner} has not granted {', '.join(missing)}; accept the request in its settings"
            )
    link = install_url(app.github_url, app.describe())
    return f"accounts: {len(found)}; add repositories at {link}" if found else f"none yet; install at {link}"


def webhook(app: GitHubApp, public_url: str) -> str:
    url = app.webhook_url()
    if public_url and url != f"{public_url}/webhook":
        raise EmblemError(
            f"GitHub delivers to {url}; set the App's webhook URL to {public_url}/webhook, "
            "or EMBLEM_PUBLIC_URL to the right address"
        )
    return f"GitHub delivers to {url}"


def deliveries(app: GitHubApp) -> str:
    recent = [each for each in islice(app.deliveries(), DELIVERIES_READ) if not is_early_ping(each)]
    if not recent:
        return "none lately"
    if cause := why_failed(recent[0]):
        raise EmblemError(f"the last delivery failed: {cause}")
    if lost := missed(recent):
        latest = lost[0][0]
        raise EmblemError(
            f"{counted(len(lost), 'event')} failed and did not arrive since, the latest at "
            f"{latest.get('delivered_at')} ({latest['status_code']}); the server asks again every ten minutes"
        )
    failures = sum(why_failed(each) is not None for each in recent)
    return f"of the last {len(recent)}, {failures} failed, and none that Emblem needs is missing"


def _missing_permissions(holder: dict[str, Any]) -> list[str]:
    needed = read_manifest()["default_permissions"]
    held = holder.get("permissions", needed)
    return [
        f"{name}: {level}"
        for name, level in needed.items()
        if ACCESS.index(held.get(name)) < ACCESS.index(level)
    ]
