"""The one parser of commit messages: subject, body and declared type. See also `references`."""

import re
from functools import lru_cache
from typing import NamedTuple

from models.declarations import Declaration, declaration

# What a message says about itself comes first. Reading no further also bounds the cost of a pasted log.
SUBJECT_LIMIT = 300
BODY_LIMIT = 800

_BOOKKEEPING = re.compile(
    r"^[ \t]*(?:(?:[a-z]+-[a-z-]+|cc|fixes(?=: *[0-9a-f]{7})): |\(cherry picked from commit ).*",
    re.IGNORECASE | re.MULTILINE,
)
_ADDRESS = re.compile(r"://\S+")
_SCHEME = re.compile(r"\b[a-z]{3,7}://")


class Message(NamedTuple):
    """Without trailers such as `Signed-off-by:`, and without web addresses."""

    subject: str
    body: str  # Only its start.
    declared: Declaration | None


@lru_cache(maxsize=64)  # Several models read one commit in turn.
def parse_message(message: str) -> Message:
    first, _, rest = message.lstrip()[: SUBJECT_LIMIT + BODY_LIMIT].partition("\n")
    # A subject such as "ovs-vswitchd: Fix a crash" has the shape of a trailer, and stays.
    subject = "" if first.startswith("git-svn-id: ") else first[:SUBJECT_LIMIT]
    body = _BOOKKEEPING.sub("", rest[:BODY_LIMIT])
    subject = _without_addresses(subject).strip()
    return Message(subject, _without_addresses(body).strip(), declaration(subject))


def _without_addresses(text: str) -> str:
    return _SCHEME.sub("", _ADDRESS.sub("://", text)) if "://" in text else text
