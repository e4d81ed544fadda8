"""The real server with a damaged queue, a full disk, a failing git and a frozen worker."""

import os
import signal
import sys

import pytest
from filelock import FileLock

from bot.settings import Settings
from bot.store.database import open_database
from bot.worker.state import queue_state
from tests.handlers.helpers import edit
from tests.standin.drivers import Served, until
from tests.standin.faults import WatchedGit, hanging_fetches, unable_to_write


@pytest.fixture
def git(tmp_path):
    return WatchedGit(tmp_path / "bin")


@pytest.fixture
def server(hub, hosted, git, tmp_path):
    environment = {"PATH": f"{git.folder}:{os.environ['PATH']}", "EMBLEM_TAKEOVER_SECONDS": "5"}
    with Served(hub, tmp_path / "a home?%20", **environment) as server:
        hosted.install()
        server.settle()
        yield server


def state(server, monkeypatch):
    monkeypatch.setenv("EMBLEM_HOME", str(server.home))
    settings = Settings.from_environment()
    return queue_state(settings, open_database(settings))


def answered(server):
    return [sha for (sha,) in server.query("SELECT sha FROM answers")]


def test_jobs_that_cannot_be_decoded_are_kept_and_hold_up_no_other(server, hosted, work, monkeypatch):
    with FileLock(server.home / "locks" / f"{hosted.id}.lock"):
        hosted.push()
        until(lambda: server.query("SELECT 1 FROM workflow_status WHERE status = 'PENDING'", queue=True))
        queued = hosted.push()["guid"]
        spoil = "UPDATE workflow_input SET inputs = replace(inputs, 'Push', 'Later')"
        until(lambda: server.query(f"{spoil} WHERE inputs LIKE '%{queued}%' RETURNING 1", queue=True))
    server.query("""INSERT INTO inbox (job) VALUES ('{"id": "cut sh'), ('[]'), (CAST(x'ff00fe' AS TEXT))""")
    hosted.comment(work.head, "/emblem fix")
    server.settle()

    assert answered(server) == [work.head]
    kept = [job for (job,) in server.query("SELECT job FROM kept_jobs")]
    assert len(kept) == len(state(server, monkeypatch).set_aside) == 4
    assert '{"id": "cut sh' in kept
    until(lambda: server.get("/healthz").json() == {"status": "ok", "set_aside": 4})
    until(lambda: "emblem_jobs_set_aside 4" in server.get("/metrics").text)

    server.stop()  # As if the next version knew that kind of job.
    server.query("UPDATE kept_jobs SET job = replace(job, 'Later', 'Push')")
    server.start()
    until(lambda: any(job["job"].startswith(queued) for job in server.read_jobs("done")))
    assert len(state(server, monkeypatch).set_aside) == 3


@pytest.mark.parametrize("start", [0, 8192], ids=["header", "pages"])
def test_a_damaged_queue_is_kept_and_its_answers_and_checks_are_not_lost(
    server, hosted, work, monkeypatch, start
):
    with FileLock(server.home / "locks" / f"{hosted.id}.lock"):
        hosted.comment(work.head, "/emblem fix")
        fix, head = work.head, edit(work, "Add a setting")
        hosted.open_pull()
        until(lambda: not server.query("SELECT 1 FROM inbox"))
        server.kill()
        with FileLock(server.home / "worker.lock"):
            server.query("PRAGMA wal_checkpoint(TRUNCATE)", queue=True)
    path = server.home / "queue.sqlite"
    damaged = path.read_bytes()[:start].ljust(path.stat().st_size, b"\xa5")
    path.write_bytes(damaged)
    assert state(server, monkeypatch).damage

    server.start()
    until(lambda: hosted.checks("risk") and answered(server))

    assert (answered(server), hosted.checks("risk")[0]["head_sha"]) == ([fix], head)
    assert [kept.read_bytes() for kept in server.home.glob("queue-damaged-*.sqlite")] == [damaged]
    assert len(state(server, monkeypatch).set_aside) == 1


def test_health_fails_while_jobs_cannot_move(server, hosted, work):
    worker = server.find_worker()
    os.kill(worker, signal.SIGSTOP)
    try:
        until(lambda: server.get("/healthz").json() == {"status": "jobs are not moving"})
    finally:
        os.kill(worker, signal.SIGCONT)
    until(lambda: server.get("/healthz").ok)

    # The worker lives, but takes no job: this one is marked for another version of the queue.
    server.query("UPDATE workflow_status SET status = 'ENQUEUED', application_version = 'other'", queue=True)
    until(lambda: server.get("/healthz").status_code == 503)
    assert "emblem_jobs_waiting 0" not in server.get("/metrics").text


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_answers_outlast_a_full_disk(server, hub, hosted, work):
    with hanging_fetches(hub, hosted) as held:
        hosted.comment(work.head, "/emblem fix")
        until(lambda: held)
        no_space = unable_to_write(server.find_worker())
        no_space.__enter__()
    try:
        hosted.comment(hosted.resolve("HEAD~"), "/emblem fix")
        until(lambda: server.get("/healthz").status_code == 503)
    finally:
        no_space.__exit__(None, None, None)
    until(lambda: len(answered(server)) == 2)
    until(lambda: server.get("/healthz").ok)


def test_a_failing_git_loses_no_answer_no_check_and_no_mirror(server, hosted, work, git):
    (pack,) = server.home.glob("repositories/*/mirror.git/objects/pack/*.pack")
    with git.failing():
        hosted.comment(work.head, "/emblem fix")
        edit(work, "Add a setting")
        hosted.open_pull()
        until(lambda: any(job["attempt"] >= 3 for job in server.read_jobs("retried")))
        assert pack.exists()
        assert "out of order" in server.query("SELECT error FROM tracked")[0].error
    until(lambda: answered(server) and hosted.checks("risk"))
    server.settle()
    assert hosted.checks("risk")[-1]["output"]["title"] != "Not scored"
    assert server.query("SELECT 1 FROM tracked WHERE succeeded_at > failed_at")
    assert not server.query("SELECT 1 FROM kept_jobs")


@pytest.mark.parametrize("status", ["PENDING", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"])
def test_a_job_that_the_queue_let_go_of_is_taken_up(server, hosted, work, status):
    server.query(f"UPDATE workflow_status SET status = '{status}' WHERE workflow_uuid LIKE '%#1'", queue=True)
    hosted.comment(work.head, "/emblem fix")
    server.settle()
    assert answered(server) == [work.head]
    assert [job["kind"] for job in server.read_jobs("done")].count("Install") == 2


def test_stored_settings_of_another_version_stop_no_job_and_no_report(server, hub, hosted, work):
    other = hub.host("acme/other", work.path)
    other.installation_event("added")
    server.settle()
    odd = '{"novel": 1, "report": {"novel": [], "length": "long", "schedule": "fortnightly"}}'
    server.query(f"UPDATE tracked SET config = '{odd}' WHERE github_id = {hosted.id}".replace(":", r"\:"))
    server.query("UPDATE tracked SET reported_at = 0")

    def reported():
        return {job["repository"] for job in server.read_jobs("done") if job["job"].startswith("report:")}

    until(lambda: reported() == {hosted.name, other.name})
    assert "novel" not in str(server.query("SELECT config FROM tracked"))
