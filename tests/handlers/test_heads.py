"""Every current head ends with the right check, and no other head gets one."""

import pytest

from bot.git import limits
from bot.git.clone import Clone
from bot.handlers.common import lifecycle
from tests.handlers.helpers import edit


@pytest.fixture
def topic(work, installed):
    work.git("checkout", "-q", "-b", "topic")
    return work


def titles(hosted):
    return [run["output"]["title"] for run in hosted.checks("risk")]


def retarget(hosted, number, branch):
    base = hosted.pulls[number]["base"]
    changes = {"base": {"ref": {"from": base["ref"]}, "sha": {"from": base["sha"]}}}
    base |= {"ref": branch, "sha": hosted.resolve(branch)}
    return hosted.pull_event(number, "edited", changes=changes)


def test_a_base_moved_away_and_back_gets_its_verdict_back(hub, installed, topic):
    topic.commit("Add an engine", {"src/engine.py": "".join(f"x{n} = f({n})\n" for n in range(900))})
    installed.push(ref="refs/heads/parent")
    topic.commit("Document it", {"docs/engine.md": "Words.\n"})
    number = installed.open_pull(base="parent")
    away = retarget(installed, number, "main")
    retarget(installed, number, "parent")
    hub.deliver(away)

    first, second, third = titles(installed)
    assert first == third != second


@pytest.mark.parametrize("order", [list, reversed])
def test_of_a_backlog_only_the_newest_head_is_scored(app, installed, topic, order):
    app.is_paused = True
    edit(topic, "Add a setting")
    number = installed.open_pull()
    for _ in range(3):
        edit(topic, "Add another setting")
        installed.update_pull(number)
    app.work(order(app.take_jobs()))
    assert [run["head_sha"] for run in installed.checks("risk")] == [topic.head]


def test_a_head_that_the_api_does_not_show_yet_is_scored_when_it_does(app, installed, topic):
    old = edit(topic, "Add a setting")
    number = installed.open_pull()
    app.is_paused = True
    new = edit(topic, "Add another setting")
    installed.update_pull(number)
    installed.pulls[number]["head"]["sha"] = old
    later = app.step(app.take_jobs())
    installed.pulls[number]["head"]["sha"] = new
    app.work(later)
    assert [run["head_sha"] for run in installed.checks("risk")] == [old, new]


@pytest.mark.parametrize("event", ["open_pull", "queue_merge"])
@pytest.mark.parametrize("arrives", [True, False])
def test_a_head_whose_ref_lags_ends_with_a_check(app, installed, topic, event, arrives):
    app.is_paused = True
    edit(topic, "Add a setting")
    getattr(installed, event)()
    ref = installed.git("for-each-ref", "--points-at", topic.head, "--format=%(refname)")
    installed.receive("", ref)
    later = app.step(app.take_jobs())
    assert not installed.checks("risk")
    if arrives:
        installed.receive("HEAD", ref)
    app.work(later)
    assert [title == "Not scored" for title in titles(installed)] == [not arrives]


def test_a_score_replaces_not_scored(app, installed, topic):
    app.is_paused = True
    edit(topic, "Add a setting")
    ref = f"refs/pull/{installed.open_pull()}/head"
    installed.receive("", ref)
    app.work()
    installed.receive("HEAD", ref)
    app.work(app.waiting)
    assert [title == "Not scored" for title in titles(installed)] == [True, False]


def test_a_change_past_the_size_limit_is_not_scored_at_the_first_attempt(app, installed, topic, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CHANGE_FILES", 3)
    app.is_paused = True
    topic.commit("Add modules", {f"src/new{n}.py": "x = 1\n" for n in range(5)})
    installed.open_pull()
    assert not app.step(app.take_jobs())
    assert titles(installed) == ["Not scored"]
    assert "too many files" in installed.checks("risk")[0]["output"]["summary"]


def test_the_refs_of_closed_and_idle_pull_requests_are_deleted(app, installed, topic, settings, monkeypatch):
    numbers = []
    for _ in range(3):
        edit(topic, "Add a setting")
        numbers.append(installed.open_pull())
    (mirror,) = map(Clone.mirror, settings.home.glob("repositories/*/mirror.git"))
    assert mirror.pull_numbers() == set(numbers)

    installed.pull_event(numbers[0], "closed")
    installed.land_pull(numbers[2])
    lifecycle.delete_idle_pull_refs(app.runtime)
    assert mirror.pull_numbers() == {numbers[1]}

    monkeypatch.setattr(lifecycle, "KEEP_PULL_REFS", 0)
    lifecycle.delete_idle_pull_refs(app.runtime)
    assert not mirror.pull_numbers()
