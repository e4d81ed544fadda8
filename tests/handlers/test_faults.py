import time

import pytest

from bot.github import client
from bot.github.errors import Unavailable
from bot.github.pacing import WRITES_PER_MINUTE, Pacer
from tests.handlers.helpers import answers, commit_unclear, configure, edit


@pytest.mark.parametrize("applied", [False, True], ids=["refused", "reply lost"])
def test_a_failed_write_happens_exactly_once(app, hub, hosted, work, applied):
    for path in ("/issues$", "/check-runs$", "/issues/1/comments$", "/commits/.*/comments$", "/reactions$"):
        hub.fail(f"POST .*{path}", applied=applied, times=2)
    hub.fail("GET .*/(issues|check-runs|comments)$", times=1)
    hosted.install()
    commit_unclear(work)
    hosted.push()
    edit(work, "Add a new export feature")
    hosted.open_pull()
    hosted.comment(1, f"/emblem help\n/emblem fix {work.head}")
    hosted.comment(work.head, "/emblem help")
    assert hosted.report
    assert [run["name"] for run in hosted.check_runs] == ["emblem / label", "emblem / risk", "emblem / label"]
    assert hosted.check_runs[-1]["head_sha"] == work.head  # The answer's pay-back.
    assert len(hosted.replies) == 2
    assert len(answers(app.engine, hosted)) == 1
    assert len(hosted.reactions) == 1


def test_a_reply_that_comes_too_late_makes_no_second_issue(app, hub, hosted, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT", 1)
    hub.fail("POST .*/issues$", applied=True, delay=1.2)
    hosted.install()
    assert len(hosted.issues) == 1


def test_every_delivery_twice_changes_nothing(app, hub, installed, work):
    configure(work, installed, "questions: {ask: comments}")
    commit_unclear(work)
    installed.push()
    edit(work, "Add a setting")
    installed.open_pull()
    installed.comment(1, f"/emblem help\n/emblem fix {work.head}")

    def state():
        return (
            len(installed.issues),
            len(installed.check_runs),
            installed.replies,
            answers(app.engine, installed),
        )

    before = state()
    for delivery in hub.deliveries[::-1]:
        hub.deliver(delivery)
    assert state() == before


@pytest.mark.parametrize(
    ("status", "headers", "wait"),
    [
        (403, {"retry-after": "120"}, 120),
        (429, {}, 60),
        (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": None}, 900),
    ],
)
def test_a_rate_limit_pauses_its_installation_and_no_other(app, hub, installed, work, status, headers, wait):
    other = hub.host("other/widgets", work.path, installation=2)
    headers = {name: value or str(int(time.time() + wait)) for name, value in headers.items()}
    hub.fail("acme/widgets/collaborators", status=status, headers=headers)
    hub.requests.clear()
    installed.comment(work.head, "/emblem fix")
    installed.comment(work.head, "/emblem not-fix")
    assert len(hub.requests) == 1
    assert [job.due - job.received for job in app.waiting] == pytest.approx([wait] * 2, abs=10)
    other.install()
    assert other.report


def test_writes_are_paced_and_an_unexplained_limit_backs_off():
    now = 0
    pacer = Pacer(lambda: now)
    for _ in range(WRITES_PER_MINUTE):
        pacer.admit(is_write=True)
    with pytest.raises(Unavailable) as refusal:
        pacer.admit(is_write=True)
    pacer.admit(is_write=False)
    now = refusal.value.wait
    pacer.admit(is_write=True)
    waits = []
    for _ in range(3):
        with pytest.raises(Unavailable) as refusal:
            pacer.observe(403, {}, "You have exceeded a secondary rate limit")
        waits.append(refusal.value.wait)
    assert waits == [60, 120, 240]


def test_revoked_and_expiring_tokens_are_renewed(app, hub, installed, work):
    hub.tokens.clear()
    commit_unclear(work)
    installed.push()
    hub.tokens.clear()
    hub.token_lifetime = 30
    installed.press(installed.checks("label")[0], "Bug fix")
    assert answers(app.engine, installed)
    assert len(hub.tokens) > 1


def test_a_missing_permission_is_not_retried(app, hub, hosted, work):
    hub.permissions = hub.permissions | {"checks": "read"}
    hosted.install()
    commit_unclear(work)
    hub.requests.clear()
    hosted.push()
    assert [status for *_, status in hub.requests] == [403]


@pytest.mark.parametrize("damaged", ["objects/*/*", "HEAD", "refs/heads/main"])
def test_a_damaged_mirror_is_fetched_afresh(app, installed, work, settings, damaged):
    app.expects_crashes = True
    for path in settings.home.glob(f"repositories/*/mirror.git/{damaged}"):
        if path.is_file():
            path.unlink()
            path.write_bytes(b"damaged")
    commit_unclear(work)
    installed.push()
    assert installed.checks("label")
