"""Runs a saved payload through the real handlers, without the queue."""

import json
import uuid
from pathlib import Path

import msgspec

from bot.errors import EmblemError
from bot.github.payloads import Payload
from bot.handlers.context import Runtime
from bot.handlers.routing import jobs_for, routed_events
from bot.handlers.tasks import Job
from bot.worker.runner import perform

# GitHub names the event in a header, which a saved payload lacks. The first whose fields are present wins.
TELLING_FIELDS = {
    "merge_group": {"merge_group"},
    "check_run": {"check_run"},
    "check_suite": {"check_suite"},
    "pull_request": {"pull_request"},
    "issue_comment": {"issue", "comment"},
    "commit_comment": {"comment"},
    "issues": {"issue"},
    "push": {"ref", "after"},
    "installation_repositories": {"repository_selection"},
    "installation_target": {"account", "changes"},
    "repository": {"repository", "action"},
    "installation": {"installation", "action"},
}


def read_payload(path: Path, event: str | None) -> tuple[str, Payload]:
    try:
        document = json.loads(path.read_bytes())
        payload = msgspec.convert(document, Payload)
    except OSError as error:
        raise EmblemError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise EmblemError(f"{path} is not a GitHub webhook payload: {error}") from error
    event = event or next(
        (name for name, fields in TELLING_FIELDS.items() if fields <= document.keys()), None
    )
    if event not in routed_events():
        events = ", ".join(routed_events())
        raise EmblemError(f"{path} is not an event that Emblem handles; --event takes {events}")
    return event, payload


def replay(runtime: Runtime, event: str, payload: Payload) -> list[Job]:
    """The jobs that ran. The first failure is raised, not retried."""
    jobs = jobs_for(runtime.engine, f"replay-{uuid.uuid4()}", event, payload)
    for job in jobs:  # Grows as jobs ask for others.
        perform(runtime, job, jobs)
    return jobs
