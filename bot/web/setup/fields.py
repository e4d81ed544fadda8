"""Reads what the operator typed. Each error is the message to show at that field."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from bot.errors import EmblemError
from bot.github.addresses import is_cloud

ADDRESS = re.compile(
    r"(?P<origin>https?://(?P<host>[\w-]+(?:\.[\w-]+)*\.?|\[[\da-f:]+\])(?::(?P<port>\d{1,5}))?)"
    r"(?P<path>(?:/[\w.~%-]+)*)/*",
    re.IGNORECASE,
)
# The name alone, after @, or in the address of the organisation, its settings or one of its repositories.
ORGANISATION = re.compile(
    r"(?:@|(?:\w+://)?(?:git@)?[\w-]+(?:\.[\w-]+)+(?::\d+)?[/:](?:orgs/|organizations/)?|\w+://[^/]+/)?"
    r"(?P<name>[a-z\d][\w-]*)(?:[/?#]\S*)?",
    re.IGNORECASE | re.ASCII,
)
PRIVATE_DOMAINS = (".local", ".internal", ".lan", ".home.arpa")


def parse_public_url(text: str, github_url: str) -> str:
    text = text.strip()
    if not text.lower().startswith(("https://", "http://")):
        raise EmblemError("Start the address with https://, as in https://emblem.example.org.")
    if re.match(r".*//.*/setup(?:[/?]|$)", text):
        raise EmblemError("That is the link to this page. Give the server's public address, without /setup.")
    found = ADDRESS.fullmatch(text)
    if not found or not 0 < int(found["port"] or 443) < 65536:
        raise EmblemError("Give a host name, and at most a port and a path: no login, spaces, ? or #.")
    origin, host = found["origin"].lower(), found["host"].lower().strip("[].")
    if origin.partition("://")[2] == urlsplit(github_url).netloc:
        raise EmblemError("That is GitHub's address. Give the one at which GitHub can reach this server.")
    if not _can_reach(github_url, host):
        raise EmblemError(f"GitHub cannot reach {host}. Give the public address of your proxy or tunnel.")
    return origin + found["path"].removesuffix("/webhook")


def parse_organisation(text: str) -> str:
    """Empty for the operator's own account."""
    if not text.strip():
        return ""
    found = ORGANISATION.fullmatch(text.strip())
    if not found or found["name"] in ("orgs", "organizations", "enterprises", "settings"):
        raise EmblemError("Give the name in the organisation's address: acme for github.com/acme.")
    return found["name"]


def _can_reach(github_url: str, host: str) -> bool:
    if _is_loopback(host):
        return _is_loopback(urlsplit(github_url).hostname or "")
    if not is_cloud(github_url):  # Enterprise Server may share our network.
        return True
    try:
        return ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(PRIVATE_DOMAINS)


def _is_loopback(host: str) -> bool:
    return bool(re.fullmatch(r"(.*\.)?localhost|127\.[\d.]+|0\.0\.0\.0|::1?", host))
