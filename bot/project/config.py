"""`.github/emblem.yml`: a repository's own settings. The types here are also its JSON Schema."""

from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct, field

from bot.git.clone import Clone
from bot.history.records import Commit

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

CONFIG_PATH = ".github/emblem.yml"
SCHEDULES = {"hourly": "0 * * * *", "daily": "0 6 * * *", "weekly": "0 6 * * 1", "monthly": "0 6 1 * *"}
VERSIONS_SEARCHED = 50

Ask = Literal["checks", "comments", "never"]
Patterns = Annotated[list[Annotated[str, Meta(min_length=1, max_length=200)]], Meta(max_length=200)]


class Section(Struct, forbid_unknown_fields=True, frozen=True):
    pass


class Questions(Section, frozen=True):
    """How Emblem asks whether a commit is a bug fix."""

    ask: Ask = "checks"
    per_push: Annotated[int, Meta(ge=0, le=10)] = 3
    pull_requests: bool = True
    comments_per_week: Annotated[int, Meta(ge=0, le=100)] = 5


class RiskCheck(Section, frozen=True):
    """The `emblem / risk` check on pull requests and merge queues."""

    enabled: bool = True
    annotations: bool = True


class ReportIssue(Section, frozen=True):
    """The `Commit risk report` issue."""

    enabled: bool = True
    schedule: Annotated[str, Meta(description="hourly, daily, weekly, monthly, or cron in UTC")] = "daily"
    window_days: Annotated[int, Meta(ge=1, le=3650)] = 30
    length: Annotated[int, Meta(ge=1, le=50)] = 20
    questions: Annotated[int, Meta(ge=0, le=10)] = 10
    notify: bool = False

    @property
    def cron(self) -> str:
        return SCHEDULES.get(self.schedule, self.schedule)


class Ignore(Section, frozen=True):
    """Paths as in .gitignore, and authors by name or address with `*` for any text."""

    paths: Patterns = field(default_factory=list)
    authors: Patterns = field(default_factory=list)

    def has_path(self, path: str) -> bool:
        return bool(self.paths) and _path_spec(*self.paths).match_file(path)

    def has_author(self, *names: str) -> bool:
        return any(_matches(name.lower(), pattern.lower()) for name in names for pattern in self.authors)

    def has_commit(self, commit: Commit) -> bool:
        only_ignored_files = bool(commit.files) and all(self.has_path(file.path) for file in commit.files)
        return only_ignored_files or self.has_author(commit.author, commit.email)


class RepoConfig(Section, frozen=True):
    """Settings for Emblem, in .github/emblem.yml on the default branch."""

    enabled: bool = True
    branches: Patterns = field(default_factory=list)
    ignore: Ignore = field(default_factory=Ignore)
    questions: Questions = field(default_factory=Questions)
    risk: RiskCheck = field(default_factory=RiskCheck)
    report: ReportIssue = field(default_factory=ReportIssue)
    commands: bool = True
    hints: bool = True
    types: dict[str, Patterns] = field(default_factory=dict)

    def lists_branch(self, branch: str) -> bool:
        return any(_matches(branch, pattern) for pattern in self.branches)


@dataclass
class ConfigError(Exception):
    line: int
    problem: str


def read_config(clone: Clone, tip: str) -> tuple[RepoConfig, ConfigError | None]:
    """The settings in force, and the error that keeps the newest version from being them."""
    try:
        return config_at(clone, tip), None
    except ConfigError as error:
        # History holds the last good version, so every replica and the command line agree on it.
        for sha in clone.edits_to(CONFIG_PATH, tip, VERSIONS_SEARCHED + 1)[1:]:
            with suppress(ConfigError):
                return config_at(clone, sha), error
        return RepoConfig(), error


def config_at(clone: Clone, sha: str) -> RepoConfig:
    content = clone.read_file(sha, CONFIG_PATH)
    if content is None:
        return RepoConfig()
    from bot.project.config_file import parse_config  # Most repositories need no YAML parser.

    return parse_config(content)


@lru_cache(maxsize=256)
def _path_spec(*patterns: str) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns)


def _matches(name: str, pattern: str) -> bool:
    # A bracket stands for itself, as in dependabot[bot].
    return fnmatchcase(name, pattern.replace("[", "[[]"))
