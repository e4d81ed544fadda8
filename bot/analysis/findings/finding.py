"""One finding. Its texts quote the repository only in code spans, so they are safe as Markdown."""

from dataclasses import dataclass
from enum import StrEnum

from bot.history.records import Commit
from bot.quoting import code_span


class Kind(StrEnum):
    """The weightiest first."""

    UNDOES_FIX = "undoes-fix"
    REMOVES_TESTS = "removes-tests"
    SENSITIVE_PATH = "sensitive-path"
    RELANDS_REVERT = "relands-revert"
    MISSING_COMPANION = "missing-companion"
    REWRITES_FIX = "rewrites-fix"

    @property
    def raises_level(self) -> bool:
        """To medium, at least."""
        return self in (Kind.UNDOES_FIX, Kind.REMOVES_TESTS, Kind.SENSITIVE_PATH)

    @property
    def clause(self) -> str:
        return CLAUSES[self]


CLAUSES = {
    Kind.UNDOES_FIX: "undoes an earlier fix",
    Kind.REMOVES_TESTS: "takes out tests",
    Kind.SENSITIVE_PATH: "touches a sensitive path",
    Kind.RELANDS_REVERT: "brings back a reverted change",
    Kind.MISSING_COMPANION: "leaves a related file as it is",
    Kind.REWRITES_FIX: "rewrites an earlier fix",
}


@dataclass(frozen=True)
class Finding:
    kind: Kind
    text: str
    advice: str
    path: str
    sha: str | None = None  # The earlier commit that it is about.
    subject: str | None = None  # That commit's, as it was written.
    # In the new version of the file. None where the file is gone, or no lines are to the point.
    start_line: int | None = None
    end_line: int | None = None


def cite(commit: Commit) -> str:
    return f"{commit.sha[:7]} ({code_span(commit.subject, 72)})"


def show_path(path: str) -> str:
    return code_span(path, 200)
