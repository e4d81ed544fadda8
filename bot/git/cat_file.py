"""Asking one long-lived `git cat-file` for objects, one at a time."""

import time
from contextlib import ExitStack

from bot.git import process
from bot.git.limits import MAX_FILE_BYTES, MB, ChangeTooLarge
from bot.git.process import Git, GitError, text


class CatFile:
    def __init__(self, git: Git) -> None:
        assert git.process.stdin and git.process.stdout
        self._questions, self._answers = git.process.stdin, git.process.stdout
        self._started = time.monotonic()
        self._asked: float | None = None
        self._cleanup = ExitStack()
        self._cleanup.enter_context(git)
        self._cleanup.enter_context(git.deadline(self._allowance))

    def close(self) -> None:
        """Raises GitTimeout if that is why an answer broke off."""
        self._cleanup.close()

    def _allowance(self) -> float:
        """Each answer has a deadline, and waiting for a question has none."""
        return (self._asked or time.monotonic()) - self._started + process.DEADLINE

    def size(self, name: bytes) -> int:
        size = self._ask(name)
        self._asked = None
        return size or 0

    def content(self, name: bytes) -> bytes:
        size = self._ask(name)
        if size is not None and size > MAX_FILE_BYTES:
            raise ChangeTooLarge(f"it needs a file of over {MAX_FILE_BYTES // MB} MB")
        content = b"" if size is None else self._answers.read(size + 1)
        self._asked = None
        if size is None or len(content) <= size:
            raise _unreadable(name)
        return content[:-1]

    def _ask(self, name: bytes) -> int | None:
        self._asked = time.monotonic()
        self._questions.write(name + b"\n")
        self._questions.flush()
        size = self._answers.readline().rpartition(b" ")[2].strip()
        if not size:
            raise _unreadable(name)
        return int(size) if size.isdigit() else None


def _unreadable(name: bytes) -> GitError:
    return GitError(f"git object {text(name)} is missing or damaged; Emblem needs a complete clone")
