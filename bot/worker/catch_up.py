"""Makes up for deliveries that never arrived. GitHub does not retry them by itself."""

import time
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from typing import Any

import msgspec
from sqlalchemy import Engine

from bot.github.app import GitHubApp
from bot.github.errors import Refused
from bot.github.payloads import Repository
from bot.handlers.tasks import CatchUp, Install, Job, Origin, submit
from bot.store.tracked import State, list_tracked

MAX_ATTEMPTS = 5
REDELIVERIES_GO_FIRST = 5  # Seconds.


def redeliver_failures(app: GitHubApp, since: float) -> None:
    def is_recent(delivery: dict[str, Any]) -> bool:
        stated = delivery.get("delivered_at")
        return not stated or datetime.fromisoformat(stated).timestamp() >= since

    attempts: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    for delivery in takewhile(is_recent, app.deliveries()):
        attempts[delivery["guid"]].append(delivery)
    for tries in reversed(attempts.values()):
        if len(tries) < MAX_ATTEMPTS and not any(200 <= (t["status_code"] or 0) < 300 for t in tries):
            with suppress(Refused):  # Too old by now.
                app.redeliver(tries[0]["id"])


def look_for_pushes(engine: Engine) -> None:
    """For those that are too old to be redelivered."""
    now = time.time()
    for tracked in list_tracked(engine, state=State.ACTIVE):
        job_id, due = f"catch-up:{tracked.github_id}:{now:.0f}", now + REDELIVERIES_GO_FIRST
        submit(engine, [Job(job_id, Origin.known(tracked), CatchUp(), due=due)])


def reconcile_installations(app: GitHubApp, engine: Engine) -> None:
    """Take on the repositories that GitHub says we are installed on, if we think otherwise."""
    now = time.time()
    active = {(t.installation_id, t.github_id) for t in list_tracked(engine, state=State.ACTIVE)}
    for id_ in [each["id"] for each in app.installations() if not each.get("suspended_at")]:
        listed = msgspec.convert(list(app.repositories(id_)), list[Repository])
        missed = [Origin.described(r, id_) for r in listed if (id_, r.id) not in active and not r.archived]
        submit(engine, [Job(f"found:{o.github_id}:{now:.0f}", o, Install()) for o in missed])
