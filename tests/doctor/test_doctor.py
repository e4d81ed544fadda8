import sqlite3
import subprocess
import time

import pytest

from bot.settings import Settings
from bot.store.tracked import update_tracked
from bot.worker.placement import MAIN
from bot.worker.state import queue_path
from tests.handlers.helpers import commit_unclear
from tests.handlers.test_commands import is_one_line
from tests.standin.drivers import InProcess
from tests.standin.hub import Hub


def test_doctor_passes_a_healthy_app(app, installed, emblem):
    installed.hub.events = [*installed.hub.events, "installation_target"]  # As the first release asked.
    result = emblem("doctor")
    assert result.exit_code == 0
    assert "FAIL" not in result.stdout
    assert "repositories tracked: 1" in result.stdout
    assert f"{installed.hub.url}/apps/acme/emblem-test/installations/new" in result.stdout
    assert "acme/widgets: last succeeded" in result.stdout


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("EMBLEM_APP_ID", "1", "EMBLEM_APP_ID and the key"),
        ("EMBLEM_GITHUB_URL", "http://127.0.0.1:9", "check EMBLEM_GITHUB_URL"),
        ("EMBLEM_GITHUB_URL", "127.0.0.1:9", "must start with"),
        ("EMBLEM_GITHUB_URL", "http://127.0.0.1:9/api/v3", "not the API's"),
        ("EMBLEM_DATABASE_URL", "mysql://db", "EMBLEM_DATABASE_URL"),
        ("EMBLEM_PUBLIC_URL", "https://elsewhere.example", "webhook URL"),
    ],
)
def test_doctor_names_a_bad_setting(app, emblem, monkeypatch, name, value, cause):
    monkeypatch.setenv(name, value)
    assert is_one_line(emblem("doctor"), cause)


def test_doctor_names_a_missing_permission_and_a_wrong_secret(app, hub, hosted, emblem):
    hub.secret = "another"
    hosted.install()
    assert is_one_line(emblem("doctor"), "the same secret")
    hub.permissions, hub.events = hub.permissions | {"checks": "read"}, hub.events[:-1]
    assert is_one_line(emblem("doctor"), "checks: write, the repository event")


def test_a_failed_delivery_counts_until_it_has_been_made_up_for(app, hub, installed, emblem):
    receiver, hub.receiver = hub.receiver, lambda _: 502
    lost = installed.push()
    installed.send("check_suite", action="requested")
    assert is_one_line(emblem("doctor"), "the last delivery failed: GitHub says “Invalid HTTP Response: 502”")
    hub.receiver = receiver
    installed.push()
    assert is_one_line(emblem("doctor"), "1 event failed and did not arrive since")
    hub.deliver(lost)
    assert "of the last 5, 2 failed" in emblem("doctor").stdout


def test_a_repository_whose_last_job_failed_is_named(app, hub, installed, work, emblem):
    commit_unclear(work)
    hub.fail("POST .*/check-runs", status=422)
    installed.push()
    assert is_one_line(emblem("doctor"), "Push: GitHub answered 422")
    update_tracked(app.engine, installed.id, succeeded_at=1)
    assert "days ago" in emblem("doctor").stderr
    installed.push()
    assert emblem("doctor").exit_code == 0


def test_stuck_jobs_and_a_damaged_queue_are_named(app, installed, settings, emblem):
    with sqlite3.connect(queue_path(settings)) as queue:
        columns = "status, queue_name, queue_partition_key, created_at, delay_until_epoch_ms"
        queue.execute(f"CREATE TABLE workflow_status ({columns})")
        due = (time.time() - 7300) * 1000
        queue.execute("INSERT INTO workflow_status VALUES ('ENQUEUED', ?, '1', ?, NULL)", (MAIN, due))
    queue.close()
    assert is_one_line(emblem("doctor"), "1 job waiting, the oldest for 2 hours")
    queue_path(settings).write_bytes(b"damaged" * 1000)
    assert is_one_line(emblem("doctor"), "the queue is damaged")


def test_a_damaged_page_of_the_database_is_found(app, installed, settings, emblem):
    path = settings.home / "emblem.sqlite"
    with app.engine.connect() as connection:
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        size = connection.exec_driver_sql("PRAGMA page_size").scalar()
        page = connection.exec_driver_sql(
            "SELECT rootpage FROM sqlite_master WHERE name = 'answers'"
        ).scalar()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"x" * size)
    assert is_one_line(emblem("doctor"), "the database is damaged")


def test_a_private_certificate_authority_works_as_documented(work, tmp_path, emblem, monkeypatch):
    certificate, key = str(tmp_path / "ca.pem"), str(tmp_path / "ca.key")
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-out", certificate, "-keyout", key], check=True)
    hub = Hub(tmp_path, tls=(certificate, key))
    try:
        for name, value in hub.environment.items():
            monkeypatch.setenv(name, value)
        InProcess(hub, Settings.from_environment())
        assert is_one_line(emblem("doctor"), "REQUESTS_CA_BUNDLE")
        for name in ("REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO"):
            monkeypatch.setenv(name, certificate)
        hosted = hub.host("acme/widgets", work.path)
        hosted.install()
        assert hosted.report
        assert emblem("doctor").exit_code == 0
    finally:
        hub.close()
