"""Each kind of delivery, from sending it to its effect, on two repositories that nothing was tuned on."""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from statistics import median

from benchmarks.commands import REPOSITORIES
from benchmarks.common import clone, print_table
from benchmarks.serving import stand_in
from tests.handlers.helpers import open_boxes, ticked
from tests.standin.drivers import Served
from tests.standin.hub import Hub

COMMITS_A_ROUND = 10


def timings(hub: Hub, server: Served, name: str, rounds: int) -> dict[str, list[float]]:
    hosted = hub.host(name, clone(name))
    line = hosted.git(
        "rev-list", "--first-parent", "--reverse", f"-{rounds * COMMITS_A_ROUND + 1}", "HEAD"
    ).split()
    hosted.git("update-ref", "HEAD", line[0])
    seconds = defaultdict(list)

    def measure(kind: str, send: Callable[..., object], *args: object) -> None:
        """Until its job has finished. The report's refresh after an answer is a later job."""

        def count() -> int:
            return sum(job["kind"] == kind.split()[0] for job in server.read_jobs("done"))

        finished = count()
        send(*args)
        sent = hub.deliveries[-1]["sent"]
        while count() == finished:
            assert time.time() - sent < 600, server.log
            time.sleep(0.01)
        seconds[kind].append(time.time() - sent)
        server.settle()

    server.settle()
    measure("Install", hosted.install)
    for sha in line[COMMITS_A_ROUND::COMMITS_A_ROUND]:
        measure("CheckRisk for a pull request", hosted.open_pull, hosted.resolve(f"{sha}~7"))
        measure("CheckRisk for a merge queue", hosted.queue_merge, hosted.resolve(f"{sha}~6"))
        measure("Push of 10 commits", hosted.push, sha)
        asking = [run for run in hosted.checks("label") if "Not a fix" in str(run["actions"])]
        for run in asking[-1:]:
            measure("Press", hosted.press, run, "Not a fix")
        for box in open_boxes(hosted.report)[:1]:
            measure("Ticks", hosted.edit_issue, hosted.report, ticked(hosted.report["body"], box))
        commit = hosted.git("rev-list", "-1", "--no-merges", sha)
        measure("Comment /emblem fix", hosted.comment, commit, "/emblem fix")
        measure("Comment /emblem report", hosted.comment, commit, "/emblem report")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repositories", nargs="+", default=REPOSITORIES)
    parser.add_argument("--rounds", type=int, default=8)
    options, columns = parser.parse_args(), []
    for name in options.repositories:
        with stand_in() as hub, Served(hub, hub.directory / "server", EMBLEM_DATABASE_URL="") as server:
            columns.append(timings(hub, server, name, options.rounds))
    rows = [
        (kind, *(f"{median(column[kind]):.2f} / {max(column[kind]):.2f}" for column in columns))
        for kind in columns[0]
    ]
    print_table("Seconds from delivery to finished job, median / worst", ("Job", *options.repositories), rows)


if __name__ == "__main__":
    main()
