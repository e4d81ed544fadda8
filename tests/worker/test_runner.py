import pytest
from msgspec.structs import replace

from bot.git.process import GitTimeout
from bot.github import pacing
from bot.github.errors import Refused
from bot.handlers.context import stored_config
from bot.handlers.tasks import CatchUp, CheckRisk, Job, Origin, Pull, Push, Ticks
from bot.project import mirrors
from bot.store.tracked import find_tracked, update_tracked
from bot.worker.placement import Placer, next_batch
from bot.worker.retries import after_failure
from bot.worker.runner import prepare_here
from tests.handlers.helpers import edit, writes
from tests.histories import grow
from tests.repos import Repo


@pytest.mark.parametrize(
    "error", [KeyError("a bug"), Refused(403, "no"), GitTimeout("slow"), OSError(28, "")]
)
def test_only_a_job_with_an_answer_is_retried_for_ever(error):
    old = Job("old", Origin(1, 1, "acme/widgets"), Push("main", None, "a" * 40), 0, attempt=900, crashes=900)
    assert not after_failure(old, error)
    assert [job.attempt for job in after_failure(replace(old, task=Ticks("ada", 0, 1, {})), error)] == [901]


def test_stored_settings_keep_whatever_this_version_can_read(app, installed):
    stored = {"enabled": False, "novel": 1, "risk": 3, "report": {"length": 7, "novel": {}, "notify": "yes"}}
    update_tracked(app.engine, installed.id, config=stored)
    config = stored_config(find_tracked(app.engine, installed.id))
    assert (config.enabled, config.risk.enabled) == (False, True)
    assert (config.report.length, config.report.notify) == (7, False)


def test_memory_holds_many_small_projects_or_few_large_ones(app, hub, work, tmp_path, monkeypatch):
    monkeypatch.setattr(mirrors, "MEMORY", 1_500_000)

    def in_memory():
        known = filter(None, (find_tracked(app.engine, hosted.id) for hosted in hub.repositories))
        return [t.name for t in known if app.runtime.projects.get(t.repository).history.commits]

    for name in "abc":
        hub.host(f"acme/{name}", work.path).installation_event("added")
    assert in_memory() == ["acme/a", "acme/b", "acme/c"]
    hub.host("acme/large", grow(Repo(tmp_path / "large"), commits=400, seed=1).path).installation_event(
        "added"
    )
    assert in_memory() == ["acme/large"]


def test_a_replica_can_prepare_a_repository_without_writing_to_github(app, hub, installed, work, settings):
    edit(work, "Add a setting")
    installed.receive("HEAD", "refs/heads/main")
    app.runtime.queues_scans = True
    hub.requests.clear()
    tracked = find_tracked(app.engine, installed.id)

    prepare_here(app.runtime, tracked)

    project = mirrors.mirror_project(settings, app.engine, tracked.repository)
    assert mirrors.is_scanned(project)
    assert project.clone.find("HEAD") == work.head
    assert not writes(hub)


def test_reports_leave_writes_for_checks(app, hub, installed, work, monkeypatch):
    monkeypatch.setattr(pacing, "WRITES_BEFORE_REPORTS_WAIT", 1)
    other = hub.host("acme/other", work.path)
    other.installation_event("added")
    edit(work, "Add a setting")
    installed.open_pull()
    assert installed.checks("risk")
    assert not other.issues


def test_chores_for_all_repositories_are_spread_out_and_a_check_is_not_delayed(app, installed):
    placer, origin = Placer(app.engine), Origin.known(find_tracked(app.engine, installed.id))
    chores = [placer.place(Job(str(n), origin, CatchUp()), n) for n in range(100)]
    push = placer.place(Job("push", origin, Push("main", None, "a" * 40)), 100)
    check = placer.place(Job("check", origin, CheckRisk(Pull(1, "a" * 40, "main", None))), 101)
    assert chores[-1].delay > 10
    assert push.delay == check.delay == 0
    assert check.priority < chores[0].priority < push.priority


def test_a_check_leaves_the_inbox_ahead_of_other_repositories_jobs_but_not_of_its_own():
    check = CheckRisk(Pull(1, "a" * 40, "main", None))
    work = [*((number, CatchUp()) for number in range(300)), (299, check), (300, check)]
    batch = next_batch({n: Job(str(n), Origin(id_, 1, "acme/r"), task) for n, (id_, task) in enumerate(work)})
    assert batch[:3] == [301, 0, 1]
    assert 300 not in batch
