"""An acknowledged answer is never lost. These run the real server, its queue and its schedule."""

import shutil

import pytest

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
def test_an_answer_waits_while_the_app_is_stopped(server, hosted, work, stop, resume):
    hosted.installation_event(stop)
    server.settle()
    hosted.comment(work.head, "/emblem not-fix")  # Given just before, and delivered late.
    server.settle()
    assert (states(server), logged(server)) == (["received"], [])

    hosted.installation_event(resume)
    assert until(lambda: logged(server)) == [(work.head, "not-fix", "maintainer")]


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
