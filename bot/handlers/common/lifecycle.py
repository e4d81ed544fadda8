"""Follows a repository through installs, renames, transfers, archiving, suspension and removal."""

import shutil
import time
from contextlib import suppress

import msgspec
from filelock import BaseFileLock

from bot.errors import EmblemError
from bot.files import exclusive
from bot.git.clone import Clone, git_version
from bot.github.errors import Refused
from bot.github.payloads import Repository as Described
from bot.github.repository import RepositoryApi
from bot.handlers.common.posting import REPORT_KEY
from bot.handlers.common.risk_posts import RISK_KEY
from bot.handlers.context import Runtime
from bot.handlers.tasks import CatchUp, Install, Job, Origin, Refresh, Remove, Suspend, Update
from bot.project.project import mirror_directory, project_directory
from bot.settings import Settings
from bot.store.posts import Posts
from bot.store.repositories import Repository
from bot.store.tracked import State, Tracked, find_tracked, list_tracked, track, update_tracked

KEEP_POSTS = 400 * 86_400  # GitHub keeps no check longer.
KEEP_PULL_REFS = 7 * 86_400  # After the last check.


def repository_lock(settings: Settings, github_id: int) -> BaseFileLock:
    """Keeps commands and housekeeping out of a job's way. The queue keeps jobs out of each other's."""
    return exclusive(settings.home / "locks" / f"{github_id}.lock")


def refresh_tracked(runtime: Runtime, job: Job, known: Tracked | None) -> Tracked | None:
    """Bring what we know of the job's repository up to date. None if the App should do nothing there."""
    origin, task = job.origin, job.task
    has_moved = known is not None and known.installation_id != origin.installation_id
    if isinstance(task, Remove | Suspend):
        if not has_moved and not (known and known.state == State.REMOVED):
            # Stored even if new, so that an earlier event that arrives later starts nothing.
            stopped = _store(runtime, Origin.known(known) if known else origin, known, State.SUSPENDED)
            if isinstance(task, Remove):
                remove(runtime, stopped)
        return None
    is_stopped = known is not None and known.state in (State.REMOVED, State.SUSPENDED)
    if is_stopped and not has_moved and not isinstance(task, Install):
        return None
    if _needs_confirming(job, known):
        origin = _ask_github(runtime, origin, known)
    if known is None or known.state != State.ACTIVE or _differs(origin, known):
        known = _store(runtime, origin, known)
    return known if known.state == State.ACTIVE else None


def remove(runtime: Runtime, tracked: Tracked, state: str = State.REMOVED) -> None:
    """Everything but the answers."""
    update_tracked(runtime.engine, tracked.github_id, state=state, pushed_tip=None, config={})
    Posts(runtime.engine, tracked.repository_id).clear()
    runtime.projects.drop(tracked.repository)
    delete_derived_data(runtime.settings, tracked.repository)


def delete_derived_data(settings: Settings, repository: Repository) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(project_directory(settings, repository))


def discard_damaged_mirror(settings: Settings, repository: Repository) -> None:
    """The next job then fetches it afresh."""
    directory = mirror_directory(settings, repository)
    with suppress(EmblemError, OSError):
        git_version()  # A git that fails at everything says nothing about the mirror.
        if not Clone.mirror(directory).is_intact():
            shutil.rmtree(directory)


def sweep(runtime: Runtime) -> None:
    """Forget old posts, and delete this replica's copies of repositories that another one removed."""
    for tracked in list_tracked(runtime.engine):
        Posts(runtime.engine, tracked.repository_id).prune(time.time() - KEEP_POSTS, keep=REPORT_KEY)
        if tracked.state in (State.REMOVED, State.LOST):
            with repository_lock(runtime.settings, tracked.github_id):
                if find_tracked(runtime.engine, tracked.github_id) == tracked:
                    remove(runtime, tracked, tracked.state)


def delete_idle_pull_refs(runtime: Runtime) -> None:
    """For closings that were missed, or that another replica handled. A ref is fetched again if needed."""
    for tracked in list_tracked(runtime.engine):
        posts = Posts(runtime.engine, tracked.repository_id).since(RISK_KEY, time.time() - KEEP_PULL_REFS)
        clone = Clone.mirror(mirror_directory(runtime.settings, tracked.repository))
        with suppress(EmblemError):  # No mirror here, or a damaged one.
            if idle := clone.pull_numbers() - {post.details["pull"]["number"] for post in posts}:
                with repository_lock(runtime.settings, tracked.github_id):
                    clone.delete_pull_refs(idle)


def _needs_confirming(job: Job, known: Tracked | None) -> bool:
    if known is None:
        return job.origin.default_branch is None
    if known.state == State.LOST:
        return True
    if isinstance(job.task, Update):
        return job.origin.installation_id != known.installation_id
    # A difference means that the event is old, or that we missed one.
    return (
        _differs(job.origin, known)
        or isinstance(job.task, Install | CatchUp)
        or job.task == Refresh("schedule")
    )


def _differs(origin: Origin, known: Tracked) -> bool:
    return (
        (origin.installation_id, origin.name) != (known.installation_id, known.name)
        or origin.default_branch not in (None, known.default_branch)
        or origin.archived not in (None, known.state == State.ARCHIVED)
    )


def _ask_github(runtime: Runtime, origin: Origin, known: Tracked | None) -> Origin:
    """The repository as it is now, found by what the event says or else by what we know."""
    api = RepositoryApi(runtime.app, origin.installation_id, origin.github_id, origin.name)
    try:
        described = msgspec.convert(api.describe(), Described)
        if described.id != origin.github_id:
            raise Refused(404, "the name now belongs to another repository")
    except Refused:
        if known is None or (origin.installation_id, origin.name) == (known.installation_id, known.name):
            raise
        return _ask_github(runtime, Origin.known(known), None)
    return Origin.described(described, origin.installation_id)


def _store(runtime: Runtime, origin: Origin, known: Tracked | None, state: State | None = None) -> Tracked:
    was_archived = known is not None and known.state == State.ARCHIVED
    is_archived = was_archived if origin.archived is None else origin.archived
    return track(
        runtime.engine,
        origin.github_id,
        origin.name,
        installation_id=origin.installation_id,
        default_branch=origin.default_branch or (known and known.default_branch),
        state=state or (State.ARCHIVED if is_archived else State.ACTIVE),
    )
