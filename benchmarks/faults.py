"""The real server under traffic and faults, from an upgrade on. Mounting its small disk needs root."""

import argparse
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from benchmarks.common import CHECKOUT, print_table
from benchmarks.serving import small_repositories, stand_in
from benchmarks.traffic import act, audit
from tests.postgres import postgres
from tests.standin.drivers import Served, until
from tests.standin.faults import WatchedGit, hanging_fetches
from tests.standin.hub import Hub

RELEASED = "b44562a"
FAILURE_RATE = 0.1
PAUSE = 0.08  # Seconds between deliveries.
UNDECODABLE = ('{"id"', "[]", "")


@contextmanager
def small_disk(path: Path) -> Iterator[Path]:
    path.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400m,mode=700", "tmpfs", path], check=True)
    try:
        yield path
    finally:
        subprocess.run(["umount", "--lazy", path], check=True)


@contextmanager
def filled(disks: list[Path]) -> Iterator[Callable[[], None]]:
    """Gives a function that takes up whatever has been freed since."""

    def fill() -> None:
        for disk in disks:
            with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
                while filler.write(bytes(2**20)):
                    pass

    try:
        yield fill
    finally:
        for disk in disks:
            (disk / "filler").unlink(missing_ok=True)


def released_code(folder: Path) -> str:
    folder.mkdir()
    archive = subprocess.run(["git", "-C", CHECKOUT, "archive", RELEASED], check=True, capture_output=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return str(folder)


class Trial:
    def __init__(self, hub: Hub, servers: list[Served], git: WatchedGit, options: argparse.Namespace) -> None:
        self.hub, self.servers, self.git, self.options = hub, servers, git, options
        self.rng, self.pairs = random.Random(1), small_repositories(hub, options.repositories)

    def deliver(self, count: int, seconds: float = 0, before_each: Callable[[], None] | None = None) -> None:
        for _ in range(count):
            if before_each:
                before_each()
            self.hub.webhook_url = f"{self.rng.choice(self.servers).url}/webhook"
            act(self.rng, self.hub, *self.rng.choice(self.pairs))
            time.sleep(max(PAUSE, seconds / count))

    def run(self) -> None:
        """A tenth of the deliveries meets each trouble, and the rest the kills."""
        hub, servers, tenth = self.hub, self.servers, self.options.deliveries // 10
        hub.failure_rate = FAILURE_RATE
        for hosted, _ in self.pairs:
            hosted.installation_event("added")
        self.deliver(tenth)
        for (
            server
        ) in servers:  # One replica after the other, so that both versions share the queue for a while.
            with ThreadPoolExecutor(1) as pool:
                upgrade = pool.submit(self._upgrade, server)
                self.deliver(tenth // len(servers))
                upgrade.result()

        troubles: list[AbstractContextManager[Any]] = [
            filled([server.home for server in servers]),
            self.git.failing(),
            hanging_fetches(hub, *(hosted for hosted, _ in self.pairs[::4])),
        ]
        for trouble, text in zip(troubles, UNDECODABLE, strict=True):
            servers[0].query(f"INSERT INTO inbox (job) VALUES ('{text}')")
            with trouble as given:
                self.deliver(tenth, self.options.seconds, given if callable(given) else None)

        for kill in range(self.options.kills):
            self.deliver(5 * tenth // self.options.kills - 1)
            server = servers[kill % len(servers)]
            server.kill()
            self.deliver(1)  # It may find nobody there.
            if kill == self.options.kills // 2 and len(servers) == 1:
                self._damage_queue(server)
            server.start()
        for server in servers:
            server.settle(900)
        until(lambda: not servers[0].query("SELECT 1 FROM pending WHERE state != 'closed'"), 900)

    def _upgrade(self, server: Served) -> None:
        server.stop()
        server.environment["PYTHONPATH"] = str(CHECKOUT)
        server.start()
        server.wait_for_worker()

    def _damage_queue(self, server: Served) -> None:
        with FileLock(server.home / "worker.lock"):
            for path in server.home.glob("queue.sqlite*"):
                path.write_bytes(self.rng.randbytes(path.stat().st_size))


def measure(replicas: int, options: argparse.Namespace) -> tuple[dict[str, object], bool]:
    with stand_in() as hub, postgres() if replicas > 1 else nullcontext() as database, ExitStack() as stack:
        git = WatchedGit(hub.directory / "bin")
        environment = {
            "EMBLEM_DATABASE_URL": database.url if database else "",
            "PATH": f"{git.folder}:{os.environ['PATH']}",
            "PYTHONPATH": released_code(hub.directory / "released"),
        }
        homes = [stack.enter_context(small_disk(hub.directory / f"home{n}")) for n in range(replicas)]
        servers = [stack.enter_context(Served(hub, home, **environment)) for home in homes]
        try:
            Trial(hub, servers, git, options).run()
        finally:
            if options.log:
                options.log.with_suffix(f".{replicas}.log").write_text("".join(s.log for s in servers))
        faults = audit(hub, servers[0])
        kept = {job for (job,) in servers[0].query("SELECT job FROM kept_jobs WHERE reason IS NOT NULL")}
        faults["Undecodable jobs not kept"] = len(set(UNDECODABLE) - kept), len(UNDECODABLE)
        retried = [job["error"] for server in servers for job in server.read_jobs("retried")]
        counts: dict[str, object] = {
            "Deliveries, with repeats and redeliveries": len(hub.deliveries),
            "API requests failed": f"{sum(row[-1] == 502 for row in hub.requests)} of {len(hub.requests)}",
            "Attempts that met the full disk": sum("No space" in e or "is full" in e for e in retried),
            "Attempts that met the failing git": sum("out of order" in error for error in retried),
        }
        counts |= {what: f"{count} of {total}" for what, (count, total) in faults.items()}
        return counts, any(count for count, _ in faults.values())


def main() -> None:
    replicas = {"SQLite": 1, "PostgreSQL": 2}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=replicas, help="default: both; PostgreSQL has two replicas")
    parser.add_argument("--deliveries", type=int, default=1000)
    parser.add_argument("--repositories", type=int, default=20)
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--seconds", type=int, default=15, help="how long each trouble lasts")
    parser.add_argument("--log", type=Path, help="where to keep the servers' logs")
    options = parser.parse_args()
    names = [options.database] if options.database else list(replicas)
    columns, has_faults = zip(*(measure(replicas[name], options) for name in names), strict=True)
    rows = [(what, *(column[what] for column in columns)) for what in columns[0]]
    print_table(f"Faults, over {options.repositories} repositories", ["Measure", *names], rows)
    sys.exit(any(has_faults))


if __name__ == "__main__":
    main()
