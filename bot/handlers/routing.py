"""Which job a delivery becomes, and which function runs that job. Handler modules register both here.

A route runs inside the webhook request, so it asks GitHub and git nothing.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, TypeVar

from sqlalchemy import Engine

from bot.github.payloads import Payload, is_bot
from bot.handlers.context import JobContext
from bot.handlers.tasks import AnyTask, Job, Origin, Task

REDELIVERY_WINDOW = 7 * 86_400  # GitHub Enterprise Server's; github.com's is three days.

Work = list[tuple[Origin, AnyTask]]
RepositoryRoute = TypeVar("RepositoryRoute", bound=Callable[[Payload], AnyTask | None])
InstallationRoute = Callable[[Engine, int, Payload], Work]
Handler = TypeVar("Handler", bound=Callable[[JobContext, Any], None])


@dataclass(frozen=True)
class _Route:
    event: str
    actions: tuple[str, ...]  # Empty for all.
    work: InstallationRoute


_routes: list[_Route] = []
_handlers: dict[type[Task], Callable[[JobContext, Any], None]] = {}


def route(
    event: str, *actions: str, people_only: bool = False
) -> Callable[[RepositoryRoute], RepositoryRoute]:
    """The function gives the task for the event's repository, or None.

    `people_only` leaves out bots: our own writes come back as events, and no bot's word is an answer.
    """

    def register(to_task: RepositoryRoute) -> RepositoryRoute:
        @route_installation(event, *actions)
        def work(_: Engine, installation_id: int, payload: Payload) -> Work:
            if people_only and (
                not payload.sender.login or is_bot(payload.sender.login, payload.sender.type)
            ):
                return []
            if payload.repository and (task := to_task(payload)):
                return [(Origin.described(payload.repository, installation_id), task)]
            return []

        return to_task

    return register


def route_installation(event: str, *actions: str) -> Callable[[InstallationRoute], InstallationRoute]:
    """For an event that is about several repositories."""

    def register(work: InstallationRoute) -> InstallationRoute:
        _routes.append(_Route(event, actions, work))
        return work

    return register


def handles(*tasks: type[Task]) -> Callable[[Handler], Handler]:
    """The function runs in the worker, and must be safe to repeat from its start."""

    def register(handler: Handler) -> Handler:
        _handlers.update(dict.fromkeys(tasks, handler))
        return handler

    return register


def routed_events() -> list[str]:
    _load_handlers()
    return sorted({each.event for each in _routes})


def is_routed(event: str, action: str | None) -> bool:
    """With None, for any action."""
    _load_handlers()
    return any(
        each.event == event and (not each.actions or not action or action in each.actions) for each in _routes
    )


def jobs_for(engine: Engine, guid: str, event: str, payload: Payload) -> list[Job]:
    _load_handlers()
    for each in _routes:
        if (
            payload.installation
            and each.event == event
            and (not each.actions or payload.action in each.actions)
        ):
            work = each.work(engine, payload.installation.id, payload)
            return [Job(f"{guid}:{origin.github_id}", origin, task) for origin, task in work]
    return []


def run_handler(context: JobContext) -> None:
    _load_handlers()
    _handlers[type(context.job.task)](context, context.job.task)


def answer_time(stated: datetime | None) -> float:
    """When an answer was given, so that a late delivery cannot overrule a newer answer."""
    now = time.time()
    if stated is None or stated.timestamp() < now - REDELIVERY_WINDOW:
        return now
    return min(now, stated.timestamp() + 1)  # GitHub's times are cut to the second.


@cache
def _load_handlers() -> None:
    for module in iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
