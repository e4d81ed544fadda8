"""Keeps one installation within GitHub's primary and secondary rate limits."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from threading import Lock

from bot.github.errors import Unavailable

WRITES_PER_MINUTE = 75  # GitHub allows 80.
# Reports come for all of an installation's repositories at once, and must leave room for checks.
WRITES_BEFORE_REPORTS_WAIT = 50
FIRST_PENALTY = 60
LONGEST_PENALTY = 3600


class Pacer:
    """Never sleeps: a request that must wait fails with how long, which frees its thread for other work."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock = clock
        self._lock = Lock()
        self._writes: deque[float] = deque(maxlen=WRITES_PER_MINUTE)
        self._resume_at = 0.0
        self._penalty = FIRST_PENALTY

    def admit(self, is_write: bool, is_report: bool = False) -> None:
        with self._lock:
            now, resume_at = self._clock(), self._resume_at
            most = WRITES_BEFORE_REPORTS_WAIT if is_report else WRITES_PER_MINUTE
            if is_write and len(self._writes) >= most:
                resume_at = max(resume_at, self._writes[-most] + 60)
            if resume_at > now:
                raise Unavailable("waiting for GitHub's rate limit", resume_at - now)
            if is_write:
                self._writes.append(now)

    def observe(self, status: int, headers: Mapping[str, str], message: str) -> None:
        """Note what a reply says about the limits, and raise if it was refused because of them."""
        exhausted = headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers
        says_limited = exhausted or "retry-after" in headers or "rate limit" in message.lower()
        limited = status == 429 or (status == 403 and says_limited)
        with self._lock:
            now = self._clock()
            if limited and headers.get("retry-after", "").isdecimal():
                resume_at = now + int(headers["retry-after"])
            elif exhausted:
                resume_at = float(headers["x-ratelimit-reset"])
            elif limited:
                resume_at = now + self._penalty
                self._penalty = min(2 * self._penalty, LONGEST_PENALTY)
            else:
                resume_at = now
                if status < 400:
                    self._penalty = FIRST_PENALTY
            self._resume_at = max(self._resume_at, resume_at)
        if limited:
            raise Unavailable("GitHub's rate limit was reached", resume_at - now)
