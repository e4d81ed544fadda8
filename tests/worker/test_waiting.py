"""Who waits for whom, in the real server."""

from bot.worker.placement import LIMITS, SCANS
from tests.handlers.helpers import edit
from tests.histories import grow
from tests.repos import Repo
from tests.standin.drivers import Served, until
from tests.standin.faults import hanging_fetches


def scanned(server):
    return [job["repository"] for job in server.read_jobs("done") if job["kind"] == "Scan"]


def test_checks_go_ahead_of_first_scans_and_of_rescans_after_an_upgrade(hub, work, tmp_path):
    ready, unscanned, *slow = (hub.host(f"acme/r{n}", work.path) for n in range(LIMITS[SCANS] + 4))

    def checks_arrive_while_scans_hang(start_scans):
        with hanging_fetches(hub, *slow) as held:
            start_scans()
            until(lambda: len(held) >= LIMITS[SCANS])
            head = edit(work, "Add a setting")
            for hosted in slow:  # These checks wait for their own scans, and must not keep a place meanwhile.
                if hosted.name in held:
                    hosted.open_pull()
            comment = unscanned.comment(unscanned.resolve("HEAD"), "/emblem fix")
            for hosted in (ready, unscanned):
                hosted.open_pull()
            until(lambda: all(head in [r["head_sha"] for r in h.checks("risk")] for h in (ready, unscanned)))
            until(lambda: server.query(f"SELECT 1 FROM answers WHERE request_id LIKE '%{comment['id']}%'"))
            assert len(held) == LIMITS[SCANS]
            assert server.get("/healthz").ok
        server.settle()

    with Served(hub, tmp_path / "server") as server:
        ready.install()
        server.settle()
        checks_arrive_while_scans_hang(lambda: [hosted.installation_event("added") for hosted in slow])
        assert all(hosted.report for hosted in hub.repositories)

        server.stop()
        for marker in server.home.glob("repositories/*/scanned"):
            marker.write_text("by another version")
        before = len(scanned(server))
        checks_arrive_while_scans_hang(server.start)
        assert set(scanned(server)[before:]) == {hosted.name for hosted in hub.repositories}
    assert not server.read_jobs("failed")


def test_a_push_that_needs_a_long_scan_leaves_the_main_queue(hub, tmp_path):
    work = grow(Repo(tmp_path / "long"), commits=350, seed=3, files=4)
    hosted = hub.host("acme/widgets", work.path)
    hosted.git("update-ref", "HEAD", "HEAD~330")
    with Served(hub, tmp_path / "server") as server:
        hosted.install()
        server.settle()
        hosted.push("HEAD~320")
        server.settle()
        assert len(scanned(server)) == 1
        hosted.push()
        server.settle()
        assert len(scanned(server)) == 2
        assert server.query("SELECT pushed_tip FROM tracked") == [(work.head,)]


def test_a_burst_of_pushes_gets_few_checks(hub, hosted, work, tmp_path):
    with Served(hub, tmp_path / "server") as server:
        hosted.install()
        server.settle()
        edit(work, "Add a setting")
        number = hosted.open_pull()
        for _ in range(20):
            edit(work, "Add another setting")
            hosted.update_pull(number)
        until(lambda: any(run["head_sha"] == work.head for run in hosted.checks("risk")))
    assert len(hosted.checks("risk")) <= 5
