"""The checks that need only this machine and its database."""

import re
import shutil
import time

from sqlalchemy import Engine

from bot.errors import EmblemError
from bot.git.clone import git_version
from bot.github.credentials import require_credentials
from bot.settings import Settings
from bot.store.database import damage, open_database
from bot.store.tracked import State, Tracked, list_tracked
from bot.web.environment import check_environment
from bot.worker.state import queue_state
from models.text import counted

OLDEST_GIT = (2, 31)  # The first to take settings, and so a token, from the environment.
LEAST_FREE_BYTES = 200 * 2**20
STUCK_SECONDS = 900


def environment(settings: Settings) -> str:
    check_environment(settings)
    return f"data in {settings.home}, GitHub at {settings.github_url}"


def git() -> str:
    version = git_version()
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
        raise EmblemError(f"{version} is too old; install {OLDEST_GIT[0]}.{OLDEST_GIT[1]} or later")
    return version


def database(settings: Settings) -> str:
    engine = open_database(settings)
    if found := damage(engine):
        raise EmblemError(found)
    if shutil.disk_usage(settings.home).free < LEAST_FREE_BYTES:
        raise EmblemError(f"the disk that holds {settings.home} is nearly full; make room")
    tracked = list_tracked(engine, state=State.ACTIVE)
    return f"{engine.dialect.name}, no damage found, repositories tracked: {len(tracked)}"


def key(settings: Settings) -> str:
    credentials = require_credentials(settings)
    held = f"an RSA key and a webhook secret for App {credentials.app_id}"
    if credentials.client_id:
        return f"{held}, and its OAuth client"
    return f"{held}; nobody can sign in without EMBLEM_CLIENT_ID and EMBLEM_CLIENT_SECRET"


def jobs(settings: Settings, engine: Engine) -> str:
    state = queue_state(settings, engine)
    if state.damage:
        raise EmblemError(f"the queue is damaged ({state.damage}); restart the server, which replaces it")
    waiting = f"{counted(state.waiting, 'job')} waiting"
    if state.oldest_seconds > STUCK_SECONDS:
        raise EmblemError(
            f"{waiting}, the oldest for {_span(state.oldest_seconds)}; start the server, or see its log"
        )
    if state.set_aside:
        raise EmblemError(f"{len(state.set_aside)} set aside, to look at and delete: {state.set_aside[0]}")
    return waiting


def repository(tracked: Tracked) -> str:
    now, succeeded, failed = time.time(), tracked.succeeded_at, tracked.failed_at
    success = f"last succeeded {_span(now - succeeded)} ago" if succeeded else "no success on record"
    if tracked.state == State.LOST:
        raise EmblemError(
            f"{tracked.name}: GitHub gives no token; install the App there, or `emblem forget` it"
        )
    if tracked.state != State.ACTIVE:
        return f"{tracked.name}: {tracked.state}; {success}"
    if failed and failed > (succeeded or 0):
        raise EmblemError(f"{tracked.name}: failed {_span(now - failed)} ago ({tracked.error}); {success}")
    return f"{tracked.name}: {success}"


def _span(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return counted(int(seconds // length), unit)
    return counted(max(int(seconds), 0), "second")
