"""Makes up for deliveries that never arrived. GitHub does not retry them by itself."""

import time
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from time import sleep
from typing import Any

import msgspec
from sqlalchemy import Engine

from bot.github.app import GitHubApp
from bot.github.errors import Refused, Unavailable
from bot.github.payloads import Repository
from bot.handlers.routing import is_routed
from bot.handlers.tasks import CatchUp, Install, Job, Origin, submit
from bot.store.tracked import State, list_tracked

ATTEMPTS_WHILE_DOWN = 3
MAX_ATTEMPTS = 10
LONGEST_PAUSE = 60
REDELIVERIES_GO_FIRST = 5  # Seconds.
# A merge may be waiting for the first; the last are also found in the mirror. Answers go between.
URGENCY = {"pull_request": -1, "merge_group": -1, "push": 1}

Delivery = dict[str, Any]


def redeliver_failures(app: GitHubApp, since: float) -> None:
    """Those since then, and those of an outage that began earlier."""

    def is_of_interest(delivery: Delivery) -> bool:
        stated = delivery.get("delivered_at")
        return not (stated and _arrived(delivery)) or datetime.fromisoformat(stated).timestamp() >= since

    recent = list(takewhile(is_of_interest, app.deliveries()))
    since_an_arrival = {each["id"] for each in takewhile(lambda each: not _arrived(each), recent)}
    failed = [
        tries[0]
        for tries in reversed(missed(recent))
        if len(tries) < (ATTEMPTS_WHILE_DOWN if tries[0]["id"] in since_an_arrival else MAX_ATTEMPTS)
    ]
    for delivery in sorted(failed, key=lambda delivery: URGENCY.get(delivery.get("event", ""), 0)):
        with suppress(Refused):  # Too old by now.
            _redeliver(app, delivery["id"])


def missed(deliveries: list[Delivery]) -> list[list[Delivery]]:
    """The attempts at each event that Emblem needs and never got. All is newest first."""
    attempts: defaultdict[str, list[Delivery]] = defaultdict(list)
    for delivery in deliveries:
        attempts[delivery["guid"]].append(delivery)
    return [tries for tries in attempts.values() if not any(map(_arrived, tries)) and _is_wanted(tries[0])]


def _arrived(delivery: Delivery) -> bool:
    return 200 <= (delivery["status_code"] or 0) < 300


def _is_wanted(delivery: Delivery) -> bool:
    """The setup page waits for the ping."""
    event = delivery.get("event", "ping")
    return event == "ping" or is_routed(event, delivery.get("action"))


def _redeliver(app: GitHubApp, delivery_id: int) -> None:
    """Waits out our own pacing here, since starting again would read the whole log again."""
    try:
        app.redeliver(delivery_id)
    except Unavailable as error:
        if not 0 < error.wait <= LONGEST_PAUSE:
            raise
        sleep(error.wait)
        app.redeliver(delivery_id)


def look_for_pushes(engine: Engine) -> None:
    """For those that are too old to be redelivered."""
    now = time.time()
    for tracked in list_tracked(engine, state=State.ACTIVE):
        job_id, due = f"catch-up:{tracked.github_id}:{now:.0f}", now + REDELIVERIES_GO_FIRST
        submit(engine, [Job(job_id, Origin.known(tracked), CatchUp(), due=due)])


def reconcile_installations(app: GitHubApp, engine: Engine) -> None:
    """Take on the repositories that GitHub says we are installed on, if we lack them or their names."""
    now = time.time()
    active = {(t.installation_id, t.github_id, t.name) for t in list_tracked(engine, state=State.ACTIVE)}
    for id_ in [each["id"] for each in app.installations() if not each.get("suspended_at")]:
        listed = msgspec.convert(app.repositories(id_), list[Repository])
        missed = [
            Origin.described(r, id_)
            for r in listed
            if (id_, r.id, r.full_name) not in active and not r.archived
        ]
        submit(engine, [Job(f"found:{o.github_id}:{now:.0f}", o, Install()) for o in missed])
