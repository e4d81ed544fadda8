"""Each kind of delivery, from sending it to its effect, on two repositories that nothing was tuned on."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.commands import REPOSITORIES
from benchmarks.common import clone, print_table
from tests.handlers.helpers import open_boxes, ticked
from tests.standin.drivers import Served
from tests.standin.hub import Hub

ROUNDS, COMMITS_A_ROUND = 8, 10


def timings(hub: Hub, server: Served, name: str) -> dict[str, list[float]]:
    hosted = hub.host(name, clone(name))
    line = hosted.git(
        "rev-list", "--first-parent", "--reverse", f"-{ROUNDS * COMMITS_A_ROUND + 1}", "HEAD"
    ).split()
    hosted.git("update-ref", "HEAD", line[0])
    seconds = defaultdict(list)

    def measure(kind: str, send: Callable[..., object], *args: object) -> None:
        """Until its job has finished. The report's refresh after an answer is a later job."""
        finished = server.log.count(f'"kind": "{kind.split()[0]}"')
        send(*args)
        sent = hub.deliveries[-1]["sent"]
        while server.log.count(f'"kind": "{kind.split()[0]}"') == finished:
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
        for run in [run for run in hosted.checks("label") if run["actions"]][-1:]:
            measure("Press", hosted.press, run, "Not a fix")
        for box in open_boxes(hosted.report)[:1]:
            measure("Ticks", hosted.edit_issue, hosted.report, ticked(hosted.report["body"], box))
        commit = hosted.git("rev-list", "-1", "--no-merges", sha)
        measure("Comment /emblem fix", hosted.comment, commit, "/emblem fix")
        measure("Comment /emblem report", hosted.comment, commit, "/emblem report")
    return seconds


def main() -> None:
    columns = []
    for name in REPOSITORIES:
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(Hub(folder)) as hub,
            Served(hub, Path(folder) / "server", EMBLEM_DATABASE_URL="") as server,
        ):
            columns.append(timings(hub, server, name))
    rows = [
        (kind, *(f"{median(column[kind]):.2f} / {max(column[kind]):.2f}" for column in columns))
        for kind in columns[0]
    ]
    print_table("Seconds from delivery to finished job, median / worst", ("Job", *REPOSITORIES), rows)


if __name__ == "__main__":
    main()
