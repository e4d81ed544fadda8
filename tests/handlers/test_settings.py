import json
import random
import re
from pathlib import Path

import msgspec
import pytest

from bot.project.config import ConfigError, RepoConfig
from bot.project.config_file import parse_config
from tests.handlers.helpers import answers, commit_unclear, configure, edit, open_boxes, writes

DOCS = Path(__file__).parents[2] / "docs"


def test_the_published_schema_and_the_documented_defaults_are_the_real_ones():
    assert json.loads((DOCS / "emblem.schema.json").read_text()) == msgspec.json.schema(RepoConfig)
    example = re.search("```yaml\n(.*?)```", (DOCS / "settings.md").read_text(), re.S)[1]
    assert parse_config(example.encode()) == RepoConfig()


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        ("enabled: true\nreport:\n  lenght: 3\n", 3, "did you mean length"),
        ("questions:\n\n  ask: sometimes\n", 3, "checks, comments, never"),
        ("questions:\n  per_push: 99\n", 2, "<= 10"),
        ("branches:\n  - main\n  - 7\n", 3, "expected str"),
        ("report:\n  schedule: 0 0 31 2 *\n", 2, "cron"),
        ("hints: true\n\thints: false\n", 2, "character"),
        ("hints: true\nhints: false\n", 2, "twice"),
        ("a: &a [1]\nb: *a\n", 2, "aliases"),
        ("ignore:\n  paths:\n    - '*a*a*a*a*a*b'\n", 3, "wildcards"),
        ("[" * 5000, 1, "nested"),
        ("#" * 70_000, 1, "larger"),
        ("hints: !!python/name:os.system ''", 1, "tags"),
    ],
    ids=range(12),
)
def test_a_mistake_names_its_line(text, line, problem):
    with pytest.raises(ConfigError) as caught:
        parse_config(text.encode())
    assert caught.value.line == line
    assert problem in caught.value.problem


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(encoding):
    text = "# Ours\r\nreport:\r\n  # length: 5\r\nignore:\r\n  authors: [Zoë]\r\n"
    assert parse_config(text.encode(encoding)).ignore.has_author("zoë")


def test_any_text_gives_settings_or_a_mistake():
    pieces = [
        "report",
        "ignore",
        "types",
        "paths",
        "schedule",
        ": ",
        "\n",
        "\n  ",
        "- ",
        "[",
        "]",
        "{",
        "}",
        "1",
    ]
    pieces += [
        "? ",
        "null",
        "2020-13-45",
        "<<",
        "!!int ",
        "!!bool ",
        "!!timestamp ",
        "---",
        "\0",
        "'",
        "!",
        "\\",
        "=",
    ]
    rng = random.Random(1)
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 9)))
        try:
            assert isinstance(parse_config(text.encode()), RepoConfig)
        except ConfigError as mistake:
            assert 1 <= mistake.line <= text.count("\n") + 1


def test_a_mistake_shows_once_and_the_last_good_settings_stay(installed, work):
    configure(work, installed, "questions:\n  per_push: 1\n")
    configure(work, installed, "questions:\n  per_push: 2\n  aks: never\n")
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
    assert len(re.findall(r"^\| \**(?:low|medium|high)", hosted.report["body"], re.M)) == 2
