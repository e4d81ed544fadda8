"""The App is installed, suspended or removed, or a repository is renamed, moved, archived or deleted.

The worker applies any such change to its own records before it runs a handler: see `common/lifecycle.py`.
So `Suspend` and `Remove` need no handler, and the others only the report.
"""

from msgspec.structs import replace
from sqlalchemy import Engine

from bot.github.payloads import Payload
from bot.handlers.common.report import refresh
from bot.handlers.context import JobContext
from bot.handlers.routing import Work, handles, route, route_installation
from bot.handlers.tasks import AnyTask, Install, Origin, Refresh, Remove, Suspend, Update
from bot.store.tracked import list_tracked

TASKS: dict[str, AnyTask] = {
    "created": Install(),
    "unsuspend": Install(),
    "new_permissions_accepted": Install(),
    "suspend": Suspend(),
    "deleted": Remove(),
}


@route_installation("installation", *TASKS)
def installation_changed(engine: Engine, installation_id: int, payload: Payload) -> Work:
    origins = {origin.github_id: origin for origin in _known(engine, installation_id)}
    origins |= {entry.id: Origin.described(entry, installation_id) for entry in payload.repositories or ()}
    return [(origin, TASKS[payload.action]) for origin in origins.values()]


@route_installation("installation_repositories")
def selection_changed(_: Engine, installation_id: int, payload: Payload) -> Work:
    return [
        *((Origin.described(entry, installation_id), Install()) for entry in payload.repositories_added),
        *((Origin.described(entry, installation_id), Remove()) for entry in payload.repositories_removed),
    ]


@route_installation("installation_target")
def account_renamed(engine: Engine, installation_id: int, payload: Payload) -> Work:
    if not (payload.account and (owner := payload.account.login)):
        return []
    origins = _known(engine, installation_id)
    return [
        (replace(origin, name=f"{owner}/{origin.name.partition('/')[2]}"), Update()) for origin in origins
    ]


@route("repository", "deleted", "renamed", "transferred", "edited", "archived", "unarchived")
def repository_changed(payload: Payload) -> Remove | Update:
    return Remove() if payload.action == "deleted" else Update()


@handles(Install, Update)
def on_change(context: JobContext, _: Install | Update) -> None:
    refresh(context, context.sync(), Refresh("change"))


def _known(engine: Engine, installation_id: int) -> list[Origin]:
    return list(map(Origin.known, list_tracked(engine, installation_id=installation_id)))
