"""Reading a clone's objects through an empty repository of our own.

The user's configuration, attributes, replacements and notes cannot reach git there, so every clone of a
history reads the same.
"""

import mmap
import os
import subprocess
import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple, Self

from bot.git.clone import Clone
from bot.git.patch import COMMIT_HEADER, FileDiff, parse_commits
from bot.git.process import GitError, environment, git, text

MAX_FILE_BYTES = 8 * 2**20
# Commits for one git. Small at first, so that reading starts early; then large, as each git starts cold.
FIRST_BATCH, LARGEST_BATCH = 100, 1600
GIT_PROCESSES = min(max(os.cpu_count() or 1, 2), 4)
BATCHES_AHEAD = 8  # Some stretches of history are slow for git, others for the reader.
SETTINGS = ("-c", f"core.bigFileThreshold={MAX_FILE_BYTES}", "-c", "core.quotePath=true")
LISTING = ("-r", "--raw", "--no-abbrev")
RENAMES = ("-M", "-l1000")
PATCH = (*LISTING, *RENAMES, "-p", "-U0", "--indent-heuristic")
# Without a line of context, git leaves out lines of a combined hunk that the numbering needs.
COMBINED = (*LISTING, *RENAMES, "-p", "-U1", "-c", "--combined-all-paths")


class Header(NamedTuple):
    authored: int
    committed: int
    author: str
    email: str
    message: str


class Objects:
    def __init__(self, clone: Clone, scratch: Path, tip: str) -> None:
        self._cleanup = ExitStack()
        self._shell = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(".git", dir=scratch)))
        (self._shell / "refs").mkdir()
        (self._shell / "HEAD").write_text("ref: refs/heads/none\n")
        hashing = "sha1" if len(tip) == 40 else "sha256"
        config = f"[core]\nbare = true\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = {hashing}\n"
        (self._shell / "config").write_text(config)
        self.boundary = clone.shallow_boundary()
        if self.boundary:
            (self._shell / "shallow").write_text("".join(f"{sha}\n" for sha in self.boundary))
        self._env = {
            "GIT_DIR": str(self._shell),
            "GIT_OBJECT_DIRECTORY": str(clone.common_dir / "objects"),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_COUNT": "0",
            "GIT_CONFIG_PARAMETERS": "",
            "GIT_ATTR_NOSYSTEM": "1",
            "XDG_CONFIG_HOME": str(self._shell),
            # Otherwise glibc hands memory back after each file, which costs git a tenth of its time.
            "MALLOC_TRIM_THRESHOLD_": str(2**27),
            "MALLOC_MMAP_THRESHOLD_": str(2**25),
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def run(self, *args: str, lines: Sequence[str] = (), into: IO[bytes] | None = None) -> bytes:
        stdin = "".join(f"{line}\n" for line in lines).encode()
        return git(*SETTINGS, *args, env=self._env, stdin=stdin, into=into)

    def parents(self, tip: str, known_tip: str | None) -> dict[str, list[str]]:
        """The parents of at least every commit that `tip` reaches and `known_tip` does not."""
        known = [f"^{known_tip}"] if known_tip and self.size(known_tip.encode()) else []
        rows = map(str.split, text(self.run("rev-list", "--parents", tip, *known, "--")).splitlines())
        return {row[0]: row[1:] for row in rows}

    def headers(self, shas: Sequence[str]) -> list[Header]:
        rows = self._log(shas, ("%at", "%ct", "%an", "%ae", "%B"))
        return [Header(_time(at), _time(ct), name, email, message) for at, ct, name, email, message in rows]

    def mapped_authors(self, shas: Sequence[str], tip: str) -> list[tuple[str, ...]]:
        """Each commit's author name and address after the .mailmap at `tip`."""
        return self._log(shas, ("%aN", "%aE"), "-c", f"mailmap.blob={tip}:.mailmap")

    def _log(self, shas: Sequence[str], fields: Sequence[str], *settings: str) -> list[tuple[str, ...]]:
        if not shas:
            return []
        layout = f"--format={'%x00'.join(fields)}"
        output = self.run(*settings, "log", "--no-walk=unsorted", "--stdin", "-z", layout, lines=shas)
        return list(zip(*[iter(text(output).split("\0")[:-1])] * len(fields), strict=True))

    def size(self, name: bytes) -> int:
        """An object's size in bytes, or 0 if there is no such object."""
        size = _ask(self._sizes, name).split()[-1]
        return int(size) if size.isdigit() else 0

    def content(self, blob: bytes) -> bytes:
        size = _ask(self._contents, blob).split()[-1]
        if not size.isdigit():
            raise GitError(f"git object {text(blob)} is missing; Emblem needs a complete clone")
        assert self._contents.stdout
        return self._contents.stdout.read(int(size) + 1)[:-1]

    @cached_property
    def _sizes(self) -> "subprocess.Popen[bytes]":
        return self._cat_file("--batch-check")

    @cached_property
    def _contents(self) -> "subprocess.Popen[bytes]":
        return self._cat_file("--batch")

    def _cat_file(self, mode: str) -> "subprocess.Popen[bytes]":
        pipe, env = subprocess.PIPE, environment(self._env)
        return self._cleanup.enter_context(
            subprocess.Popen(["git", "cat-file", mode], stdin=pipe, stdout=pipe, env=env)
        )

    def diffs(self, requests: Sequence[str], options: Sequence[str] = PATCH) -> Iterator[list[FileDiff]]:
        """The diff for each `commit` or `commit base`, in order.

        Several gits start at once and work ahead of the reader, spooling to files.
        """
        batches: deque[Sequence[str]] = deque()
        start, size = 0, FIRST_BATCH
        while start < len(requests):
            batches.append(requests[start : start + size])
            start, size = start + size, min(size * 2, LARGEST_BATCH)
        running: deque[Future[IO[bytes]]] = deque()
        pool = ThreadPoolExecutor(GIT_PROCESSES)  # Shared, one stream would queue behind another.
        self._cleanup.callback(pool.shutdown, cancel_futures=True)

        def start_more() -> None:
            while batches and len(running) < BATCHES_AHEAD:
                running.append(pool.submit(self._spool, batches.popleft(), options))

        def read() -> Iterator[list[FileDiff]]:
            while running:
                spool = running.popleft().result()
                start_more()
                with spool, mmap.mmap(spool.fileno(), 0, access=mmap.ACCESS_READ) as output:
                    yield from parse_commits(output)

        start_more()
        return read()

    def _spool(self, requests: Sequence[str], options: Sequence[str]) -> IO[bytes]:
        spool = tempfile.TemporaryFile(dir=self._shell)  # noqa: SIM115 (the reader closes it)
        self.run(
            "diff-tree",
            "--stdin",
            "--always",
            "--root",
            f"--format=tformat:{COMMIT_HEADER}",
            *options,
            lines=requests,
            into=spool,
        )
        return spool


def _ask(process: "subprocess.Popen[bytes]", name: bytes) -> bytes:
    assert process.stdin and process.stdout
    process.stdin.write(name + b"\n")
    process.stdin.flush()
    return process.stdout.readline()


def _time(field: str) -> int:
    """Git prints nothing for a date that it cannot parse, and stores years that no calendar can show."""
    end_of_year_9999 = 253_402_300_799
    return min(int(field), end_of_year_9999) if field.isdigit() else 0
