"""The real server against the loopback stand-in: under faults, under load, and on a large repository."""

import random
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from benchmarks.common import clone, print_table
from tests.handlers.helpers import commit_unclear, copy_of, edit
from tests.histories import grow
from tests.repos import Repo
from tests.standin.drivers import Served
from tests.standin.hub import Hub
from tests.standin.shapes import BOT

DELIVERIES, REPOSITORIES, KILLS, FAILURE_RATE = 1000, 20, 10, 0.1
RATE, LOAD_SECONDS = 50, 20
ROUNDS, COMMITS_A_ROUND = 20, 10


def small_repositories(hub: Hub, count: int) -> list[tuple[Any, Repo]]:
    original, pairs = grow(Repo(hub.directory / "original"), commits=100, seed=1), []
    for number in range(count):
        work = copy_of(original, hub.directory / f"work{number}")
        pairs.append((hub.host(f"acme/r{number}", work.path, installation=number // 2 + 1), work))
    return pairs


def act(rng: random.Random, hub: Hub, hosted: Any, work: Repo) -> None:
    """Makes one delivery."""
    roll, asking = rng.random(), [run for run in hosted.checks("label") if run["actions"]]
    if roll < 0.15:
        commit_unclear(work, 2, start=rng.randrange(8))
        hosted.push()
    elif roll < 0.25:
        edit(work, "Add an option")
        hosted.open_pull()
    elif roll < 0.35:
        hub.deliver(rng.choice(hub.deliveries))
    elif roll < 0.4:
        hosted.comment(hosted.resolve("HEAD"), "/emblem help")
    elif roll < 0.6 and asking:
        hosted.press(rng.choice(asking), rng.choice(["Bug fix", "Not a fix"]))
    else:
        hosted.comment(
            hosted.resolve(f"HEAD~{rng.randrange(90)}"), f"/emblem {rng.choice(['fix', 'not-fix'])}"
        )


def answer_id(delivery: dict[str, Any]) -> str | None:
    """Under which the server must have logged this delivery's answer."""
    payload = delivery["payload"]
    if "requested_action" in payload:
        return f"{delivery['guid']}:{payload['repository']['id']}"
    is_answer = payload.get("comment", {}).get("body", "").endswith("fix")
    return f"comment:{payload['comment']['id']}:0" if is_answer else None


def faults(hub: Hub, server: Served) -> bool:
    rng, pairs = random.Random(1), small_repositories(hub, REPOSITORIES)
    hub.failure_rate = FAILURE_RATE
    for hosted, _ in pairs:
        hosted.installation_event("added")
    kills = set(range(DELIVERIES // (KILLS + 1), DELIVERIES, DELIVERIES // (KILLS + 1))[:KILLS])
    for number in range(REPOSITORIES, DELIVERIES):
        if number in kills:
            server.kill()
        act(rng, hub, *rng.choice(pairs))
        if number in kills:  # That delivery found nobody there.
            server.start()
        time.sleep(0.08)
    server.settle(900)

    acknowledged = {answer_id(d) for d in hub.deliveries if d["status_code"] == 202} - {None}
    lost = acknowledged - {request for (request,) in server.query("SELECT request_id FROM answers")}
    posts: Counter[tuple[object, ...]] = Counter()
    for hosted, _ in pairs:
        posts.update(
            (hosted.id, "issue") for issue in hosted.issues.values() if issue["user"]["login"] == BOT
        )
        posts.update((hosted.id, run["name"], run["head_sha"]) for run in hosted.check_runs)
        posts.update((hosted.id, *re.findall("<!--.*-->", reply)) for reply in hosted.replies)
    pulls = [d["payload"] for d in hub.deliveries if d["event"] == "pull_request" and d["status_code"] == 202]
    due = {(p["repository"]["id"], "emblem / risk", p["pull_request"]["head"]["sha"]) for p in pulls}
    missing = (due | {(hosted.id, "issue") for hosted, _ in pairs}) - posts.keys()
    duplicates = posts.total() - len(posts)
    failed = sum(status == 502 for *_, status in hub.requests)
    rows = [
        ("Deliveries, with repeats and redeliveries", len(hub.deliveries)),
        ("kill -9", len(kills)),
        ("API requests failed", f"{failed} of {len(hub.requests)}"),
        ("Acknowledged answers lost", f"{len(lost)} of {len(acknowledged)}"),
        ("Duplicate posts", f"{duplicates} of {posts.total()}"),
        ("Issues and risk checks missing", f"{len(missing)} of {len(due) + REPOSITORIES}"),
    ]
    print_table(f"Faults, over {REPOSITORIES} repositories", ["Measure", "Count"], rows)
    return not (lost or duplicates or missing or hub.violations)


def acknowledgements(
    hub: Hub, deliveries: list[dict[str, Any]], is_over: Callable[[], object]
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
        return [ms for ms in pool.map(send, range(RATE * LOAD_SECONDS)) if ms is not None]


def speed(hub: Hub, server: Served) -> bool:
    large = hub.host("acme/ovs", clone("openvswitch/ovs"), installation=100)
    line = large.git(
        "rev-list", "--first-parent", "--reverse", f"-{ROUNDS * COMMITS_A_ROUND + 1}", "HEAD"
    ).split()
    large.git("update-ref", "HEAD", line[0])
    pushes = [hosted.push() for hosted, _ in small_repositories(hub, 5)]
    server.settle()

    rows: list[tuple[object, ...]] = []
    for condition in ("No scan", "During the first scan of ovs"):
        if rows:
            large.install()
        times = acknowledgements(hub, pushes, is_over=lambda: large.issues)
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

    samples: dict[str, list[tuple[float, int]]] = {"risk": [], "label": []}
    for sha in line[COMMITS_A_ROUND::COMMITS_A_ROUND]:
        for name, event, head in (
            ("risk", large.open_pull, large.resolve(f"{sha}~7")),
            ("label", large.push, sha),
        ):
            requests, checks = len(hub.requests), len(large.checks(name))
            event(head)
            server.settle()
            if new := large.checks(name)[checks:]:  # A push without an unclear commit gets none.
                seconds = new[0]["received"] - hub.deliveries[-1]["sent"]
                samples[name].append((seconds, len(hub.requests) - requests))
    timings = [
        (
            what,
            f"{sum(s <= 2 for s in seconds)} of {len(seconds)}",
            f"{median(seconds):.2f}",
            f"{max(seconds):.2f}",
            max(counts),
        )
        for what, name in (
            (f"Push of {COMMITS_A_ROUND} commits", "label"),
            ("Pull request of 3 commits", "risk"),
        )
        for seconds, counts in [zip(*samples[name], strict=True)]
    ]
    print_table(
        "From delivery to check, on ovs",
        ["Event", "Within 2 s", "Median s", "Worst s", "Most requests"],
        timings,
    )
    return not hub.violations


def main() -> None:
    parts = {"faults": faults, "speed": speed}
    for name in sys.argv[1:] or parts:
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(Hub(folder)) as hub,
            Served(hub, Path(folder) / "server", EMBLEM_DATABASE_URL="") as server,
        ):
            if not parts[name](hub, server):
                sys.exit(f"Failed: {name}. The server's last words:\n{server.log[-3000:]}")
            server.stop()


if __name__ == "__main__":
    main()
