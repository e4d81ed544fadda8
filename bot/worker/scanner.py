"""Long scans, in processes of their own at a low priority.

A scan is CPU-bound Python. On a thread it would take the GIL from every check, and its peak memory would stay
with the worker.
"""

import logging
import os
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from queue import SimpleQueue
from threading import BoundedSemaphore, Lock, Thread

from bot.analysis import pipeline
from bot.errors import EmblemError
from bot.logs import configure_logs
from bot.project.mirrors import mark_scanned, mirror_project
from bot.project.project import EmptyRepository, Project
from bot.settings import Settings
from bot.store.database import open_database
from bot.store.repositories import Repository
from bot.worker.placement import LIMITS, SCANS, URGENT_SCANS
from bot.worker.retries import Temporary, is_temporary

NICENESS = 10
IDLE_SECONDS = 10

log = logging.getLogger("bot.worker.scanner")


class Scanners:
    """A process is used again while scans keep coming, because its imports take longer than a small scan."""

    def __init__(self) -> None:
        self._idle: list[tuple[float, subprocess.Popen[bytes]]] = []
        self._lock = Lock()
        self._places = BoundedSemaphore(LIMITS[SCANS] + LIMITS[URGENT_SCANS])

    def scan(self, project: Project) -> None:
        """Leaves the history and the models in the project's directory."""
        with self._places:
            with self._lock:
                process = self._idle.pop()[1] if self._idle else _start()
            assert process.stdin and process.stdout
            try:
                pickle.dump((project.settings, project.repository), process.stdin)
                process.stdin.flush()
                error = pickle.load(process.stdout)
            except (EOFError, BrokenPipeError):
                raise EmblemError(f"the scan's process ended with status {_end(process)}") from None
            with self._lock:
                self._idle.append((time.monotonic(), process))
        if error:
            raise error

    def end_idle(self) -> None:
        with self._lock:
            while self._idle and time.monotonic() - self._idle[0][0] > IDLE_SECONDS:
                _end(self._idle.pop(0)[1])


def _start() -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", __name__]
    one_thread = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | one_thread
    )
    # Not added to the server's own niceness: near the lowest priority, a busy machine starves a scan.
    os.setpriority(os.PRIO_PROCESS, process.pid, max(NICENESS, os.getpriority(os.PRIO_PROCESS, 0) + 1))
    return process


def _end(process: subprocess.Popen[bytes]) -> int:
    process.kill()
    process.communicate()
    return process.returncode


def _serve() -> None:
    configure_logs()
    requests: SimpleQueue[tuple[Settings, Repository]] = SimpleQueue()
    replies, sys.stdout = sys.stdout.buffer, sys.stderr

    def listen() -> None:
        with suppress(EOFError):
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        os._exit(0)  # The worker is gone, however it went.

    Thread(target=listen, daemon=True).start()
    while True:
        pickle.dump(_scan(*requests.get()), replies)
        replies.flush()


def _scan(settings: Settings, repository: Repository) -> EmblemError | None:
    try:
        engine = open_database(settings)
        try:
            project = mirror_project(settings, engine, repository)
            with suppress(EmptyRepository):
                pipeline.sync(project)
            mark_scanned(project, True)
        finally:
            engine.dispose()
    except Exception as error:
        if not isinstance(error, EmblemError | OSError):
            log.exception("a scan failed", extra={"fields": {"repository": repository.name}})
        return (Temporary if is_temporary(error) else EmblemError)(str(error) or type(error).__name__)
    return None


if __name__ == "__main__":
    _serve()
