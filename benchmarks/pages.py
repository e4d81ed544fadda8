"""The real server's pages: the overview of many repositories, and each page of a large one."""

import argparse
import re
import time
from collections.abc import Callable
from statistics import median

import requests

from benchmarks.common import clone, print_table
from benchmarks.serving import stand_in
from tests.histories import grow
from tests.repos import Repo
from tests.standin import shapes
from tests.standin.drivers import Served, until
from tests.standin.hub import Hub

CLIENT = {"EMBLEM_CLIENT_ID": shapes.CLIENT_ID, "EMBLEM_CLIENT_SECRET": shapes.CLIENT_SECRET}
RUNS = 10


def timed(what: str, request: Callable[[int], requests.Response]) -> tuple[str, ...]:
    times = []
    for run in range(RUNS + 1):
        start = time.perf_counter()
        reply = request(run)
        times.append((time.perf_counter() - start) * 1000)
        assert reply.status_code == 200, (what, reply.status_code)
    return what, *(f"{ms:.0f}" for ms in (times[0], median(times[1:]), max(times[1:])))


def measure(hub: Hub, server: Served, repository: str, count: int) -> list[tuple[str, ...]]:
    small = grow(Repo(hub.directory / "small"), commits=30, seed=1)
    for number in range(count - 1):
        hub.host(f"acme/r{number}", small.path, installation=number // 100 + 1).install()
    server.settle(1800)
    person = requests.Session()

    def overview(run: int) -> requests.Response:
        """The first includes signing in, and asking GitHub what the viewer may read."""
        return person.get(server.url if run else f"{server.url}/auth/sign-in")

    rows = [timed(f"Overview of {count} repositories", overview)]
    large = hub.host(repository, clone(repository), installation=100)
    large.install()
    until(lambda: len(list(server.home.glob("repositories/*/history-*.sqlite"))) == count)
    rows.append(timed("The same, during a first scan", overview))
    assert not large.issues, "The scan ended too soon."
    server.settle(900)

    home, shas = f"{server.url}/r/{repository}", large.git("rev-list", "--no-merges", "-50", "HEAD").split()
    rows += [
        timed("Report", lambda _: person.get(home)),
        timed("Report of a year", lambda _: person.get(home, params={"since": "1y"})),
        timed("Commit, each time another", lambda run: person.get(f"{home}/commit/{shas[run]}")),
        timed("Question", lambda _: person.get(f"{home}/answer")),
    ]
    token = re.findall('name="csrf" value="([^"]*)"', person.get(home).text)[0]

    def answer(run: int) -> requests.Response:
        form = {"csrf": token, "sha": shas[run], "verdict": "fix" if run % 2 else "not-fix"}
        return person.post(f"{home}/answer", form)

    return [*rows, timed("An answer, until the next page shows its effect", answer)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repository", default="openvswitch/ovs")
    parser.add_argument("--count", type=int, default=200)
    options = parser.parse_args()
    with stand_in() as hub, Served(hub, hub.directory / "server", EMBLEM_DATABASE_URL="", **CLIENT) as server:
        rows = measure(hub, server, options.repository, options.count)
    print_table(f"Pages of {options.repository} (ms)", ["Page", "First", "Median", "Worst"], rows)


if __name__ == "__main__":
    main()
