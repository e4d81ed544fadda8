"""A remote's address, with its secrets kept apart from what may be stored or shown."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from bot.errors import EmblemError

PLACE = r"(?P<host>(?:[\w.~%-]+|\[[\w:.%]+\])(?::\d*)?)(?P<path>/[^?#]*)?(?P<query>[?#].*)?"
WELL_FORMED = re.compile(rf"(?:(?P<login>[^/?#]*)@)?{PLACE}", re.DOTALL)
RAW_PASSWORD = re.compile(rf"(?P<login>.*)@{PLACE}", re.DOTALL)  # It holds a bare /, ? or #.
URL_IN_TEXT = re.compile(r"(?<=://)(?:\S*@)?([^\s?#']*)(?:[?#][^\s']*)?")


@dataclass(frozen=True)
class Address:
    public: str  # Without a user, password, query or fragment.
    for_git: str = field(repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)

    def redact(self, message: str) -> str:
        """For git's errors, which quote the address whole or in parts."""
        message = URL_IN_TEXT.sub(r"\1", message.replace(self.for_git, self.public))
        for secret in self.secrets:
            message = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", message)
        return message


def parse_address(url: str) -> Address:
    """Store and show only `.public`. An error never quotes the address."""
    scheme, separator, rest = url.partition("://")
    if not separator or scheme == "file":  # A path, or user@host:path, which has no room for a secret.
        return Address(url, url)
    found = WELL_FORMED.fullmatch(rest)
    if found and _may_be_cut_short(found):
        raise EmblemError(
            "cannot tell where the password in this URL ends; write / as %2F, ? as %3F and a literal @ as %40"
        )
    found = found or RAW_PASSWORD.fullmatch(rest)
    if not found:
        raise EmblemError("this URL has no valid host and port")
    login, host, path, query = (found[part] or "" for part in ("login", "host", "path", "query"))
    # Git reads a login only up to its first @ or /.
    escaped = quote(login, safe=":%") + "@" if login else ""
    password = login.partition(":")[2]
    values = [pair.rpartition("=")[2] for pair in re.split("[?#&]", query)]
    secrets = {form for each in (password, *values) for form in (each, unquote(each), quote(each, safe="%"))}
    return Address(
        f"{scheme}://{host}{path}",
        f"{scheme}://{escaped}{host}{path}{query}",
        tuple(sorted(secrets - {""}, key=len, reverse=True)),
    )


def _may_be_cut_short(found: re.Match[str]) -> bool:
    """In `user:12/ab@host/x`, what reads as a host, a port and a path is a login."""
    path, query = found["path"] or "", found["query"] or ""
    if "@" not in path and ("@" not in query or (path and "=" in query.partition("@")[0])):
        return False
    has_only_handles = not re.search("[^/]@|@[^/]*[.:]", path) and "@" not in query  # As in /@acme/app.
    is_plain_host = not found["login"] and "." in found["host"] and ":" not in found["host"]
    return not (has_only_handles or is_plain_host)
