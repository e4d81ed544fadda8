"""`.github/emblem.yml`: a repository's own settings. The types here are also its JSON Schema."""

from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct, field

from bot.git.clone import Clone
from bot.git.lookups import existing_paths
from bot.history.records import Commit

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

CONFIG_PATH = ".github/emblem.yml"
# The first that exists is the one in force.
CONFIG_PATHS = (
    CONFIG_PATH,
    ".github/emblem.yaml",
    ".emblem.yml",
    ".emblem.yaml",
    "emblem.yml",
    "emblem.yaml",
)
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
    sensitive_paths: Patterns = field(default_factory=list)

    def is_sensitive(self, path: str) -> bool:
        return bool(self.sensitive_paths) and path_spec(*self.sensitive_paths).match_file(path)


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
        return bool(self.paths) and path_spec(*self.paths).match_file(path)

    def has_author(self, *names: str) -> bool:
        forms = (form for name in names for form in (name.lower(), name.lower().removesuffix("[bot]")))
        return any(_matches(form, pattern.lower()) for form in forms for pattern in self.authors)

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

    def covers(self, base_branch: str | None) -> bool:
        """Whether Emblem looks at changes that are meant for this branch."""
        return self.enabled and (not self.branches or not base_branch or self.lists_branch(base_branch))

    @property
    def issue_questions(self) -> int:
        return 0 if self.questions.ask == "never" else self.report.questions

    def lists_branch(self, branch: str) -> bool:
        return any(_matches(branch, pattern) for pattern in self.branches)


@dataclass(frozen=True)
class ConfigError:
    """The first mistake in a settings file."""

    line: int
    problem: str
    path: str = CONFIG_PATH
    others: tuple["ConfigError", ...] = ()

    @property
    def all(self) -> tuple["ConfigError", ...]:
        return self, *self.others


def read_config(clone: Clone, tip: str) -> tuple[RepoConfig, ConfigError | None]:
    """The settings in force at `tip`. What a mistake spoils keeps its value from the last valid version."""
    paths = existing_paths(clone, tip, CONFIG_PATHS)
    if not paths:
        return RepoConfig(), None
    from bot.project.config_file import parse_config  # Most repositories need no YAML parser.

    path, *unread = paths

    @cache
    def last_valid() -> RepoConfig:
        # History holds it, so every replica and the command line agree on it.
        for sha in clone.edits_to(path, tip, VERSIONS_SEARCHED + 1)[1:]:
            config, errors = parse_config(clone.read_file(sha, path) or b"")
            if not errors:
                return config
        return RepoConfig()

    config, errors = parse_config(clone.read_file(tip, path) or b"", last_valid)
    errors = [replace(error, path=path) for error in errors]
    errors += [ConfigError(1, f"not read, because {path} exists too; keep one", other) for other in unread]
    return config, replace(errors[0], others=tuple(errors[1:])) if errors else None


@lru_cache(maxsize=256)
def path_spec(*patterns: str) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns)


def _matches(name: str, pattern: str) -> bool:
    # A bracket stands for itself, as in dependabot[bot].
    return fnmatchcase(name, pattern.replace("[", "[[]"))
