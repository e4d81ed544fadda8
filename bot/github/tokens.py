"""An installation token, and what a refusal of it means."""

import re
import time
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from bot.github.errors import Refused

MARGIN = 600  # A token must outlast a slow fetch.
LIFETIME = 3600
REPLICATION_SECONDS = 30  # Until it has replicated inside GitHub, a new token gets 401 or 403.
NOT_ABOUT_THE_TOKEN = re.compile("archived|locked|suspended|disabled|blocked|allow list", re.IGNORECASE)


@dataclass
class Token:
    text: str = field(repr=False)
    minted: float
    expires: float
    permissions: dict[str, str]
    has_worked: bool = False

    @classmethod
    def described(cls, reply: dict[str, Any]) -> "Token":
        now, stated = time.time(), reply.get("expires_at")
        expires = datetime.fromisoformat(stated).timestamp() if stated else now + LIFETIME
        return cls(reply["token"], now, expires, reply.get("permissions") or {})

    def is_expiring(self) -> bool:
        return self.expires - time.time() < MARGIN

    def is_new(self) -> bool:
        return time.time() - self.minted < REPLICATION_SECONDS

    def is_unproven(self) -> bool:
        """Replacing such a token would only start the wait again."""
        return self.is_new() and not self.has_worked

    def may_be_lagging(self, refusal: Refused) -> bool:
        """Whether the same request, with this token, may succeed in a moment."""
        if refusal.status == 401:
            return self.is_unproven()
        return _is_about_access(refusal) and self.is_new() and self._grants(refusal.needs)

    def may_be_stale(self, refusal: Refused) -> bool:
        """Whether a new token may succeed: this one is revoked, or older than a grant of permissions."""
        return refusal.status == 401 or (_is_about_access(refusal) and not self.is_new())

    def _grants(self, needs: str) -> bool:
        """`needs` is as in `a=read,b=write; c=read`, where either side of the semicolon is enough."""
        if not (needs and self.permissions):
            return True
        choices = (re.findall(r"(\w+)=(\w+)", choice) for choice in needs.split(";"))
        return any(all(self.permissions.get(name) in (level, "write") for name, level in c) for c in choices)


def _is_about_access(refusal: Refused) -> bool:
    return refusal.status == 403 and not NOT_ABOUT_THE_TOKEN.search(str(refusal))
