"""Makes up for deliveries that never arrived. GitHub does not retry them by itself."""

import logging
import math
import time
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from typing import Any

import msgspec

from bot.github.errors import GitHubError, Refused, Unavailable
from bot.github.payloads import Repository
from bot.handlers.context import Runtime
from bot.handlers.routing import REDELIVERY_WINDOW
from bot.handlers.tasks import CatchUp, Install, Job, Origin, submit
from bot.store.tracked import State, list_tracked

MAX_ATTEMPTS = 5
LOOK_BACK = 3600
REDELIVERIES_GO_FIRST = 5  # Seconds.

log = logging.getLogger(__name__)


class CatchingUp:
    def __init__(self, runtime: Runtime) -> None:
        self._app, self._engine = runtime.app, runtime.engine
        self._since = time.time() - REDELIVERY_WINDOW
        self._intervals = {self._redeliver: 600, self._read_mirrors: math.inf, self._reconcile: 3600}
        self._due = dict.fromkeys(self._intervals, 0.0)
        if not list_tracked(self._engine):  # A new server is told of its installations as they are made.
            self._due[self._reconcile] = time.time() + self._intervals[self._reconcile]

    def run(self) -> None:
        """Takes the steps that are due. One that finds GitHub unavailable stays due."""
        for step in [step for step, due in self._due.items() if due <= time.time()]:
            self._due[step] = time.time() + self._intervals[step]
            try:
                step()
            except GitHubError as error:
                log.warning("cannot catch up", extra={"fields": {"step": step.__name__, "error": str(error)}})
                if isinstance(error, Unavailable):
                    self._due[step] = 0

    def _redeliver(self) -> None:
        started = time.time()
        attempts: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        for delivery in takewhile(self._is_recent, self._app.deliveries()):
            attempts[delivery["guid"]].append(delivery)
        for tries in reversed(attempts.values()):
            if len(tries) < MAX_ATTEMPTS and not any(200 <= (t["status_code"] or 0) < 300 for t in tries):
                with suppress(Refused):  # Too old by now.
                    self._app.redeliver(tries[0]["id"])
        self._since = started - LOOK_BACK

    def _is_recent(self, delivery: dict[str, Any]) -> bool:
        stated = delivery.get("delivered_at")
        return not stated or datetime.fromisoformat(stated).timestamp() >= self._since

    def _read_mirrors(self) -> None:
        """Once after starting, for pushes too old to be redelivered."""
        now = time.time()
        for tracked in list_tracked(self._engine, state=State.ACTIVE):
            job_id, due = f"catch-up:{tracked.github_id}:{now:.0f}", now + REDELIVERIES_GO_FIRST
            submit(self._engine, [Job(job_id, Origin.known(tracked), CatchUp(), due=due)])

    def _reconcile(self) -> None:
        """Take on the repositories that GitHub says we are installed on, if we think otherwise."""
        now = time.time()
        active = {(t.installation_id, t.github_id) for t in list_tracked(self._engine, state=State.ACTIVE)}
        for id_ in [each["id"] for each in self._app.installations() if not each.get("suspended_at")]:
            listed = msgspec.convert(list(self._app.repositories(id_)), list[Repository])
            missed = [
                Origin.described(r, id_) for r in listed if (id_, r.id) not in active and not r.archived
            ]
            submit(self._engine, [Job(f"found:{o.github_id}:{now:.0f}", o, Install()) for o in missed])
