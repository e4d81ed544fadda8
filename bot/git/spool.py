"""Diffs of many commits. Several gits work ahead of the reader, each spooling a batch to a file."""

import mmap
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext, suppress
from tempfile import TemporaryFile
from typing import IO

from bot.git.limits import ChangeTooLarge
from bot.git.patch import COMMIT_HEADER, FileDiff, commit_spans, parse_diff
from bot.git.process import Git

# Commits for one git. Few at first, so that reading starts early; then many, as each git starts cold; and
# fewer again at the end, so that the reader does not wait for one last git.
FIRST_BATCH, LARGEST_BATCH = 100, 2400
GIT_PROCESSES = min(max(os.cpu_count() or 1, 2), 4)
DIFF_TREE = ("diff-tree", "--stdin", "--always", "--root", f"--format=tformat:{COMMIT_HEADER}")

Diff = list[FileDiff] | ChangeTooLarge
Spooled = tuple[Sequence[str], IO[bytes], ChangeTooLarge | None]


class DiffStream:
    """The diff for each `commit` or `commit base`, in order, or why it is too large. Git starts at once."""

    def __init__(
        self,
        start_git: Callable[[Sequence[str], IO[bytes]], Git],
        requests: Sequence[str],
        options: Sequence[str],
        scratch: str,
        batches_ahead: int,
    ) -> None:
        self._start_git, self._options, self._scratch = start_git, options, scratch
        self._waiting = deque(_batches(requests))
        self._started: deque[Future[Spooled]] = deque()
        self._gits: set[Git] = set()
        self._is_closed = False
        self._pool = ThreadPoolExecutor(GIT_PROCESSES)  # Shared, one stream would queue behind another.
        for ahead in range(batches_ahead):
            self._start_next(gives_way=ahead > 0)
        self._diffs = self._read()

    def __iter__(self) -> Iterator[Diff]:
        return self._diffs

    def close(self) -> None:
        self._is_closed = True
        for git in list(self._gits):
            git.stop()
        self._pool.shutdown(cancel_futures=True)
        for future in self._started:
            with suppress(Exception):
                future.result()[1].close()

    def _start_next(self, gives_way: bool = True) -> None:
        if self._waiting:
            self._started.append(self._pool.submit(self._spool, self._waiting.popleft(), gives_way))

    def _spool(self, requests: Sequence[str], gives_way: bool = False) -> Spooled:
        spool = TemporaryFile(dir=self._scratch)  # noqa: SIM115 (the reader closes it)
        git = self._start_git([*DIFF_TREE, *self._options], spool)
        self._gits.add(git)
        if self._is_closed:
            git.stop()
        if gives_way:
            git.give_way()
        try:
            git.finish("".join(f"{request}\n" for request in requests).encode())
        except ChangeTooLarge as refusal:
            return requests, spool, refusal
        except BaseException:
            spool.close()
            raise
        finally:
            self._gits.discard(git)
        return requests, spool, None

    def _read(self) -> Iterator[Diff]:
        while self._started:
            spooled = self._started.popleft().result()
            self._start_next()
            yield from self._parse(*spooled)

    def _parse(
        self, requests: Sequence[str], spool: IO[bytes], refusal: ChangeTooLarge | None
    ) -> Iterator[Diff]:
        while True:
            done = 0
            with spool, mapped(spool) as output:
                for start, end in commit_spans(output):
                    if refusal and end == len(output):
                        break
                    done += 1
                    try:
                        yield parse_diff(output, start, end)
                    except ChangeTooLarge as too_large:
                        yield too_large.with_traceback(None)
            if refusal is None:
                return
            if len(requests) == 1:
                yield refusal
                return
            # Git ran out in the last commit that it began to print, or in the next. Each is tried alone.
            for request in requests[done : done + 2]:
                yield from self._parse(*self._spool([request]))
            if not requests[done + 2 :]:
                return
            requests, spool, refusal = self._spool(requests[done + 2 :])


def mapped(spool: IO[bytes]) -> AbstractContextManager[mmap.mmap | bytes]:
    is_empty = not os.fstat(spool.fileno()).st_size
    return nullcontext(b"") if is_empty else mmap.mmap(spool.fileno(), 0, access=mmap.ACCESS_READ)


def readable(diff: Diff) -> list[FileDiff]:
    if isinstance(diff, ChangeTooLarge):
        raise diff
    return diff


def _batches(requests: Sequence[str]) -> Iterator[Sequence[str]]:
    start, size = 0, FIRST_BATCH
    while start < len(requests):
        yield requests[start : start + size]
        start += size
        size = min(size * 2, LARGEST_BATCH, max((len(requests) - start) // 3, 4 * FIRST_BATCH))
