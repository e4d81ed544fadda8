"""The real server on a large repository: how fast it acknowledges deliveries and posts checks."""

import argparse
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles
from typing import Any

from benchmarks.common import clone, print_table
from benchmarks.serving import small_repositories, stand_in
from tests.standin.drivers import Served
from tests.standin.faults import WatchedGit
from tests.standin.hub import Hub

RATE = 50
COMMITS_A_ROUND = 10


def acknowledgements(
    hub: Hub, deliveries: list[dict[str, Any]], most_seconds: int, is_over: Callable[[], object]
) -> list[float]:
    """In milliseconds from when each was due, so that a stall counts against all that it delays."""
    start = time.perf_counter()

    def send(number: int) -> float | None:
        if is_over():
            return None
        due, delivery = start + number / RATE, deliveries[number % len(deliveries)]
        time.sleep(max(0, due - time.perf_counter()))
        assert hub.send(delivery["event"], delivery["payload"])["status_code"] == 202
        return (time.perf_counter() - due) * 1000

    with ThreadPoolExecutor(16) as pool:
        return [ms for ms in pool.map(send, range(RATE * most_seconds)) if ms is not None]


def speed(hub: Hub, server: Served, git: WatchedGit, options: argparse.Namespace) -> None:
    repository, rounds = options.repository, options.rounds
    large = hub.host(repository, clone(repository), installation=100)
    line = large.git(
        "rev-list", "--first-parent", "--reverse", f"-{rounds * COMMITS_A_ROUND + 1}", "HEAD"
    ).split()
    large.git("update-ref", "HEAD", line[0])
    pushes = [hosted.push() for hosted, _ in small_repositories(hub, 5)]
    server.settle()

    rows: list[tuple[object, ...]] = []
    for condition in ("No scan", f"During the first scan of {repository}"):
        if rows:
            large.install()
        times = acknowledgements(hub, pushes, options.seconds, is_over=lambda: large.issues)
        rows.append(
            (
                condition,
                len(times),
                *(
                    f"{ms:.0f}"
                    for ms in (median(times), quantiles(times, n=100, method="inclusive")[98], max(times))
                ),
            )
        )
        server.settle(900)
    print_table(
        f"Acknowledging {RATE} pushes a second (ms)",
        ["Condition", "Deliveries", "Median", "p99", "Worst"],
        rows,
    )

    samples: dict[str, list[tuple[float, int, int]]] = {"risk": [], "label": []}
    for sha in line[COMMITS_A_ROUND::COMMITS_A_ROUND]:
        for name, event, head in (
            ("risk", large.open_pull, large.resolve(f"{sha}~7")),
            ("label", large.push, sha),
        ):
            requests, checks, gits = len(hub.requests), len(large.checks(name)), git.count_runs()
            event(head)
            server.settle()
            if new := large.checks(name)[checks:]:  # A push without an unclear commit gets none.
                seconds = new[0]["received"] - hub.deliveries[-1]["sent"]
                samples[name].append((seconds, len(hub.requests) - requests, git.count_runs() - gits))
    timings = [
        (
            what,
            f"{sum(s <= 2 for s in seconds)} of {len(seconds)}",
            f"{median(seconds):.2f}",
            f"{max(seconds):.2f}",
            max(counts),
            max(runs),
        )
        for what, name in (
            (f"Push of {COMMITS_A_ROUND} commits", "label"),
            ("Pull request of 3 commits", "risk"),
        )
        for seconds, counts, runs in [zip(*samples[name], strict=True)]
    ]
    print_table(
        f"From delivery to check, on {repository}",
        ["Event", "Within 2 s", "Median s", "Worst s", "Most requests", "Most git processes"],
        timings,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repository", default="openvswitch/ovs")
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--seconds", type=int, default=20, help="of each load of pushes")
    options = parser.parse_args()
    with stand_in() as hub:
        git = WatchedGit(hub.directory / "bin")
        path = f"{git.folder}:{os.environ['PATH']}"
        with Served(hub, hub.directory / "server", EMBLEM_DATABASE_URL="", PATH=path) as server:
            speed(hub, server, git, options)


if __name__ == "__main__":
    main()
