"""Reading a clone's objects through an empty repository of our own.

The user's configuration, attributes, replacements and notes cannot reach git there, so every clone of a
history reads the same.
"""

import mmap
import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import repeat
from pathlib import Path
from typing import IO, NamedTuple, Self

from bot.git import limits
from bot.git.budget import Budget
from bot.git.cat_file import CatFile
from bot.git.clone import Clone
from bot.git.limits import ChangeTooLarge
from bot.git.patch import COMBINED, COMBINED_LISTING, LISTING, PATCH, RENAMES, SETTINGS
from bot.git.process import DEADLINE, Git, GitError, Quota, text
from bot.git.spool import Diff, DiffStream, mapped

BATCHES_AHEAD = 8  # Some stretches of history are slow for git, others for the reader.
MANY_MERGES = 50
LOG_FIELD = re.compile(rb"([^\0]{0,%d})[^\0]*+\0" % limits.MAX_MESSAGE_BYTES)


class Header(NamedTuple):
    authored: int
    committed: int
    author: str
    email: str
    message: str


class Objects:
    def __init__(self, clone: Clone, scratch: Path, tip: str, is_pending: bool = False) -> None:
        """A pending change may be any stranger's, so every git then has a small quota."""
        self._cleanup = ExitStack()
        self._shell = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(".git", dir=scratch)))
        (self._shell / "refs").mkdir()
        (self._shell / "HEAD").write_text("ref: refs/heads/none\n")
        hashing = "sha1" if len(tip) == 40 else "sha256"
        config = f"[core]\nbare = true\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = {hashing}\n"
        (self._shell / "config").write_text(config)
        self._env = {
            "GIT_DIR": str(self._shell),
            "GIT_OBJECT_DIRECTORY": str(clone.common_dir / "objects"),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_COUNT": "0",
            "GIT_CONFIG_PARAMETERS": "",
            "GIT_ATTR_NOSYSTEM": "1",
            "HOME": str(self._shell),  # Git 2.31 has no GIT_CONFIG_GLOBAL.
            "XDG_CONFIG_HOME": str(self._shell),
            "GIT_FLUSH": "1",  # The output of a git that is stopped then shows how far it came.
            # Otherwise glibc hands memory back after each file, which costs git a tenth of its time.
            "MALLOC_TRIM_THRESHOLD_": str(2**27),
            "MALLOC_MMAP_THRESHOLD_": str(2**25),
        }
        self._batches_ahead = 2 if is_pending else BATCHES_AHEAD
        self._diff_quota = Quota(limits.GIT_SECONDS, limits.GIT_MEMORY, limits.MAX_PATCH)
        self._walk_quota = None
        self._budget = Budget() if is_pending else None
        if is_pending:
            self._diff_quota = Quota(limits.CHANGE_GIT_SECONDS, limits.GIT_MEMORY, limits.MAX_CHANGE_PATCH)
            self._walk_quota = self._diff_quota._replace(output_bytes=limits.MAX_CHANGE_MESSAGES)
        self._cat_files: dict[str, CatFile] = {}
        self.boundary = clone.shallow_boundary()
        if self.boundary:
            (self._shell / "shallow").write_text("".join(f"{sha}\n" for sha in self.boundary))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def parents(self, tip: str, known: str | None, most: int = -1) -> dict[str, list[str]]:
        """The parents of each commit that `tip` reaches and `known`, if it still exists, does not."""
        hidden = ["--ignore-missing", f"^{known}"] if known else []
        output = self._run("rev-list", "--parents", f"--max-count={most}", tip, *hidden, "--")
        return {row[0]: row[1:] for row in map(str.split, text(output).splitlines())}

    def merge_base(self, one: str, other: str) -> str | None:
        try:
            return text(self._run("merge-base", one, other)).strip()
        except GitError as error:
            if error.status != 1:
                raise
            return None

    def is_cut_off(self, sha: str) -> bool:
        """Whether a shallow clone lacks this commit's parents. Its boundary may list a true root too."""
        return sha in self.boundary and self.content(sha.encode()).split(b"\n", 2)[1].startswith(b"parent ")

    def headers(self, shas: Sequence[str]) -> list[Header]:
        rows = self._log(shas, ("%at", "%ct", "%an", "%ae", "%B"))
        return [Header(_time(at), _time(ct), name, email, message) for at, ct, name, email, message in rows]

    def mapped_authors(self, shas: Sequence[str], tip: str) -> list[tuple[str, ...]]:
        """Each commit's author name and address after the .mailmap at `tip`."""
        return self._log(shas, ("%aN", "%aE"), "-c", f"mailmap.blob={tip}:.mailmap")

    def find_in_tree(self, commit: str, entry: re.Pattern[bytes]) -> list[tuple[bytes, ...]]:
        """Matches in the `ls-tree -r -z` listing. Of an endless tree, only the top folder is searched."""
        quota = Quota(DEADLINE, limits.GIT_MEMORY, limits.MAX_TREE_LISTING)
        try:
            with self._spooled(("ls-tree", "-r", "-z", commit), (), quota) as listing:
                return entry.findall(listing)
        except ChangeTooLarge:
            return entry.findall(self._run("ls-tree", "-z", commit))

    def size(self, name: bytes) -> int:
        """An object's size in bytes, or 0 if there is no such object."""
        return self._cat_file("--batch-check").size(name) if name.strip(b"0") else 0

    def content(self, name: bytes) -> bytes:
        try:
            return self._cat_file("--batch").content(name)
        except ChangeTooLarge:
            self._cat_files.pop("--batch").close()  # It is in the middle of its answer.
            raise

    def diffs(self, requests: Sequence[str], options: Sequence[str] = PATCH) -> Iterator[Diff]:
        def start(args: Sequence[str], into: IO[bytes]) -> Git:
            return Git([*SETTINGS, *args], self._env, into, self._diff_quota)

        stream = DiffStream(start, requests, options, str(self._shell), self._batches_ahead)
        diffs = iter(self._cleanup.enter_context(closing(stream)))
        return map(self._budget.charge, diffs, repeat("-p" in options)) if self._budget else diffs

    def merge_diffs(self, first_parents: Mapping[str, str]) -> Iterator[tuple[Diff, Diff]]:
        """For each merge, the files that differ from its first parent, and its combined diff."""
        incoming = self.diffs([f"{sha} {parent}" for sha, parent in first_parents.items()], LISTING)
        merges = list(first_parents)
        # Looking for renames triples git's work, and matters only for a file that some parent lacks.
        plain: list[str] = []
        renaming = merges
        if len(merges) > MANY_MERGES:
            renaming = []
            for sha, files in zip(merges, self.diffs(merges, COMBINED_LISTING), strict=True):
                if isinstance(files, ChangeTooLarge):
                    renaming.append(sha)
                elif files:
                    is_in_all = all(blob.strip(b"0") for file in files for blob in file.old_blobs)
                    (plain if is_in_all else renaming).append(sha)
        streams = dict.fromkeys(plain, self.diffs(plain, COMBINED))
        streams |= dict.fromkeys(renaming, self.diffs(renaming, (*COMBINED, *RENAMES)))
        return zip(incoming, (next(streams[sha]) if sha in streams else [] for sha in merges), strict=True)

    def _run(self, *args: str) -> bytes:
        return Git([*SETTINGS, *args], self._env, quota=self._walk_quota).finish()

    def _log(self, shas: Sequence[str], fields: Sequence[str], *settings: str) -> list[tuple[str, ...]]:
        if not shas:
            return []
        log = (*settings, "log", "--no-walk=unsorted", "--stdin", "-z", f"--format={'%x00'.join(fields)}")
        with self._spooled(log, shas, self._walk_quota) as output:
            values = [value.decode(errors="replace") for value in LOG_FIELD.findall(output)]
        return list(zip(*[iter(values)] * len(fields), strict=True))

    @contextmanager
    def _spooled(
        self, args: Sequence[str], lines: Sequence[str], quota: Quota | None
    ) -> Iterator[mmap.mmap | bytes]:
        with tempfile.TemporaryFile(dir=self._shell) as spool:
            Git([*SETTINGS, *args], self._env, spool, quota).finish("".join(f"{x}\n" for x in lines).encode())
            with mapped(spool) as output:
                yield output

    def _cat_file(self, mode: str) -> CatFile:
        if mode not in self._cat_files:
            git = Git([*SETTINGS, "cat-file", mode], self._env)
            self._cat_files[mode] = self._cleanup.enter_context(closing(CatFile(git)))
        return self._cat_files[mode]


def _time(field: str) -> int:
    """Git prints nothing for a date that it cannot parse, and stores years that no calendar can show."""
    end_of_year_9999 = 253_402_300_799
    return min(int(field), end_of_year_9999) if field.isdigit() else 0
