"""How long a pull request waits for its check while the real server is busy with other repositories."""

import argparse
import time
from collections.abc import Callable
from statistics import median
from typing import Any

from benchmarks.common import clone, print_table
from benchmarks.serving import stand_in
from tests.histories import grow
from tests.repos import Repo
from tests.standin import shapes
from tests.standin.drivers import Served, until
from tests.standin.faults import hanging_fetches
from tests.standin.hub import Hub

TARGET = 3
GAP = 4  # Seconds between pull requests, whose two checks each then stay within GitHub's limit on writes.
QUIET_CHECKS = 5
HANGING = 8
RATE_LIMIT_WINDOW = 70  # Reports that had to wait for the limit come back within this many seconds.


class PullRequests:
    """Opens one after another, on commits that the default branch does not have yet."""

    def __init__(self, hub: Hub, name: str) -> None:
        self.hosted = hub.host(name, clone(name))
        line = self.hosted.git("rev-list", "--first-parent", "--reverse", "-4", "HEAD").split()
        self.hosted.git("update-ref", "HEAD", line[0])
        self._tip, self._opened = line[-1], 0
        self.hosted.source = str(self.hosted.path)

    def time_while(self, is_busy: Callable[[int], object]) -> list[float]:
        seconds: list[float] = []
        while is_busy(len(seconds)):
            seconds.append(self._time_one())
            time.sleep(max(GAP - seconds[-1], 0))
        return seconds

    def _time_one(self) -> float:
        hosted, self._opened = self.hosted, self._opened + 1
        identity = "-c", "user.name=Ada", "-c", "user.email=ada@example.org"
        message = f"Add option {self._opened}"
        head = hosted.git(
            *identity, "commit-tree", "-m", message, "-p", f"{self._tip}^", f"{self._tip}^{{tree}}"
        )
        hosted.open_pull(head)
        sent = hosted.hub.deliveries[-1]["sent"]
        (run,) = until(lambda: [run for run in hosted.checks("risk") if run["head_sha"] == head], 900)
        assert run["output"]["title"] != "Not scored"
        return run["received"] - sent


def install_together(hub: Hub, repositories: list[Any]) -> None:
    about = shapes.installation(1, hub.permissions, hub.events)
    added = list(map(shapes.repository_entry, repositories))
    payload = {"action": "added", "installation": about, "repositories_added": added}
    hub.send("installation_repositories", payload)


def count_scans(server: Served) -> int:
    return sum(job["kind"] == "Scan" for job in server.read_jobs("done"))


def measure(hub: Hub, server: Served, options: argparse.Namespace) -> dict[str, list[float]]:
    """All the repositories are in one installation, so they share its rate limit too."""
    pulls = PullRequests(hub, options.repository)
    pulls.hosted.install()
    server.settle(900)
    times = {"Nothing else": pulls.time_while(lambda done: done < QUIET_CHECKS)}

    def while_installing(repositories: list[Any], least_seconds: float = 0) -> list[float]:
        scans, end = count_scans(server) + len(repositories), time.time() + least_seconds
        install_together(hub, repositories)
        return pulls.time_while(lambda _: count_scans(server) < scans or time.time() < end)

    small = grow(Repo(hub.directory / "small"), commits=100, seed=1).path
    others = [hub.host(f"acme/hanging{number}", small) for number in range(HANGING)]
    install_together(hub, others)
    server.settle(900)
    with hanging_fetches(hub, *others) as held:
        for hosted in others:
            hosted.push()
        until(lambda: len(held) == HANGING)
        times[f"{HANGING} other fetches hang"] = pulls.time_while(lambda done: done < QUIET_CHECKS)

    for copies, what in ((1, "The first scan"), (3, "Three first scans")):
        server.settle(900)
        large = [hub.host(f"acme/large{copies}-{number}", clone(options.large)) for number in range(copies)]
        times[f"{what} of {options.large}"] = while_installing(large)

    server.settle(900)
    many = [hub.host(f"acme/r{number}", small) for number in range(options.installs)]
    times[f"{options.installs} repositories install"] = while_installing(many, RATE_LIMIT_WINDOW)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repository", default="pallets/flask", help="where the pull requests are")
    parser.add_argument("--large", default="openvswitch/ovs")
    parser.add_argument("--installs", type=int, default=200)
    options = parser.parse_args()
    with stand_in() as hub, Served(hub, hub.directory / "server", EMBLEM_DATABASE_URL="") as server:
        times = measure(hub, server, options)
    rows = [
        (what, f"{sum(s <= TARGET for s in each)} of {len(each)}", f"{median(each):.2f}", f"{max(each):.2f}")
        for what, each in times.items()
    ]
    header = "Meanwhile", f"Within {TARGET} s", "Median s", "Worst s"
    print_table(f"From a pull request's delivery to its check, on {options.repository}", header, rows)


if __name__ == "__main__":
    main()
