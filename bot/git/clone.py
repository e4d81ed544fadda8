"""A user's clone or the App's mirror. Emblem writes only in its own mirrors."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

from bot.errors import EmblemError
from bot.git import limits
from bot.git.limits import ChangeTooLarge
from bot.git.process import Git, GitError, Quota, git, text

SHALLOW_ADVICE = "run `git fetch --unshallow`, or check out with `fetch-depth: 0`"


@dataclass(frozen=True)
class Clone:
    path: Path
    # Linked work trees have their own HEAD and index, and share everything else.
    git_dir: Path
    common_dir: Path

    @classmethod
    def at(cls, path: Path) -> "Clone":
        """The repository that `path` is in."""
        if not path.is_dir():
            # It may be a mistyped URL, with a secret in it.
            shown = "this address" if re.search(":.*[@?]", str(path)) else path
            raise EmblemError(f"{shown} is not a git repository")
        query = ("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
        try:
            found = git("-C", str(path), *query)
        except GitError as error:
            if "not a git repository" in str(error):
                raise EmblemError(f"{path.resolve()} is not a git repository") from error
            if "safe.bareRepository" not in str(error):
                raise
            found = git("--git-dir", str(path), *query)  # The user named it, as that setting asks.
        return cls(path.resolve(), *(Path(os.fsdecode(line)) for line in found.splitlines()))

    @classmethod
    def mirror(cls, path: Path) -> "Clone":
        """One of our own, which the first fetch creates."""
        return cls(path, path, path)

    @property
    def location(self) -> tuple[str, ...]:
        """The options that point git here."""
        return "-C", str(self.path), "--git-dir", str(self.git_dir)

    def run(self, *args: str, env: Mapping[str, str] = {}) -> bytes:
        return git(*self.location, *args, env=env)

    def resolve(self, revision: str) -> str:
        """The id of the commit that `revision` names."""
        if sha := self.find(revision):
            return sha
        advice = f"; this clone is shallow, so {SHALLOW_ADVICE}" if self.shallow_boundary() else ""
        raise EmblemError(f"unknown revision: {revision}{advice}")

    def find(self, revision: str | None) -> str | None:
        """As `resolve`, but None where the clone has no such commit."""
        if not revision or revision.startswith("^") or "\0" in revision:
            return None
        return self.ref_target(f"{revision}^{{commit}}")

    def ref_target(self, ref: str) -> str | None:
        """The id that `ref` holds, whether or not the clone has that object."""
        try:
            return text(self.run("rev-parse", "--verify", "--end-of-options", ref)).strip()
        except GitError:
            return None

    def has_refs(self) -> bool:
        return bool(self.run("for-each-ref", "--count=1"))

    def is_ancestor(self, sha: str, tip: str | None) -> bool:
        """False too if the clone lacks either."""
        try:
            return tip is not None and not self.run("rev-list", "-1", sha, f"^{tip}", "--")
        except GitError:
            return False

    def parents(self, sha: str) -> list[str]:
        return text(self.run("rev-list", "--parents", "-1", sha, "--")).split()[1:]

    def root(self) -> str | None:
        """The first commit of HEAD's main line."""
        try:
            return text(self.run("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")).strip()
        except GitError:
            return None

    def newest(self, limit: int, head: str, excluding: Sequence[str] = (), merges: bool = True) -> list[str]:
        """Commits that `head` reaches and none of `excluding` does, oldest first."""
        options = ["--reverse", f"-{limit}", *([] if merges else ["--no-merges"])]
        return text(self.run("rev-list", *options, head, *(f"^{sha}" for sha in excluding), "--")).split()

    def edits_to(self, path: str, tip: str, limit: int) -> list[str]:
        """The main-line commits that changed `path`, newest first."""
        return text(self.run("rev-list", "--first-parent", f"-{limit}", tip, "--", path)).split()

    def tagged_graph(self) -> dict[str, list[str]]:
        """The parents of every commit that a tag reaches, parents before children."""
        listing = text(self.run("rev-list", "--tags", "--parents", "--topo-order", "--reverse"))
        return {sha: parents for sha, *parents in map(str.split, listing.splitlines())}

    def setting(self, key: str, default: str = "") -> str:
        return text(self.run("config", f"--default={default}", key)).strip()

    def remotes(self) -> dict[str, str]:
        """Each remote's name and URL."""
        settings = (entry.partition("\n") for entry in text(self.run("config", "--list", "-z")).split("\0"))
        return {
            key[7:-4]: url for key, _, url in settings if key.startswith("remote.") and key.endswith(".url")
        }

    def point_head_at(self, ref: str) -> None:
        self.run("symbolic-ref", "HEAD", ref)

    def pull_numbers(self) -> set[int]:
        """The pull requests whose heads a mirror holds."""
        names = text(self.run("for-each-ref", "--format=%(refname)", "refs/pull/"))
        return set(map(int, re.findall(r"^refs/pull/(\d+)/head$", names, re.MULTILINE)))

    def delete_pull_refs(self, numbers: Iterable[int]) -> None:
        commands = "".join(f"delete refs/pull/{number}/head\n" for number in numbers)
        git(*self.location, "update-ref", "--stdin", stdin=commands.encode())

    def is_intact(self) -> bool:
        try:
            self.run("fsck", "--connectivity-only", "--no-dangling")
        except GitError:
            return False
        return True

    def read_file(self, revision: str, path: str) -> bytes | None:
        """No more than its first MAX_SECTION_BYTES, so a reader needs a smaller limit of its own."""
        try:
            return self._start_of("cat-file", "blob", "--end-of-options", f"{revision}:{path}")
        except GitError:
            return None

    def show(self, sha: str, as_text: bool = False, base: str | None = None) -> str:
        """The patch from `base` or the parent: cut short if very long, and empty if git cannot make it."""
        options = ("--root", "--no-commit-id", "-M", "-p", *["--text"] * as_text)
        try:
            return text(self._start_of("diff-tree", *options, "--end-of-options", *filter(None, [base]), sha))
        except ChangeTooLarge:
            return ""

    def _start_of(self, *args: str) -> bytes:
        quota = Quota(limits.CHANGE_GIT_SECONDS, limits.GIT_MEMORY, limits.MAX_SECTION_BYTES)
        with TemporaryFile() as spool:
            try:
                Git([*self.location, *limits.BIG_FILES, *args], into=spool, quota=quota).finish()
            except ChangeTooLarge:
                if not spool.tell():
                    raise
            spool.seek(0)
            return spool.read()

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


def git_version() -> str:
    return text(git("--version")).strip()
