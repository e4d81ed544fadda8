"""Where things are on github.com, on Enterprise Cloud (SUBDOMAIN.ghe.com) and on Enterprise Server."""

from typing import Any
from urllib.parse import quote, urlsplit


def is_cloud(github_url: str) -> bool:
    host = urlsplit(github_url).hostname or ""
    return host == "github.com" or host.endswith(".ghe.com")


def api_url(github_url: str) -> str:
    return github_url.replace("://", "://api.", 1) if is_cloud(github_url) else f"{github_url}/api/v3"


def apps_url(github_url: str, organisation: str) -> str:
    """The list of the Apps that an organisation owns, or with "" of the visitor's own."""
    owner = f"/organizations/{quote(organisation)}" if organisation else ""
    return f"{github_url}{owner}/settings/apps"


def app_settings_url(github_url: str, app: dict[str, Any]) -> str:
    owner = app.get("owner") or {}
    organisation = owner["login"] if owner.get("type") == "Organization" else ""
    return f"{apps_url(github_url, organisation)}/{quote(app.get('slug', ''))}"


def install_url(github_url: str, app: dict[str, Any]) -> str:
    """Each kind of GitHub has its own form of this, so the App's stated page comes first."""
    page = app.get("html_url") or ""
    if not page.startswith(f"{github_url}/"):
        page = (
            f"{github_url}/{'apps' if is_cloud(github_url) else 'github-apps'}/{quote(app.get('slug', ''))}"
        )
    return f"{page}/installations/new"
