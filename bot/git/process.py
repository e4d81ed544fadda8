"""Running git, always with a deadline, and leaving no process behind."""

import os
import re
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from shutil import which
from typing import IO, NamedTuple, Self

from bot.errors import EmblemError
from bot.git.limits import ChangeTooLarge

DEADLINE = 600  # Seconds, for anything but a fetch.
# Variables about reaching a remote. The others (GIT_DIR in a hook, GIT_DIFF_OPTS) would change what we read.
KEPT_VARIABLES = ("GIT_SSL_", "GIT_SSH", "GIT_ASKPASS", "GIT_PROXY_", "GIT_EXEC_PATH", "GIT_CONFIG_")
OBJECT_ID = re.compile(r"\b[0-9a-f]{40}(?:[0-9a-f]{24})?\b")
OUT_OF_MEMORY = re.compile(
    "out of memory|cannot allocate memory|unable to generate (?:combined )?diff|maximum allowed tree depth",
    re.IGNORECASE,
)


class GitError(EmblemError):
    """Git answered, with a failure."""

    def __init__(self, message: str, status: int = 128) -> None:
        super().__init__(message)
        self.status = status


class GitTimeout(EmblemError):
    """Git did not answer, so nothing is known. Trying again may work."""


class Quota(NamedTuple):
    """What one git may use on strangers' objects. The kernel enforces it; macOS ignores the memory."""

    cpu_seconds: int
    memory_bytes: int
    output_bytes: int  # Of output to a file.

    def launcher(self) -> list[str]:
        limits = {"c": 0, "t": self.cpu_seconds, "d": self.memory_bytes >> 10, "f": self.output_bytes >> 9}
        script = "".join(f"ulimit -S -{name} {value} 2>&-; " for name, value in limits.items())
        return ["/bin/sh", "-c", f'{script}exec "$@"', "sh"]


class Git:
    """One running git, in a process group of its own so that its helpers can be stopped with it."""

    def __init__(
        self,
        args: Sequence[str],
        env: Mapping[str, str] = {},
        into: IO[bytes] | None = None,
        quota: Quota | None = None,
        group: int | None = 0,
    ) -> None:
        """`group` is a process group to join instead, or None for ours."""
        program = which("git")
        if program is None:
            raise EmblemError("git is not installed, or not on the PATH")
        self._quota = quota
        self.process = subprocess.Popen(
            [*(quota.launcher() if quota else ()), program, *args],
            stdin=subprocess.PIPE,
            stdout=into or subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment(env),
            process_group=group,
        )
        self._group = self.process.pid if group == 0 else group

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        with suppress(BrokenPipeError):
            self.process.__exit__(None, None, None)

    def stop(self) -> None:
        if self.process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._group, signal.SIGKILL) if self._group else self.process.kill()

    def give_way(self) -> None:
        """Lowers its priority, for output that is wanted only later."""
        with suppress(ProcessLookupError, PermissionError):
            os.setpriority(os.PRIO_PROCESS, self.process.pid, os.getpriority(os.PRIO_PROCESS, 0) + 10)

    def finish(self, stdin: bytes = b"", allowance: Callable[[], float] | None = None) -> bytes:
        with self, self.deadline(allowance):
            output, errors = self.process.communicate(stdin)
        if status := self.process.returncode:
            raise self._refusal(status, text(errors)) or GitError(
                _cause(text(errors)) or f"git stopped with status {status}", status
            )
        return output

    @contextmanager
    def deadline(self, allowance: Callable[[], float] | None = None) -> Iterator[None]:
        """`allowance` gives the seconds that git may take in all, and is asked again once they are up."""
        started, done, expired = time.monotonic(), threading.Event(), threading.Event()

        def watch() -> None:
            while (left := started + (allowance() if allowance else DEADLINE) - time.monotonic()) > 0:
                if done.wait(left):
                    return
            expired.set()
            self.stop()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()
            if expired.is_set():
                raise GitTimeout(f"git did not finish in {time.monotonic() - started:.0f} s, and was stopped")

    def _refusal(self, status: int, errors: str) -> ChangeTooLarge | None:
        if self._quota is None:
            return None
        if status == -signal.SIGXCPU:
            return ChangeTooLarge(f"git needs over {self._quota.cpu_seconds} s for it")
        if status == -signal.SIGXFSZ:
            return ChangeTooLarge(f"git prints over {self._quota.output_bytes >> 20} MB for it")
        # Before 2.43, folders nested too deeply overflow git's stack.
        if status == -signal.SIGSEGV or OUT_OF_MEMORY.search(errors):
            return ChangeTooLarge(f"git needs over {self._quota.memory_bytes >> 20} MB of memory for it")
        return None


def git(*args: str, env: Mapping[str, str] = {}, stdin: bytes = b"", quota: Quota | None = None) -> bytes:
    return Git(args, env, quota=quota).finish(stdin)


@contextmanager
def guarded_group() -> Iterator[int]:
    """A process group that is killed if this process dies, even by SIGKILL: its leader then reads EOF."""
    script = "read line || kill -s KILL 0"
    with subprocess.Popen(["/bin/sh", "-c", script], stdin=subprocess.PIPE, process_group=0, env={}) as guard:
        yield guard.pid
        guard.communicate(b"\n")  # All went well, so a credential cache that git started may stay.


def environment(extra: Mapping[str, str] = {}) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("GIT_", "EMBLEM_")) or name.startswith(KEPT_VARIABLES)
    }
    read_only = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_NO_REPLACE_OBJECTS": "1"}
    return {**inherited, **read_only, "LC_ALL": "C", **extra}


def _cause(stderr: str) -> str:
    if re.search("unable to read|could not read|bad object|missing|corrupt", stderr, re.I) and (
        found := OBJECT_ID.search(stderr)
    ):
        return f"git object {found[0]} is missing or damaged; Emblem needs a complete clone"
    lines = stderr.strip().splitlines()
    fatal = [line.removeprefix("fatal: ") for line in lines if line.startswith("fatal: ")]
    return next(iter(fatal or lines), "")


def text(raw: bytes) -> str:
    return raw.decode(errors="replace")
