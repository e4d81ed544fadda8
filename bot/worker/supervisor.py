"""Keeps the worker process running for as long as the web process runs."""

import logging
import subprocess
import sys
import time
from contextlib import suppress
from threading import Event, Lock, Thread

from bot.worker.main import GRACE_SECONDS

RESTART_SECONDS = 2

log = logging.getLogger(__name__)


class Supervisor:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._stopping = Event()
        self._lock = Lock()
        self.started_at = 0.0

    @property
    def is_alive(self) -> bool:
        return self._process is not None and self._process.returncode is None

    def start(self) -> None:
        self.started_at = time.time()
        self._spawn()
        Thread(target=self._watch, daemon=True).start()

    def stop(self) -> None:
        with self._lock:
            self._stopping.set()
        if self._process:
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(GRACE_SECONDS + 1)

    def _spawn(self) -> None:
        with self._lock:
            if not self._stopping.is_set():
                # The pipe closes if we die, which ends the worker. Its own session keeps Ctrl-C from git.
                command = [sys.executable, "-P", "-m", "bot.worker.main"]
                self._process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)

    def _watch(self) -> None:
        while self._process:
            status = self._process.wait()
            if self._stopping.wait(RESTART_SECONDS):
                return
            log.error("the worker ended; starting another", extra={"fields": {"status": status}})
            self._spawn()
