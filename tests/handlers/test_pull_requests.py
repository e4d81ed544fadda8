import pytest

from bot.store.answers import read_hints
from tests.handlers.helpers import commit_unclear, configure, edit, labelled


@pytest.fixture
def topic(work, installed):
    work.git("checkout", "-q", "-b", "topic")
    return work


def test_a_fork_gets_a_ranked_explained_check_that_never_fails(hub, installed, topic):
    small = topic.commit("Document the cache", {"docs/cache.md": "Words.\n"})
    large = topic.commit("Add an engine", {"src/engine.py": "".join(f"x{n} = f({n})\n" for n in range(900))})
    hub.requests.clear()
    installed.open_pull()
    (run,) = installed.checks("risk")
    summary = run["output"]["summary"]
    assert (run["head_sha"], run["status"]) == (large, "completed")
    assert run["conclusion"] in ("success", "neutral")
    assert summary.rindex(large[:7]) < summary.rindex(small[:7])
    assert "### Why" in summary
    assert len(hub.requests) <= 5


def test_each_head_is_scored_once_until_someone_reruns_it(installed, topic):
    first = edit(topic, "Add a setting")
    number = installed.open_pull()
    installed.pull_event(number, "ready_for_review")
    second = edit(topic, "Add another setting")
    installed.update_pull(number)
    assert [run["head_sha"] for run in installed.checks("risk")] == [first, second]
    installed.rerun(installed.checks("risk")[1])
    installed.rerun_suite(second)
    assert [run["output"] for run in installed.checks("risk")[2:]] == [
        installed.checks("risk")[1]["output"]
    ] * 2


def test_a_head_that_was_replaced_before_its_event_arrived_is_left_alone(app, installed, topic):
    app.is_paused = True
    edit(topic, "Add a setting")
    number = installed.open_pull()
    topic.git("commit", "-q", "--amend", "-m", "Add the setting")
    installed.update_pull(number)
    app.work(reversed(app.take_jobs()))
    assert [run["head_sha"] for run in installed.checks("risk")] == [topic.head]


def test_a_merge_queue_gets_the_check_and_no_question(installed, topic):
    commit_unclear(topic)
    installed.queue_merge()
    assert [(run["name"], run["head_sha"]) for run in installed.check_runs] == [("emblem / risk", topic.head)]


def test_a_change_that_cannot_be_scored_still_gets_a_finished_check(app, installed, topic):
    app.expects_crashes = True
    topic.git("checkout", "-q", "--orphan", "unrelated")
    topic.commit("Start again")
    installed.open_pull()
    (run,) = installed.checks("risk")
    assert (run["conclusion"], run["output"]["title"]) == ("neutral", "Not scored")


def land(work, how):
    work.git("checkout", "-q", "main")
    work.commit("Document the router", {"docs/other.md": "Words.\n"})
    if how == "merge":
        work.merge("topic")
        return work.git("rev-parse", "topic")
    if how == "squash":
        work.git("merge", "-q", "--squash", "topic")
        return work.commit("Quite another title (#2)")
    work.git("cherry-pick", "HEAD..topic")
    return work.head


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_an_unclear_pull_request_is_asked_and_its_answer_carries_over(app, installed, topic, emblem, how):
    commit_unclear(topic, 1)
    number = installed.open_pull(labels=["regression"])
    (question,) = installed.checks("label")
    assert topic.head[:7] in question["output"]["title"]
    installed.press(question, "Bug fix")
    assert "Bug fix" not in [button["label"] for button in question["actions"]]
    landed = land(topic, how)
    installed.land_pull(number)
    assert labelled(emblem)[landed] == ("1", "answer")
    assert read_hints(app.engine, 1)[landed] == ["regression"]
    assert installed.checks("label") == [question]


@pytest.mark.parametrize("how", ["merge", "squash"])
def test_a_comment_after_the_merge_reaches_what_landed(installed, topic, emblem, how):
    edit(topic, "Add a setting")
    number = installed.open_pull()
    landed = land(topic, how)
    if how == "squash":  # The maintainer reworks it beyond recognition.
        topic.git("reset", "-q", "--hard", "HEAD~")
        landed = topic.commit("Do it another way (#2)", {"src/other.py": "y = 2\n"})
    installed.land_pull(number)
    installed.comment(number if how == "squash" else topic.head, "/emblem fix")
    assert labelled(emblem)[landed] == ("1", "answer")


def test_a_pull_request_cannot_change_the_settings_but_hears_of_its_mistakes(installed, topic):
    topic.commit("Turn it off", {".github/emblem.yml": "enabled: false\nrisks: {}\n"})
    installed.open_pull()
    assert "line 2" in installed.checks("risk")[0]["output"]["summary"]


def test_an_ignored_author_passes_a_required_check(installed, work):
    configure(work, installed, "ignore:\n  authors: ['dependabot[bot]']")
    commit_unclear(work, 1)
    installed.open_pull(by="dependabot[bot]")
    assert [(run["conclusion"], run["output"]["title"]) for run in installed.check_runs] == [
        ("success", "Not scored")
    ]
