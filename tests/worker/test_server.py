"""The real server, with its worker, queue and schedule."""

import http.client
import json

from filelock import FileLock

from tests.handlers.helpers import commit_unclear, open_boxes, ticked
from tests.standin.drivers import Served, until


def models(server):
    return {path.name: path.read_bytes() for path in server.home.glob("repositories/*/*.joblib")}


def test_the_whole_loop(hub, grown, tmp_path):
    hub.allow_commit_reactions()
    hosted = hub.host("acme/widgets", grown.path)
    with Served(hub, tmp_path / "server") as server:
        assert hosted.install()["status_code"] == 202
        until(lambda: hosted.issues)
        commit_unclear(grown, 6)
        push = hosted.push()
        (check,) = until(lambda: hosted.checks("label"))
        server.settle()

        untrained = models(server)
        hub.deliver(push)
        hosted.press(check, "Bug fix", by="reader")
        hub.secret, secret = "a guess", hub.secret
        assert hosted.press(check, "Bug fix")["status_code"] == 401
        hub.secret = secret
        hub.deliveries.pop()
        server.settle()
        assert models(server) == untrained

        hosted.press(check, "Bug fix")
        until(lambda: "2 of 3" in check["output"]["title"])
        assert models(server)["fix_model.joblib"] != untrained["fix_model.joblib"]
        comment = hosted.comment(grown.head, "/emblem not-fix")
        until(lambda: comment["id"] in hosted.reactions)

        landed = grown.commit(
            "Add an engine", {"src/engine.py": "".join(f"x{n} = f()\n" for n in range(900))}
        )
        hosted.open_pull()
        (risk,) = until(lambda: hosted.checks("risk"))
        assert risk["conclusion"] == "neutral"
        server.settle()
        hosted.push()
        server.settle()
        assert landed not in hosted.report["body"]
        server.query("UPDATE tracked SET reported_at = 0")
        until(lambda: landed in hosted.report["body"])

        hosted.edit_issue(hosted.report, ticked(hosted.report["body"], open_boxes(hosted.report)[0]))
        until(lambda: len(server.query("SELECT id FROM answers")) == 3)
        assert len(hosted.checks("label")) == 1
        assert not hosted.replies

        until(lambda: 'job_seconds_count{kind="Install",outcome="done"} 1' in server.get("/metrics").text)
        assert "widgets" not in server.get("/metrics").text
        assert server.stop() == 0

    assert {json.loads(line)["level"] for line in server.log.splitlines()} == {"info", "warning"}
    stored = b"".join(
        path.read_bytes() for path in [server.log_path, *server.home.rglob("*")] if path.is_file()
    )
    assert not any(secret.encode() in stored for secret in [*hub.tokens, hub.secret, hub.pem.splitlines()[1]])


def test_what_was_acknowledged_survives_a_kill_and_one_stuck_repository_holds_up_no_other(
    hub, work, tmp_path
):
    hub.allow_commit_reactions()
    stuck, free = hub.host("acme/stuck", work.path), hub.host("acme/free", work.path)
    with Served(hub, tmp_path / "server") as server:
        with FileLock(server.home / "locks" / f"{stuck.id}.lock"):
            first = stuck.comment(work.head, "/emblem fix")
            free.install()
            until(lambda: free.issues)
            server.kill()
        second = stuck.comment(work.head, "/emblem not-fix")
        server.start()
        until(lambda: stuck.reactions.keys() == {first["id"], second["id"]})
        assert len(server.query("SELECT id FROM answers")) == 2

        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=10)
        connection.request("POST", "/webhook", headers={"Content-Length": str(26 * 2**20)})
        assert connection.getresponse().status == 413  # Without a byte of the body.

        server.settle()
        server.stop()
        server.query("UPDATE workflow_status SET created_at = 0", queue=True)
        server.start()
        until(lambda: not server.query("SELECT 1 FROM workflow_status WHERE created_at = 0", queue=True))
