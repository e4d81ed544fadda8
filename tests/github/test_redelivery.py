import time

import pytest

from bot.github.pacing import WRITES_PER_MINUTE
from bot.store.tracked import find_tracked
from bot.worker import catch_up
from bot.worker.catch_up import reconcile_installations, redeliver_failures
from tests.standin import shapes


@pytest.fixture
def log(hub):
    """Adds to GitHub's log, whose redeliveries then go nowhere."""
    hub.deliver = lambda _: None

    def add(event, action=None, status=0, guid=None, at=None):
        id_ = next(hub.ids)
        entry = {"id": id_, "guid": guid or str(id_), "event": event, "payload": {"action": action}}
        hub.deliveries.append(entry | {"status_code": status, "delivered_at": at or shapes.now()})
        return id_

    return add


def redelivered(app, since=0):
    app.hub.requests.clear()
    redeliver_failures(app.runtime.app, since)
    return [int(path.split("/")[-2]) for _, path, *_ in app.hub.requests if path.endswith("/attempts")]


def test_checks_go_first_and_what_would_be_ignored_is_left(app, log):
    push, _, _ = log("push"), log("check_suite", "requested"), log("pull_request", "labeled")
    comment, pull = log("issue_comment", "created"), log("pull_request", "opened")
    assert redelivered(app) == [pull, comment, push]


def test_a_backlog_is_paced_and_holds_up_no_token(app, hub, hosted, log, monkeypatch):
    class Paused(Exception):
        pass

    def sleep(seconds):
        assert 0 < seconds <= 60
        raise Paused

    monkeypatch.setattr(catch_up, "sleep", sleep)
    for _ in range(WRITES_PER_MINUTE + 1):
        log("push")
    with pytest.raises(Paused):
        redelivered(app)
    assert sum(path.endswith("/attempts") for _, path, *_ in hub.requests) == WRITES_PER_MINUTE

    hub.fail("GET .*/deliveries", status=429, headers={"retry-after": "600"})
    with pytest.raises(Exception, match="rate limit"):
        redelivered(app)
    assert app.runtime.app.token(hosted.installation, hosted.id)


def test_a_long_outage_is_made_up_for_once_a_delivery_arrives(app, log):
    log("push", status=202, at=shapes.THEN)
    for _ in range(catch_up.ATTEMPTS_WHILE_DOWN):
        last = log("issue_comment", "created", guid="answer", at=shapes.THEN)
    assert redelivered(app, time.time() - 60) == []
    log("push", status=202)
    assert redelivered(app, time.time() - 60) == [last]


def test_an_account_renamed_without_an_event_is_found(app, installed):
    installed.name = "renamed/widgets"
    reconcile_installations(app.runtime.app, app.engine)
    app.work()
    assert find_tracked(app.engine, installed.id).name == "renamed/widgets"
