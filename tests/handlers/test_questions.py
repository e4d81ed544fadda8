import time

import pytest

from bot.store.answers import read_hints, read_log
from tests.handlers.helpers import answers, asked_about, commit_unclear, configure, edit, labelled, writes


@pytest.fixture
def check(installed, work):
    commit_unclear(work, 6)
    installed.push()
    (run,) = installed.checks("label")
    return run


def test_a_push_gets_one_check_that_steps_through_three_questions(app, installed, work, check):
    assert check["head_sha"] == work.head
    assert [button["label"] for button in check["actions"]] == ["Bug fix", "Not a fix", "Skip"]
    summary = check["output"]["summary"]
    assert work.git("log", "-1", "--format=%s", asked_about(check)) in summary
    assert "src/" in summary
    assert "Why Emblem asks" in summary
    asked = []
    for label in ("Bug fix", "Not a fix", "Skip"):
        asked.append(work.git("rev-parse", asked_about(check)))
        installed.press(check, label)
    assert len(set(asked)) == 3
    assert answers(app.engine, installed) == list(
        zip(asked, ["fix", "not-fix", "skip"], ["maintainer"] * 3, strict=True)
    )
    assert check["conclusion"] == "success"
    assert "Bug fix" not in [button["label"] for button in check["actions"]]
    assert installed.checks("label") == [check]
    assert not installed.replies


def test_a_double_click_does_not_answer_the_next_question(app, installed, check):
    seen = dict(check)
    installed.press(seen, "Bug fix")
    second = asked_about(check)
    installed.press(seen, "Bug fix")
    assert {sha[:7] for sha, *_ in answers(app.engine, installed)} == {asked_about(seen)}
    assert asked_about(check) == second != asked_about(seen)


@pytest.mark.parametrize("person", ["reader", "stranger", "other-app[bot]"])
def test_only_people_with_write_access_are_heard(app, hub, installed, work, check, person):
    hub.access["other-app[bot]"] = "write"
    before = writes(hub)
    installed.press(check, "Bug fix", by=person)
    installed.comment(work.head, "/emblem fix", by=person)
    assert not answers(app.engine, installed)
    assert writes(hub) == before


def test_a_clear_push_asks_nothing_and_costs_no_request(hub, installed, work):
    work.commit("Add documentation for the export feature", {"docs/new.md": "Words.\n"})
    hub.requests.clear()
    installed.push()
    assert not hub.requests


def test_a_comment_answers_advances_the_check_and_can_be_undone(installed, work, check, emblem):
    first = asked_about(check)
    sha = work.git("rev-parse", first)
    comment = installed.comment(1, f"Thanks!\r\n/emblem not-fix `{first}`\r\n", by="colleague")
    assert installed.reactions[comment["id"]] == {"+1"}
    assert labelled(emblem)[sha] == ("0", "answer")
    assert asked_about(check) != first
    installed.comment(sha, "/emblem undo", by="colleague")
    assert labelled(emblem)[sha][1] == "model"
    assert asked_about(check) == first


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("fix {} 1234567", "`1234567` does not name"),
        ("fix", "Name the commit"),
        ("fix it please", "| Comment |"),
    ],
)
def test_an_unclear_command_records_nothing_and_says_why(app, installed, work, text, reply):
    installed.comment(1, "/emblem " + text.format(work.head))
    assert not answers(app.engine, installed)
    assert len(installed.replies) == 1
    assert reply in installed.replies[0]


def test_a_late_delivery_does_not_overrule_a_newer_answer(app, hub, installed, work, emblem):
    receiver, hub.receiver = hub.receiver, lambda _: 0
    installed.comment(work.head, "/emblem fix")
    (late,) = [delivery for delivery in hub.deliveries if not delivery["status_code"]]
    late["payload"]["comment"]["created_at"] = time.strftime("%FT%TZ", time.gmtime(time.time() - 300))
    hub.receiver = receiver
    installed.comment(work.head, "/emblem not-fix")
    hub.deliver(late)
    assert len(answers(app.engine, installed)) == 2
    assert labelled(emblem)[work.head] == ("0", "answer")


def test_the_tenth_question_is_random_and_its_answer_says_so(app, installed, work):
    configure(work, installed, "questions: {per_push: 1}")
    for _ in range(10):
        commit_unclear(work, 2)
        installed.push()
    checks = installed.checks("label")[:10]
    assert ["at random" in run["output"]["summary"] for run in checks] == [False] * 9 + [True]
    installed.press(checks[9], "Not a fix")
    assert [answer.is_random for answer in read_log(app.engine, 1)] == [True]


def test_the_labels_of_a_closed_issue_become_hints_within_the_request_budget(app, hub, installed, work):
    issue = installed.add_issue("reader", "It crashes", labels=["bug"])
    issue["type"] = {"name": "Defect"}
    commit_unclear(work)
    for number in range(50, 55):
        edit(work, f"Tidy the tables\n\nCloses #{number}")
    sha = edit(work, f"Look at the header first\n\nFixes #{issue['number']}")
    app.runtime.app._tokens.clear()
    hub.requests.clear()
    installed.push()
    assert {key: sorted(labels) for key, labels in read_hints(app.engine, 1).items()} == {
        sha: ["Defect", "bug"]
    }
    assert installed.checks("label")
    assert len(hub.requests) <= 5


def test_an_answer_stays_in_its_repository(app, hub, installed, work):
    twin = hub.host("acme/twin", work.path)
    twin.installation_event("added")
    installed.comment(work.head, "/emblem fix")
    assert answers(app.engine, installed)
    assert not answers(app.engine, twin)
    assert {tuple(grant.narrowed) for grant in hub.tokens.values()} == {(installed.id,), (twin.id,)}
