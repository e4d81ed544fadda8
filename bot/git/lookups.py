"""Looking up branches and files by name."""

from collections.abc import Sequence
from contextlib import suppress

from bot.git.clone import Clone
from bot.git.process import GitError, text

USUAL_DEFAULTS = ("main", "master", "trunk")


def existing_paths(clone: Clone, sha: str, paths: Sequence[str]) -> list[str]:
    """Those of `paths` that the commit has, in the order given."""
    found = text(clone.run("ls-tree", "--full-tree", "--name-only", "-z", sha, "--", *paths)).split("\0")
    return [path for path in paths if path in found]


def names_branch(clone: Clone, revision: str) -> bool:
    return _full_name(clone, revision).startswith(("refs/heads/", "refs/remotes/"))


def is_on_default_branch(clone: Clone) -> bool:
    """Whether HEAD is the remote's default branch or, where git has not recorded one, has a usual name."""
    head, default = _full_name(clone, "HEAD"), _full_name(clone, "refs/remotes/origin/HEAD")
    names = (default.removeprefix("refs/remotes/origin/"),) if default else USUAL_DEFAULTS
    return head == default or head.removeprefix("refs/heads/") in names


def _full_name(clone: Clone, revision: str) -> str:
    with suppress(GitError):
        found = clone.run("rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", revision)
        return text(found).strip()
    return ""
