"""Two replicas on one PostgreSQL."""

import pytest
from filelock import FileLock

from tests.handlers.helpers import commit_unclear
from tests.postgres import postgres
from tests.standin.drivers import Served, until

pytestmark = pytest.mark.postgres


@pytest.fixture
def database():
    with postgres() as server:
        yield server


def test_replicas_share_the_work_and_outlive_each_other(hub, work, tmp_path, database):
    hub.allow_commit_reactions()
    work.commit("Configure Emblem", {".github/emblem.yml": "report: {notify: true}"})
    repositories = [hub.host(f"acme/r{number}", work.path) for number in range(4)]
    shared = {"EMBLEM_DATABASE_URL": database.url, "EMBLEM_TAKEOVER_SECONDS": "5"}
    with Served(hub, tmp_path / "a", **shared) as doomed, Served(hub, tmp_path / "b", **shared) as survivor:
        commit_unclear(work)
        for hosted in repositories:
            hosted.install()
            push = hosted.push()
            hub.webhook_url = f"{doomed.url}/webhook"
            hub.deliver(push)
            hub.webhook_url = f"{survivor.url}/webhook"
        survivor.settle()
        doomed.settle()
        survivor.query("UPDATE tracked SET reported_at = 0")
        until(lambda: all(hosted.replies for hosted in repositories))
        survivor.settle()

        # Answer until the doomed replica takes such a job, which then waits there for this lock.
        victim, comments = repositories[0], []
        held = (
            f"SELECT 1 FROM workflow_status WHERE status = 'PENDING' AND executor_id = '{doomed.worker_id}'"
        )
        hub.webhook_url = f"{doomed.url}/webhook"
        with FileLock(doomed.home / "locks" / f"{victim.id}.lock"):
            while not survivor.query(held):
                comments.append(victim.comment(work.head, "/emblem fix"))
                until(lambda: comments[-1]["id"] in victim.reactions or survivor.query(held))
            comments.append(victim.comment(work.head, "/emblem not-fix"))
            doomed.kill()
        until(lambda: len(victim.reactions) == len(comments))
        survivor.settle()

        assert "took over" in survivor.log
        verdicts = [verdict for (verdict,) in survivor.query("SELECT verdict FROM answers ORDER BY at")]
        assert verdicts == ["fix"] * (len(comments) - 1) + ["not-fix"]
        for hosted in repositories:
            assert (len(hosted.issues), len(hosted.checks("label")), len(hosted.replies)) == (1, 1, 1)


def test_an_answer_outlasts_the_databases_absence(hub, hosted, work, tmp_path, database):
    hub.allow_commit_reactions()
    with Served(hub, tmp_path / "server", EMBLEM_DATABASE_URL=database.url) as server:
        hosted.install()
        server.settle()
        with FileLock(server.home / "locks" / f"{hosted.id}.lock"):
            hosted.comment(work.head, "/emblem fix")
            until(lambda: server.query("SELECT 1 FROM workflow_status WHERE status = 'PENDING'"))
            database.stop()
        try:
            until(lambda: "waiting for the database" in server.log)
            assert server.get("/healthz").status_code == 503
            assert hosted.send("repository", action="edited", changes={})["status_code"] == 500
        finally:
            database.start()
        until(lambda: hosted.reactions)
