"""A user's clone or the App's mirror. Emblem only reads it."""

import os
from collections.abc import Mapping
from pathlib import Path

from bot.errors import EmblemError
from bot.git.process import GitError, git, text


class Clone:
    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise EmblemError(f"{path} is not a git repository")
        try:
            found = git(
                "-C", str(path), "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"
            )
        except GitError as error:
            if "not a git repository" in str(error):
                raise EmblemError(f"{path.resolve()} is not a git repository") from error
            raise
        self.path = path.resolve()
        # Linked work trees have their own HEAD and index, and share everything else.
        self.git_dir, self.common_dir = (Path(os.fsdecode(line)) for line in found.splitlines())

    def run(self, *args: str, env: Mapping[str, str] = {}) -> bytes:
        return git("-C", str(self.path), "--git-dir", str(self.git_dir), *args, env=env)

    def resolve(self, revision: str) -> str:
        """The id of the commit that `revision` names."""
        if revision.startswith("^") or "\0" in revision:
            raise EmblemError(f"unknown revision: {revision}")
        try:
            return text(
                self.run("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
            ).strip()
        except GitError as error:
            raise EmblemError(f"unknown revision: {revision}") from error

    def read_file(self, revision: str, path: str) -> bytes | None:
        try:
            return self.run("cat-file", "blob", "--end-of-options", f"{revision}:{path}")
        except GitError:
            return None

    def show(self, sha: str) -> str:
        return text(self.run("diff-tree", "--root", "--no-commit-id", "-M", "-p", "--end-of-options", sha))

    def tags(self) -> dict[str, str]:
        """Each tag's name and the object that it finally points to."""
        listing = self.run(
            "for-each-ref", "--format=%(refname:strip=2) %(objectname) %(*objectname)", "refs/tags"
        )
        rows = map(bytes.split, listing.splitlines())
        return {text(fields[0]): text(fields[-1]) for fields in rows}

    def shallow_boundary(self) -> frozenset[str]:
        """The commits whose parents a shallow clone lacks."""
        shallow = self.common_dir / "shallow"
        return frozenset(shallow.read_text().split() if shallow.exists() else ())
