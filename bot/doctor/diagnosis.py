"""The checks in order. Each gives a line to print, or raises EmblemError with the remedy."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from bot.doctor import at_github, here
from bot.errors import EmblemError
from bot.github.app import GitHubApp
from bot.github.credentials import public_url, require_credentials
from bot.github.errors import Refused, Unavailable
from bot.settings import Settings
from bot.store.database import open_database
from bot.store.tracked import State, list_tracked


@dataclass(frozen=True)
class Diagnosis:
    subject: str
    is_ok: bool
    detail: str


def diagnose(settings: Settings) -> Iterator[Diagnosis]:
    yield (environment := _check("settings", partial(here.environment, settings)))
    yield _check("git", here.git)
    yield (database := _check("database", partial(here.database, settings)))
    yield (key := _check("key", partial(here.key, settings)))
    if environment.is_ok and key.is_ok:
        app = GitHubApp(settings.github_url, require_credentials(settings))
        yield (permissions := _check("permissions", partial(at_github.permissions, app)))
        if permissions.is_ok:
            yield _check("installations", partial(at_github.installations, app))
            yield _check("webhook", partial(at_github.webhook, app, public_url(settings)))
            yield _check("deliveries", partial(at_github.deliveries, app))
    if database.is_ok:
        engine = open_database(settings)
        yield _check("jobs", partial(here.jobs, settings, engine))
        for tracked in sorted(list_tracked(engine), key=lambda tracked: tracked.name):
            if tracked.state != State.REMOVED:
                yield _check("repository", partial(here.repository, tracked))


def _check(subject: str, examine: Callable[[], str]) -> Diagnosis:
    try:
        return Diagnosis(subject, True, examine())
    except Unavailable as error:
        return Diagnosis(subject, False, f"{error}; check EMBLEM_GITHUB_URL and the network")
    except Refused as error:
        if error.status == 404 and subject != "permissions":
            return Diagnosis(subject, True, "not checked, as this GitHub does not say")
        remedy = "check the clock, and that EMBLEM_APP_ID and the key are one App's"
        return Diagnosis(subject, False, f"{error}; {remedy}")
    except EmblemError as error:
        return Diagnosis(subject, False, str(error))
