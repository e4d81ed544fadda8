"""A first scan in a forked process, so that slow imports can run beside it. Threads would share one core."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from bot.git.clone import Clone
from bot.history.saved import cache_path
from bot.history.update import Progress, update_history

WORTH_WAITING_FOR = 300  # Commits. A shorter history may need no model of its own.


def scan_beside(
    meanwhile: Callable[[], object], clone: Clone, tip: str, directory: Path, progress: Progress | None
) -> None:
    """Only fills the cache. `update_history` then reads it, or resumes and meets any error itself."""
    # Forking is unsafe with threads, and with macOS's own libraries.
    if cache_path(directory).exists() or sys.platform != "linux" or threading.active_count() > 1:
        return
    read_end, write_end = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(read_end)  # If the parent dies, the next report fails and ends the scan.
            with os.fdopen(write_end, "w", buffering=1) as reports:
                update_history(clone, tip, directory, None, lambda *counts: print(*counts, file=reports))
        finally:
            os._exit(0)
    os.close(write_end)
    try:
        with os.fdopen(read_end) as reports:
            for number, report in enumerate(reports):
                done, total = map(int, report.split())
                if not number and total >= WORTH_WAITING_FOR:
                    meanwhile()
                if progress:
                    progress(done, total)
    except BaseException:
        os.kill(child, signal.SIGINT)
        raise
    finally:
        os.waitpid(child, 0)
