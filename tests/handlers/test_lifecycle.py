import pytest

from bot.store.tracked import find_tracked
from bot.worker.catch_up import look_for_pushes, reconcile_installations, redeliver_failures
from tests.handlers.helpers import answers, commit_unclear, writes
from tests.repos import Repo, code
from tests.standin.drivers import until


def is_heard(hosted, work):
    commit_unclear(work)
    hosted.push()
    return any(run["head_sha"] == work.head for run in hosted.checks("label"))


def test_a_repository_never_seen_before_just_works(app, hosted, work):
    assert is_heard(hosted, work)
    assert hosted.report


def test_a_click_on_a_check_that_this_database_never_knew_counts(app, installed, work):
    assert is_heard(installed, work)
    installed.installation_event("removed")
    installed.installation, installed.installed = 2, True
    installed.press(installed.checks("label")[0], "Bug fix")
    assert len(answers(app.engine, installed)) == 1


def test_an_empty_repository_waits_for_its_first_push(app, hub, tmp_path):
    work = Repo(tmp_path / "empty")
    hosted = hub.host("acme/empty", work.path)
    hosted.default_branch = "main"
    hosted.install()
    assert not writes(hub)
    work.commit("Start", {"a.py": code("a", 60)})
    hosted.push()
    assert work.head in hosted.report["body"]


def test_tags_other_branches_and_deletions_are_passed_over(hub, installed, work):
    commit_unclear(work)
    hub.requests.clear()
    installed.push(ref="refs/tags/v1")
    installed.push(ref="refs/heads/topic")
    installed.push("", "refs/heads/topic")
    assert not hub.requests


def test_a_force_push_replaces_history_and_its_late_predecessor_changes_nothing(app, installed, work, emblem):
    app.is_paused = True
    dropped = commit_unclear(work)
    installed.push()
    work.git("reset", "-q", "--hard", "HEAD~5")
    commit_unclear(work)
    installed.push()
    app.work(reversed(app.take_jobs()))
    assert [run["head_sha"] for run in installed.check_runs] == [work.head]
    listed = emblem("commits", "--repo", installed.name).stdout
    assert work.head in listed
    assert dropped[0] not in listed


def test_a_changed_default_branch_is_followed(installed, work, emblem):
    old_tip = work.head
    work.git("checkout", "-q", "-b", "trunk", "HEAD~3")
    installed.push(ref="refs/heads/trunk")
    installed.set_default_branch("trunk")
    assert old_tip not in emblem("commits", "--repo", installed.name).stdout
    assert is_heard(installed, work)


@pytest.mark.parametrize("change", ["rename", "transfer", "missed rename", "account rename"])
def test_answers_and_the_issue_survive_a_new_name(app, hub, installed, work, emblem, change):
    old_event, answered = hub.deliveries[0], work.head
    installed.comment(answered, "/emblem fix")
    if change == "rename":
        installed.rename("acme/gadgets")
    elif change == "transfer":
        installed.transfer("other/widgets", installation=2)
    else:
        installed.name = "zenith/widgets"
    if change == "account rename":
        installed.rename_account()
        assert find_tracked(app.engine, installed.id).name == installed.name
    assert is_heard(installed, work)
    hub.deliver(old_event)
    assert answered in emblem("labels", "export", "--repo", installed.name).stdout
    assert installed.report["number"] == 1


def test_a_name_that_passed_to_another_repository_is_not_read(app, hub, installed, work, tmp_path):
    old_event = hub.deliveries[0]
    installed.name = "acme/old"
    other = Repo(tmp_path / "other")
    other.commit("A secret", {"a.py": "x = 1\n"})
    usurper = hub.host("acme/widgets", other.path)
    hub.deliver(old_event)
    assert not usurper.issues
    assert other.head not in installed.report["body"]


def test_archiving_and_suspension_pause_the_app(hub, installed, work):
    for pause, resume in (
        (lambda: installed.set_archived(True), lambda: installed.set_archived(False)),
        (lambda: installed.installation_event("suspend"), lambda: installed.installation_event("unsuspend")),
    ):
        pause()
        hub.requests.clear()
        assert not is_heard(installed, work)
        assert not hub.requests
        resume()
        assert is_heard(installed, work)


@pytest.mark.parametrize("action", ["deleted", "removed"])
def test_uninstalling_keeps_only_the_answers_until_forget(app, installed, work, settings, emblem, action):
    installed.comment(work.head, "/emblem fix")
    installed.installation_event(action)
    assert not is_heard(installed, work)
    assert not list((settings.home / "repositories").iterdir())
    assert answers(app.engine, installed)
    assert emblem("forget", "--yes", installed.name).exit_code == 0
    assert not answers(app.engine, installed)


def test_forget_while_installed_leaves_a_working_app(app, installed, work, emblem):
    installed.comment(work.head, "/emblem fix")
    assert "deleted: 1" in emblem("forget", "--yes", "--repo", installed.name).stderr
    assert is_heard(installed, work)
    assert not answers(app.engine, installed)


def test_a_missed_uninstall_is_noticed(app, hub, installed, work, settings):
    installed.installed = False
    hub.tokens.clear()
    assert not is_heard(installed, work)
    assert not list((settings.home / "repositories").iterdir())
    installed.installed = True
    assert is_heard(installed, work)


def test_after_downtime_failed_deliveries_are_asked_for_again(app, hub, installed, work):
    receiver, hub.receiver = hub.receiver, lambda _: 0
    installed.comment(work.head, "/emblem fix")
    hub.receiver, app.is_paused = receiver, True
    redeliver_failures(app.runtime.app, since=0)
    until(lambda: len(hub.deliveries) == 3)
    app.work()
    assert len(answers(app.engine, installed)) == 1
    redeliver_failures(app.runtime.app, since=0)
    assert sum(path.endswith("/attempts") for _, path, *_ in hub.requests) == 1


def test_what_cannot_be_redelivered_is_found_in_the_mirror_and_the_installation(app, hub, installed, work):
    commit_unclear(work)
    installed.receive("HEAD", "refs/heads/main")
    unannounced = hub.host("acme/unannounced", work.path)
    look_for_pushes(app.engine)
    reconcile_installations(app.runtime.app, app.engine)
    app.work()
    assert [run["head_sha"] for run in installed.check_runs] == [work.head]
    assert unannounced.report
