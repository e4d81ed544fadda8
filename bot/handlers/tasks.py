"""What the queue holds: identifiers and verdicts, never credentials or anybody's text.

Jobs outlive an upgrade, so their JSON is a stored format. A task's `tag` and its field names never change,
whatever its class is called, and a new field needs a default.
"""

import time
from collections.abc import Sequence
from typing import ClassVar, Literal

import msgspec
from msgspec import Struct, field
from sqlalchemy import Engine

from bot.github.payloads import Id, PullRequest, Repository, Thread
from bot.store import inbox
from bot.store.answers import Verdict
from bot.store.tracked import Tracked


class Origin(Struct, frozen=True):
    """The repository as an event described it. None is whatever the event did not say."""

    github_id: Id
    installation_id: int
    name: str
    default_branch: str | None = None
    archived: bool | None = None

    @classmethod
    def described(cls, repository: Repository, installation_id: int) -> "Origin":
        details = repository.full_name, repository.default_branch, repository.archived
        return cls(repository.id, installation_id, *details)

    @classmethod
    def known(cls, tracked: Tracked) -> "Origin":
        return cls(tracked.github_id, tracked.installation_id, tracked.name)


class Task(Struct, frozen=True, tag_field="type"):
    carries_answer: ClassVar[bool] = False  # Such a job is never given up.


class Install(Task, frozen=True, tag="Install"):
    pass


class Update(Task, frozen=True, tag="Update"):
    """The repository was renamed, transferred, archived or edited."""


class Suspend(Task, frozen=True, tag="Suspend"):
    pass


class Remove(Task, frozen=True, tag="Remove"):
    pass


class CatchUp(Task, frozen=True, tag="CatchUp"):
    pass


class Push(Task, frozen=True, tag="Push"):
    branch: str
    before: str | None
    after: str


class Pull(Struct, frozen=True):
    """A pull request or, with the number 0, an entry in a merge queue."""

    number: int
    head: str
    base_branch: str | None
    base_sha: str | None
    author: str = ""

    @classmethod
    def described(cls, about: PullRequest, number: int) -> "Pull":
        return cls(
            number, about.head.sha, about.base.ref, about.base.sha, about.user.login if about.user else ""
        )


class CheckRisk(Task, frozen=True, tag="CheckRisk"):
    pull: Pull
    again: bool = False  # Someone pressed Re-run.
    looks: int = 0  # How often it was put off, to see whether its head is the newest.


class PostUnscored(Task, frozen=True, tag="Excuse"):
    pull: Pull
    again: bool = False


class Closed(Task, frozen=True, tag="Closed"):
    """Without being merged."""

    number: int


class Merged(Task, frozen=True, tag="Merged"):
    carries_answer = True

    pull: Pull
    landed: str
    labels: list[str]
    closes: list[int]


class Rerun(Task, frozen=True, tag="Rerun"):
    sha: str
    name: str  # Empty for every check on the commit.


class Press(Task, frozen=True, tag="Press"):
    carries_answer = True

    by: str
    check_id: int
    check_sha: str
    verdict: Verdict
    about: str  # The start of a SHA.
    is_pull: bool
    cause: str = ""  # The same, if the button is about a cause.


class Command(Struct, frozen=True, omit_defaults=True):
    word: str  # A verdict, "explain", "report" or "help".
    shas: list[str]
    cause: str = ""  # The start of a SHA, or a pull request's number after a `#`.


class Comment(Task, frozen=True, tag="Comment"):
    carries_answer = True

    by: str
    at: float
    comment_id: int
    thread: Thread
    is_pull: bool
    commands: list[Command]


class Ticks(Task, frozen=True, tag="Ticks"):
    carries_answer = True

    by: str
    at: float
    issue: int
    verdicts: dict[str, Verdict]
    marks: dict[str, Verdict] = {}  # CHECKED or UNCHECKED.


class WebAnswer(Task, frozen=True, tag="WebAnswer"):
    carries_answer = True

    by: str
    sha: str
    verdict: Verdict
    cause: str = ""


class ResolveAnswer(Task, frozen=True, tag="ResolveAnswer"):
    id: str  # Of a pending answer.


class Refresh(Task, frozen=True, tag="Refresh"):
    reason: Literal["schedule", "command", "change"]


AnyTask = (
    Install
    | Update
    | Suspend
    | Remove
    | CatchUp
    | Push
    | CheckRisk
    | PostUnscored
    | Closed
    | Merged
    | Rerun
    | Press
    | Comment
    | Ticks
    | WebAnswer
    | ResolveAnswer
    | Refresh
)


class Job(Struct, frozen=True):
    id: str  # Jobs with the same id and attempt run once between them.
    origin: Origin
    task: AnyTask
    received: float = field(default_factory=time.time)
    due: float = 0
    attempt: int = 0
    crashes: int = 0
    needs_scan: bool = False  # It is in a queue for long scans, and returns to the main one afterwards.
    moves: int = 0  # From one queue to another. Each counts as an attempt.
    format: Literal[1] = 1

    @property
    def failures(self) -> int:
        return self.attempt - self.moves

    @property
    def kind(self) -> str:
        return str(self.task.__struct_config__.tag)


def submit(engine: Engine, jobs: Sequence[Job]) -> None:
    inbox.put(engine, list(map(encode_job, jobs)))


def encode_job(job: Job) -> str:
    return msgspec.json.encode(job).decode()


def decode_job(text: str) -> Job:
    return msgspec.json.decode(text, type=Job)
