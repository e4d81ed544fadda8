"""What the worker does every few seconds: it looks after the queue, and shows whether jobs are moving."""

import logging
from collections.abc import Callable

from prometheus_client import REGISTRY, Gauge, write_to_textfile

from bot.handlers.context import Runtime
from bot.worker.pulse import metrics_path, show_pulse
from bot.worker.queue import Queue
from bot.worker.runner import SCANNERS
from bot.worker.state import queue_state

WAITING = Gauge("emblem_jobs_waiting", "Jobs stored, queued, running or waiting to be retried")
OLDEST = Gauge("emblem_oldest_job_seconds", "For how long the oldest job has been due or running")
SET_ASIDE = Gauge("emblem_jobs_set_aside", "Jobs and queue files that could not be read, and are kept")

log = logging.getLogger(__name__)


class Heartbeat:
    def __init__(
        self, runtime: Runtime, queue: Queue, takeover_seconds: float, restart: Callable[[], None]
    ) -> None:
        self._settings, self._engine = runtime.settings, runtime.engine
        self._queue, self._takeover_seconds, self._restart = queue, takeover_seconds, restart
        self._is_in_doubt = False

    def suspect_damage(self) -> None:
        """The next beat checks every page of the queue, which is too slow to do each time."""
        self._is_in_doubt = True

    def beat(self) -> None:
        state = queue_state(self._settings, self._engine, check_pages=self._is_in_doubt)
        if state.damage:
            log.error("the queue is damaged", extra={"fields": {"error": state.damage}})
            self._restart()  # The next worker sets it aside.
        self._is_in_doubt = True  # Unless this beat gets to its end.
        self._queue.watch_workers(self._takeover_seconds)
        self._queue.rescue()
        SCANNERS.end_idle()
        WAITING.set(state.waiting)
        OLDEST.set(state.oldest_seconds)
        SET_ASIDE.set(len(state.set_aside))
        write_to_textfile(str(metrics_path(self._settings)), REGISTRY)
        is_moving = self._queue.has_moved.is_set() or not state.ready
        self._queue.has_moved.clear()
        if is_moving:
            show_pulse(self._settings)
        self._is_in_doubt = not is_moving
