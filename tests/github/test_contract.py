"""Our requests, and the stand-in's replies and payloads, against GitHub's own schemas."""

import json
import re
import time

import pytest

from bot.github.manifest import convert_manifest, read_manifest
from bot.github.repository import RepositoryApi
from bot.github.user import UserApi
from bot.handlers.routing import routed_events
from bot.worker.catch_up import reconcile_installations, redeliver_failures
from bot.worker.schedule import submit_due_reports
from tests.github.schemas import (
    EXAMPLES,
    HOOKS,
    REST,
    load,
    payload_mistakes,
    reply_mistakes,
    request_mistakes,
)
from tests.handlers.helpers import commit_unclear, configure, edit, open_boxes, ticked
from tests.repos import DAY

pytestmark = pytest.mark.contract


def do_everything(app, hub, hosted, work, emblem):
    hub.fail("POST .*/(check-runs|issues/1/comments|commits/.*/comments)$", applied=True, times=2)
    hub.manifests["code"] = {"hook_attributes": {"url": "https://emblem.example/webhook"}}
    convert_manifest(hub.url, "code")
    commit_unclear(work, 6)
    hosted.push()
    hosted.install()
    hosted.press(hosted.checks("label")[0], "Bug fix")
    hosted.edit_issue(hosted.report, ticked(hosted.report["body"], open_boxes(hosted.report)[0]))
    for on in (1, work.head):
        hub.fail("POST .*/comments$", applied=True)
        hosted.comment(on, "/emblem help\n/emblem report")
    work.commit("Fix crash in the parser", {"src/new.py": "a = f(1)\nb = f(2)\n"})
    hosted.push()
    work.commit("Rework it", {"src/new.py": "a = g(1)\nb = g(2)\n"})
    number = hosted.open_pull(body="Fixes #1", labels=["bug"])
    assert hosted.checks("risk")[0]["output"]["annotations"]
    edit(work, "Add more")
    hosted.update_pull(number)
    hosted.comment(number, "/emblem fix")
    hosted.comment(hosted.add_issue("stranger", "It crashes")["number"], "/emblem suspects")
    hosted.rerun(hosted.checks("risk")[0])
    hosted.rerun_suite(work.head)
    hosted.queue_merge()
    hosted.land_pull(number)
    hub.fail(f"GET .*/pulls/{number}$", status=200)  # A reply without merge_commit_sha.
    assert RepositoryApi(app.runtime.app, hosted.installation, hosted.id, hosted.name).merge_commit(number)
    configure(work, hosted, "report: {notify: true}")
    configure(work, hosted, "mistake: 1")
    submit_due_reports(app.engine, time.time() + DAY)
    hosted.push(ref="refs/heads/trunk")
    hosted.set_default_branch("trunk")
    hosted.push("", "refs/heads/main")
    hosted.rename("acme/gadgets")
    hosted.rename_account()
    hosted.transfer("other/gadgets", 2)
    hosted.has_issues = False
    hosted.set_archived(True)
    hosted.set_archived(False)
    emblem("doctor")
    hub.people.tokens["ghu_1"] = "maintainer"
    person = UserApi(hub.url, "ghu_1")
    assert person.login() and person.repositories() and person.repository(hosted.name)
    hub.deliveries.append(hub.deliveries[0] | {"guid": "missed", "id": 1, "status_code": 0})
    app.is_paused = True
    redeliver_failures(app.runtime.app, since=0)
    reconcile_installations(app.runtime.app, app.engine)
    for action in ("suspend", "unsuspend", "removed", "added", "deleted"):
        hosted.installation_event(action)


def test_every_request_reply_and_payload_fits_githubs_schemas(app, hub, hosted, work, emblem):
    do_everything(app, hub, hosted, work, emblem)
    checked = [
        (verb, path, *request_mistakes(verb, path, query, body))
        for verb, path, query, body, _ in hub.requests
    ]
    assert [(verb, path, found) for verb, path, _, found in checked if found] == []

    replies = {
        (verb, path, status, reply)
        for (verb, path, _, _, status), reply in zip(hub.requests, hub.replies, strict=True)
        if reply
    }
    wrong = {f"{each[:3]}: {found}" for each in replies for found in reply_mistakes(*each)}
    assert not wrong, "\n".join(sorted(wrong))

    # The stand-in serves just what the App can call, so this shows that nothing went unchecked.
    served = {
        (verb, rule.rule)
        for rule in hub.service.url_map.iter_rules()
        for verb in rule.methods - {"HEAD", "OPTIONS"}
    }
    assert len({operation for *_, operation, _ in checked}) == sum(
        rule.startswith("/api/") for _, rule in served
    )

    sent = [(delivery["event"], delivery["payload"]) for delivery in hub.deliveries]
    assert {event for event, _ in sent} == set(routed_events())
    assert [(event, found) for event, payload in sent if (found := payload_mistakes(event, payload))] == []


def test_the_check_rejects_what_github_would():
    button = {"label": "x", "description": "x", "identifier": "x"}
    run = {"name": "x", "head_sha": "x", "status": "completed", "conclusion": "neutral"}
    assert not request_mistakes("POST", "/repos/a/b/check-runs", {}, run | {"actions": [button] * 3})[1]
    for wrong in (
        {"actions": [button] * 4},
        {"actions": [button | {"identifier": "x" * 21}]},
        {"titel": "x"},
    ):
        assert request_mistakes("POST", "/repos/a/b/check-runs", {}, run | wrong)[1]
    assert payload_mistakes("push", {"ref": "refs/heads/main"})
    assert reply_mistakes("GET", "/repos/a/b/issues/1", 200, '{"number": 1}')
    assert reply_mistakes("POST", "/repos/a/b/issues", 200, "{}")


def test_the_manifest_names_real_permissions_and_events():
    manifest, rest = read_manifest(), load(*REST)
    known = rest["components"]["schemas"]["app-permissions"]["properties"]
    assert all(level in known[name]["enum"] for name, level in manifest["default_permissions"].items())
    categories = {hook["post"]["x-github"]["subcategory"] for hook in load(*HOOKS)["webhooks"].values()}
    assert set(manifest["default_events"]) <= {name.replace("-", "_") for name in categories}


def test_githubs_recorded_payloads_replay_without_an_error(app, hub, hosted, work, caplog):
    examples = [(event["name"], example) for event in load(*EXAMPLES) for example in event["examples"]]
    assert sum(event in routed_events() for event, _ in examples) > 100
    hosted.installation = 9
    for event, example in examples:
        assert hub.send(event, example)["status_code"] == 202

    # Again as if about our repository and one of its commits, so that they reach the handlers.
    hosted.install()
    edit(work, "Add a setting")
    hosted.push(ref="refs/heads/topic")
    hub.access |= {example["sender"]["login"]: "write" for _, example in examples if example.get("sender")}
    ours = {"id": hosted.id, "full_name": hosted.name, "default_branch": "main"}
    for event, example in examples:
        if event in routed_events() and "repository" in example and event != "repository":
            readdressed = json.loads(re.sub("(?!0{40})[0-9a-f]{40}", work.head, json.dumps(example)))
            readdressed |= {"repository": example["repository"] | ours, "installation": {"id": 9}}
            assert hub.send(event, readdressed)["status_code"] == 202
    assert hosted.checks("risk")
    assert [record.fields for record in caplog.records if record.levelname != "INFO"] == []
