"""Two ways to put Emblem behind the stand-in: in this process, or as the real server."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import requests
import sqlalchemy as sa

from bot.handlers.context import Runtime
from bot.handlers.tasks import decode_job
from bot.store import inbox
from bot.web.app import create_app
from bot.web.server import server_of
from bot.worker.runner import run


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(0.02)
    return result


class InProcess:
    """The real webhook and handlers, with a loop in place of the queue and no waiting."""

    def __init__(self, hub, settings):
        app = create_app(settings)
        self.hub, self.server = hub, server_of(app)
        self.engine, self.http = self.server.engine, app.test_client()
        self.runtime = Runtime(settings, self.engine, self.server.credentials)
        self.is_paused = False  # While paused, deliveries are stored and not worked on.
        self.expects_crashes = False
        self.waiting = []  # Retries that are not due for a while.
        hub.receiver = self.receive

    def receive(self, delivery):
        body, headers = self.hub.signed(delivery)
        status = self.http.post("/webhook", data=body, headers=headers).status_code
        if not self.is_paused:
            self.work()
        return status

    def take_jobs(self):
        stored = inbox.oldest(self.engine, 1000)
        inbox.remove(self.engine, list(stored))
        return list(map(decode_job, stored.values()))

    def step(self, jobs):
        """Run each once, and give the jobs that follow."""
        return [following for job in jobs for following in run(self.runtime, job)]

    def work(self, jobs=None):
        jobs = self.take_jobs() if jobs is None else list(jobs)
        for job in jobs:
            for following in run(self.runtime, job):
                assert not following.crashes or self.expects_crashes, "A job crashed; see the log."
                (self.waiting if following.due > time.time() + 50 else jobs).append(following)


class Served:
    """`emblem serve` as a process, on a port of its own."""

    def __init__(self, hub, home, **environment):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url, self.home = f"http://127.0.0.1:{self.port}", home
        self.log_path = home.with_suffix(".log")
        self.environment = os.environ | hub.environment | {"EMBLEM_HOME": str(home)} | environment
        self.process = None
        hub.webhook_url = f"{self.url}/webhook"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        program = "from bot.cli.main import main; main()"
        command = [sys.executable, "-P", "-c", program, "serve", "--port", str(self.port)]
        with self.log_path.open("ab") as log:
            self._log_start = log.tell()
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        until(self._is_up)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(60)

    @property
    def log(self):
        return self.log_path.read_text()

    @property
    def worker_id(self):
        return (self.home / "worker.id").read_text()

    def find_worker(self):
        """Its process id."""
        return int(subprocess.check_output(["pgrep", "-P", str(self.process.pid)]))

    def read_jobs(self, outcome):
        """The log's entry for each job that ended so."""
        lines = self.log.splitlines(keepends=True)
        return [json.loads(line) for line in lines if f'"job {outcome}"' in line and line.endswith("\n")]

    def get(self, path):
        return requests.get(self.url + path, timeout=10)

    def query(self, sql, queue=False):
        url = self.environment.get("EMBLEM_DATABASE_URL", "").replace("postgresql:", "postgresql+psycopg:")
        if url:
            sql = sql.replace("workflow_status", "dbos.workflow_status")
        path = self.home / ("queue.sqlite" if queue else "emblem.sqlite")
        url = url or sa.URL.create("sqlite", database=str(path), query={"timeout": "60"})
        with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
            result = connection.execute(sa.text(sql))
            return result.all() if result.returns_rows else None

    def wait_for_worker(self):
        until(lambda: b"the worker is ready" in self.log_path.read_bytes()[self._log_start :])

    def settle(self, seconds=120):
        """Wait until no job is stored, queued or running."""
        self.wait_for_worker()
        until(self._is_idle, seconds)

    def _is_idle(self):
        # A job passes from the inbox to the queue, and its follow-ups back again.
        jobs = "SELECT count(*), count(*) FILTER (WHERE status = 'SUCCESS') FROM workflow_status"
        (before,) = self.query(jobs, queue=True)
        is_idle = before[0] == before[1] and not self.query("SELECT id FROM inbox LIMIT 1")
        time.sleep(0.1)
        return is_idle and self.query(jobs, queue=True) == [before]

    def _is_up(self):
        assert self.process.poll() is None, self.log
        with suppress(requests.ConnectionError):
            return self.get("/healthz").ok
        return False
