"""An acknowledged answer is never lost. These run the real server, its queue and its schedule."""

import shutil

import pytest

from bot.store.posts import Asked
from bot.views.github.controls import buttons, checked_box
from tests.analysis.labels.corpus import parse_csv
from tests.handlers.helpers import edit
from tests.standin.drivers import Served, until
from tests.standin.hub import Fault


@pytest.fixture
def server(hub, hosted, settings):
    with Served(hub, settings.home) as server:
        hosted.install()
        server.settle()
        yield server


def logged(server):
    return [tuple(row) for row in server.query('SELECT sha, verdict, "by" FROM answers ORDER BY at')]


def states(server):
    return [state for (state,) in server.query("SELECT state FROM pending ORDER BY received")]


def test_an_answer_outlasts_failing_look_ups_and_fetches_and_the_loss_of_the_queue(
    server, hub, hosted, work, emblem
):
    hub.faults.append(refusal := Fault("GET .*/permission$", status=403, times=10**6))
    hidden = hosted.path.rename(hosted.path.with_suffix(".hidden"))
    hosted.comment(work.head, "/emblem not-fix")
    hosted.comment(work.head, "/emblem fix", by="reader")
    assert states(server) == ["received", "received"]

    until(lambda: refusal.times < 10**6 - 1)
    refusal.times = 0
    until(lambda: states(server) == ["allowed", "closed"])
    (row,) = parse_csv(emblem("labels", "export", "--log", "--repo", hosted.name).stdout)
    assert (row["sha"], row["verdict"], row["source"]) == (work.head, "not-fix", "pending")

    assert server.stop() == 0
    for path in server.home.glob("queue.sqlite*"):
        path.unlink()
    for table in ("inbox", "kept_jobs"):
        server.query(f"DELETE FROM {table}")
    del hub.access["maintainer"]  # They could write when they answered.
    hidden.rename(hosted.path)
    server.start()
    assert until(lambda: logged(server)) == [(work.head, "not-fix", "maintainer")]


@pytest.mark.parametrize(("stop", "resume"), [("suspend", "unsuspend"), ("deleted", "created")])
def test_answers_of_each_kind_wait_while_the_app_is_stopped(server, hosted, work, stop, resume):
    first, second, third = work.git("rev-list", "-3", "HEAD").split()
    hosted.open_pull(second)
    server.settle()
    check = hosted.checks("risk")[0] | {"actions": buttons(Asked(second, "", "", [], 0, "", False))}
    hosted.installation_event(stop)
    server.settle()

    # Given just before, and delivered late.
    hosted.comment(first, "/emblem not-fix")
    hosted.press(check, "Not a fix")
    hosted.report["body"] += "\n" + checked_box(third, False, None)
    hosted.edit_issue(
        hosted.report, hosted.report["body"].rpartition("\n")[0] + "\n" + checked_box(third, True, None)
    )
    server.settle()
    assert (states(server), logged(server)) == (["received"] * 3, [])

    hosted.installation_event(resume)
    until(lambda: states(server) == ["closed"] * 3)
    said = {sha: verdict for sha, verdict, _ in logged(server)}
    assert said == {first: "not-fix", second: "not-fix", third: "checked"}


def test_an_answer_waits_for_its_commit_and_then_the_database_file_alone_holds_it(
    server, hosted, work, emblem, tmp_path
):
    sha = edit(work, "Add a setting")
    comment = hosted.comment(1, f"/emblem not-fix {sha[:9]}")
    until(lambda: hosted.replies)
    assert "will count then" in hosted.replies[0] and logged(server) == []

    hosted.push()
    assert until(lambda: logged(server)) == [(sha, "not-fix", "maintainer")]
    until(lambda: "+1" in hosted.reactions[comment["id"]])
    assert len(hosted.replies) == 1

    assert server.stop() == 0
    (tmp_path / "restored").mkdir()
    shutil.copy(server.home / "emblem.sqlite", tmp_path / "restored")
    exported = emblem(
        "labels", "export", "--repo", hosted.name, env={"EMBLEM_HOME": str(tmp_path / "restored")}
    )
    assert [row["sha"] for row in parse_csv(exported.stdout)] == [sha]


def test_a_delivery_is_not_acknowledged_unless_its_answer_is_stored(server, hub, hosted, work):
    server.query("CREATE TRIGGER full BEFORE INSERT ON pending BEGIN SELECT RAISE(FAIL, 'disk is full'); END")
    hosted.comment(work.head, "/emblem not-fix")
    assert hub.deliveries[-1]["status_code"] >= 500

    server.query("DROP TRIGGER full")
    refused = hub.deliveries[-1]
    for _ in range(2):
        assert hub.deliver(refused)["status_code"] == 202
        server.settle()
    assert logged(server) == [(work.head, "not-fix", "maintainer")]
