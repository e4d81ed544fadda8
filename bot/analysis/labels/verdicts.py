"""What a commit's author declares, and which commits of a pull request carry its fix."""

import re
from collections.abc import Sequence

from bot.analysis.snapshot import Snapshot
from bot.history.records import Commit, FileKind
from models.references import named_causes

_FIX_TYPE = re.compile(r"fix(?:\([^)]*\))?!?:", re.IGNORECASE)


def is_declared_fix(snapshot: Snapshot, commit: Commit) -> bool:
    """By its type or a named cause. Answers are not consulted."""
    return _alters_product(commit) and bool(_FIX_TYPE.match(commit.subject) or named_causes(commit.message))


def fix_carriers(snapshot: Snapshot, commits: Sequence[Commit]) -> list[Commit]:
    """Of a pull request's commits, oldest first, given that it is a fix. At least one, if there are any."""
    return list(filter(_alters_product, commits)) or list(commits)


def _alters_product(commit: Commit) -> bool:
    return any(
        file.kind == FileKind.PRODUCTION and file.code_added + file.code_deleted for file in commit.files
    )
