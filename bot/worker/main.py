"""The process that does the App's work. It is apart from the web server so that a scan delays no webhook."""

import logging
import os
import signal
import sys
import time
import uuid
from threading import Event, Thread

from bot.errors import EmblemError
from bot.files import exclusive, write_atomically
from bot.github.credentials import require_credentials
from bot.logs import configure_logs
from bot.settings import Settings
from bot.store.database import open_database

GRACE_SECONDS = 8  # Docker allows ten.
INBOX_POLL_SECONDS = 0.05
# A check lets go of the GIL at each of its many small reads, and waits this long to get it back.
SWITCH_SECONDS = 0.001

log = logging.getLogger("bot.worker.main")


def takeover_seconds() -> int:
    value = os.environ.get("EMBLEM_TAKEOVER_SECONDS") or "60"
    if not value.isdecimal() or int(value) < 3:
        raise EmblemError("EMBLEM_TAKEOVER_SECONDS must be a whole number, at least 3")
    return int(value)


def main() -> None:
    os.umask(0o077)
    sys.setswitchinterval(SWITCH_SECONDS)
    Thread(target=_follow_parent, daemon=True).start()
    configure_logs()
    settings = Settings.from_environment()
    with exclusive(settings.home / "worker.lock"):
        try:
            _work(settings)
        except Exception:
            log.exception("the worker failed")
        _exit()


def _work(settings: Settings) -> None:
    # The web process imports this module too, and needs none of these.
    from bot.handlers.context import Runtime
    from bot.worker.heartbeat import Heartbeat
    from bot.worker.queue import Queue
    from bot.worker.runner import run
    from bot.worker.schedule import start_schedule

    runtime = Runtime(settings, open_database(settings), require_credentials(settings), queues_scans=True)
    queue = Queue(settings, runtime.engine, _worker_id(settings), lambda job: run(runtime, job))
    stopping = Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    heartbeat = Heartbeat(runtime, queue, takeover_seconds(), restart=_exit)
    scheduler = start_schedule(runtime, heartbeat.beat, min(takeover_seconds() / 5, 5), queue.prune)
    log.info("the worker is ready")
    while not stopping.is_set():
        try:
            queue.drain_inbox()
        except Exception:
            log.exception("cannot move jobs to the queue")
            heartbeat.suspect_damage()
            time.sleep(2)
        time.sleep(INBOX_POLL_SECONDS)
    scheduler.shutdown(wait=False)
    queue.close(GRACE_SECONDS)


def _worker_id(settings: Settings) -> str:
    """The same after a restart, which is how a worker finds the jobs that it left unfinished."""
    path = settings.home / "worker.id"
    if not path.exists():
        write_atomically(path, uuid.uuid4().hex.encode())
    return path.read_text()


def _follow_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # Returns when the server dies, however it dies.
    _exit()


def _exit() -> None:
    """Leave unfinished jobs to the next worker, and take our git processes with us."""
    if os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


if __name__ == "__main__":
    main()
