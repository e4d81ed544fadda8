"""What the workflow's event asks to be scored."""

import os
from pathlib import Path
from typing import NamedTuple

import msgspec

from bot.errors import EmblemError
from bot.github.payloads import Payload


class Target(NamedTuple):
    branch: str  # The base, whose history, settings and answers count.
    head: str | None = None  # None when there is only the branch to learn from.
    base_sha: str | None = None
    author: str = ""
    is_queued: bool = False


def read_target() -> Target:
    try:
        event = msgspec.json.decode(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes(), type=Payload)
    except msgspec.DecodeError as error:
        raise EmblemError(f"cannot read the workflow's event: {error}") from error
    ref, default = os.environ.get("GITHUB_REF", ""), event.repository and event.repository.default_branch
    if pull := event.pull_request:
        branch = pull.base.ref or os.environ.get("GITHUB_BASE_REF", "")
        return Target(branch, pull.head.sha, pull.base.sha, pull.user.login if pull.user else "")
    if group := event.merge_group:
        return Target(
            group.base_ref.removeprefix("refs/heads/"), group.head_sha, group.base_sha, is_queued=True
        )
    if default and ref != f"refs/heads/{default}":
        return Target(default, os.environ["GITHUB_SHA"] if ref.startswith("refs/heads/") else None)
    return Target(ref.removeprefix("refs/heads/"))
