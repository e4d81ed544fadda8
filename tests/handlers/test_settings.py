import re

import pytest

from tests.handlers.helpers import answers, commit_unclear, configure, edit, open_boxes, writes


def test_a_mistake_shows_once_and_the_last_valid_value_stays(installed, work):
    configure(work, installed, "questions:\n  per_push: 1\n")
    configure(work, installed, "questions:\n  ask: checks\n  per_psuh: 2\n")
    commit_unclear(work, 6)
    installed.push()
    (run,) = installed.checks("settings")
    assert (run["conclusion"], run["output"]["annotations"][0]["start_line"]) == ("neutral", 3)
    output = installed.checks("label")[0]["output"]
    assert "line 3" in output["summary"]
    assert "1 of" not in output["title"]


def test_asking_by_comment_stops_at_the_weekly_cap(installed, work):
    configure(work, installed, "questions: {ask: comments, comments_per_week: 2}")
    for _ in range(3):
        commit_unclear(work)
        installed.push()
    assert len(installed.replies) == 2
    assert "/emblem fix" in installed.replies[0]
    assert not installed.check_runs


@pytest.mark.parametrize(
    "text",
    [
        "questions: {ask: never}",
        "ignore: {paths: [src/]}",
        "ignore: {authors: ['*@example.org']}",
        "branches: [v*]",
    ],
)
def test_settings_that_silence_a_push(installed, work, text):
    configure(work, installed, text)
    commit_unclear(work)
    installed.push()
    assert not installed.check_runs


def test_a_listed_branch_is_asked_about(installed, work):
    configure(work, installed, "branches: [main, release/*]")
    commit_unclear(work)
    installed.push(ref="refs/heads/release/1")
    assert [run["head_sha"] for run in installed.checks("label")] == [work.head]


@pytest.mark.parametrize(
    "text",
    [
        "enabled: false",
        "{questions: {per_push: 0, pull_requests: false}, risk: {enabled: false}, report: {enabled: false},"
        " commands: false, hints: false}",
    ],
)
def test_everything_can_be_switched_off(app, hub, hosted, work, text):
    configure(work, hosted, text)
    commit_unclear(work)
    hosted.open_pull()
    edit(work, "Fixes #1")
    hosted.push()
    hosted.comment(work.head, "/emblem fix")
    assert not writes(hub)
    assert not answers(app.engine, hosted)
    assert not any("/issues" in path for _, path, *_ in hub.requests)


def test_the_report_follows_its_length_and_question_count(hosted, app, work):
    commit_unclear(work, 6)
    configure(work, hosted, "report: {length: 2, questions: 1}")
    assert len(open_boxes(hosted.report)) == 2
    assert len(re.findall("<!-- emblem:checked:", hosted.report["body"])) == 2
