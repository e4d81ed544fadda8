"""The parts of GitHub's webhook payloads that Emblem reads. Whatever can be missing has a default."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct, field

# These reach SQL, URLs and git arguments, so their shape is checked on the way in.
Sha = Annotated[str, Meta(pattern=r"^[0-9a-f]{40,64}\Z")]
Id = Annotated[int, Meta(ge=0, le=2**63 - 1)]
FullName = Annotated[str, Meta(pattern=r"^\w[\w.-]*/(?!\.\.?\Z)[\w.-]+\Z")]


def is_bot(login: str, account_type: str) -> bool:
    return account_type == "Bot" or login.endswith("[bot]")


class Thread(Struct, frozen=True):
    """Where a comment goes: on an issue or pull request, by number, or else on a commit."""

    number: int = 0
    sha: str = ""

    @property
    def path(self) -> str:
        return f"/issues/{self.number}/comments" if self.number else f"/commits/{self.sha}/comments"


class Account(Struct):
    login: str = ""
    type: str = ""


class Identified(Struct):
    id: Id


class Named(Struct):
    name: str = ""


class Repository(Struct):
    id: Id
    full_name: FullName
    default_branch: str | None = None
    archived: bool | None = None


class Head(Struct):
    sha: Sha


class Base(Struct):
    sha: Sha | None = None
    ref: str | None = None


class PullRequest(Struct):
    head: Head
    number: int = 0
    base: Base = field(default_factory=Base)
    user: Account | None = None
    body: str | None = None
    labels: list[Named] = []
    merged: bool | None = None
    merge_commit_sha: str | None = None


class Issue(Struct):
    number: int
    body: str | None = None
    labels: list[Named | str] = []
    type: Named | None = None
    pull_request: dict[str, object] | None = None
    user: Account | None = None
    updated_at: datetime | None = None

    @property
    def kinds(self) -> list[str]:
        labels = [*self.labels, *([self.type] if self.type else [])]
        return [label if isinstance(label, str) else label.name for label in labels]


class Comment(Struct):
    id: int
    body: str | None = None
    commit_id: Sha | None = None
    created_at: datetime | None = None


class Check(Struct):
    head_sha: Sha
    id: int = 0
    name: str = ""


class RequestedAction(Struct):
    identifier: str = ""


class MergeGroup(Struct):
    head_sha: Sha
    base_sha: Sha
    base_ref: str = ""


class Previous(Struct):
    text: str | None = field(name="from", default=None)


class Changes(Struct):
    body: Previous | None = None
    base: dict[str, object] | None = None


class Payload(Struct):
    action: str = ""
    installation: Identified | None = None
    stated_sender: Account | None = field(name="sender", default=None)
    account: Account | None = None
    repository: Repository | None = None
    repositories: list[Repository] | None = None
    repositories_added: list[Repository] = []
    repositories_removed: list[Repository] = []
    ref: str = ""
    before: Sha | None = None
    after: Sha | None = None
    number: int = 0
    pull_request: PullRequest | None = None
    issue: Issue | None = None
    comment: Comment | None = None
    check_run: Check | None = None
    check_suite: Check | None = None
    requested_action: RequestedAction | None = None
    merge_group: MergeGroup | None = None
    changes: Changes | None = None

    @property
    def sender(self) -> Account:
        return self.stated_sender or Account()
