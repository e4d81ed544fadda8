"""People at work on the stand-in, and a count of what the server made of it."""

import random
import re
from collections import Counter
from typing import Any

from tests.handlers.helpers import commit_unclear, edit
from tests.repos import Repo
from tests.standin.drivers import Served
from tests.standin.hub import Hub
from tests.standin.shapes import BOT


def act(rng: random.Random, hub: Hub, hosted: Any, work: Repo) -> None:
    """Makes one delivery."""
    roll, shown = rng.random(), map(dict, hosted.checks("label"))  # Copies, since the server edits them.
    asking = [run for run in shown if run["actions"]]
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
        run = rng.choice(asking)
        hosted.press(run, rng.choice(run["actions"])["label"])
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


def audit(hub: Hub, server: Served) -> dict[str, tuple[int, int]]:
    """For each kind of fault, how many there were, and of how many chances."""
    taken = [delivery for delivery in hub.deliveries if delivery["status_code"] == 202]
    acknowledged = set(map(answer_id, taken)) - {None}
    logged = Counter(map(tuple, server.query("SELECT request_id, sha, verdict FROM answers")))
    lost = acknowledged - {request for request, *_ in logged}
    posts: Counter[tuple[object, ...]] = Counter()
    for hosted in hub.repositories:
        posts.update(
            (hosted.id, "issue") for issue in hosted.issues.values() if issue["user"]["login"] == BOT
        )
        posts.update((hosted.id, *re.findall("<!--.*-->", reply)) for reply in hosted.replies)
        # A score may follow "Not scored". That is neither a duplicate, nor is "Not scored" a score.
        posts.update(
            (hosted.id, run["name"], run["head_sha"], run["output"]["title"] != "Not scored")
            for run in hosted.check_runs
        )
    pulls = [delivery["payload"] for delivery in taken if delivery["event"] == "pull_request"]
    due: set[tuple[object, ...]] = {(hosted.id, "issue") for hosted in hub.repositories}
    due |= {(p["repository"]["id"], "emblem / risk", p["pull_request"]["head"]["sha"], True) for p in pulls}
    return {
        "Acknowledged answers lost": (len(lost), len(acknowledged)),
        "Answers logged twice": (logged.total() - len(logged), logged.total()),
        "Duplicate issues, checks and comments": (posts.total() - len(posts), posts.total()),
        "Issues and scores missing": (len(due - posts.keys()), len(due)),
    }
