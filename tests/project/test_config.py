import json
import random
import re
from pathlib import Path

import msgspec
import pytest

from bot.git.clone import Clone
from bot.project.config import RepoConfig, read_config
from bot.project.config_file import parse_config

DOCS = Path(__file__).parents[2] / "docs"


def valid(text):
    config, errors = parse_config(text.encode())
    assert errors == []
    return config


def test_the_published_schema_and_the_documented_defaults_are_the_real_ones():
    assert json.loads((DOCS / "emblem.schema.json").read_text()) == msgspec.json.schema(RepoConfig)
    assert valid(re.search("```yaml\n(.*?)```", (DOCS / "settings.md").read_text(), re.S)[1]) == RepoConfig()


@pytest.mark.parametrize(
    "text",
    [
        "ignore:\n  paths: client/",
        "ignore:\n  paths: docs/, client/",
        "ignore:\n  paths: |\n    docs/\n    client/",
        "ignore:\n  - client/",
        "ignore: client",
        "ignore:\n  paths:\n    - **/client/** # Generated.\n    -\n  authors:\n    # - someone",
        "ignore:\n  paths: [*.md, **/client/**, '*.txt']",
        "ignore:\n  paths:\n    - *.py\n    - !src/*.py",
        "ignore:\n  paths: [./client/**]",
        "---\nIgnore:\n  Paths: [client//]\ntypes:\n",
    ],
)
def test_what_people_plainly_mean_by_a_path(text):
    ignore = valid(text).ignore
    assert ignore.has_path("client/api.py") and not ignore.has_path("src/api.py")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("risk: off\nquestions: no", "risk: {enabled: false}\nquestions: {ask: never}"),
        ("questions: {Per-Push: '2', ask: no}", "questions: {per_push: 2, ask: never}"),
        ("report:\n  schedule: */5 * * * *", "report: {schedule: '*/5 * * * *'}"),
        ("report: {schedule: Weekly, notify: 'yes'}", "report: {schedule: weekly, notify: true}"),
        ("branches: [refs/heads/main, 1.10, release/]", "branches: [main, '1.10', 'release/*']"),
        ("types: {security: cve}", "types: {security: [cve]}"),
    ],
)
def test_what_people_plainly_mean_by_a_value(written, meant):
    assert valid(written) == valid(meant) != RepoConfig()


@pytest.mark.parametrize("written", ["ann", "@ann", "Ann B <ann@example.org>", "@example.org", "*nn*"])
def test_authors_as_people_write_them(written):
    ignore = valid(f"ignore:\n  authors:\n    - {written}").ignore
    assert ignore.has_author("ann[bot]", "ann@example.org") and not ignore.has_author("bo", "bo@example.com")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(encoding):
    text = "# Ours\r\nreport:\r\n  # length: 5\r\nignore:\r\n  authors: [Zoë]\r\n"
    assert parse_config(text.encode(encoding)) == (valid(text), [])


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        ("enabled: true\nreport:\n  lenght: 3\n", 3, "did you mean length"),
        ("ignore:\npaths: [a]\n", 2, "indent it under ignore"),
        ("questions:\n\n  ask: sometimes\n", 3, "checks, comments, never"),
        ("questions:\n  per_push: 99\n", 2, "<= 10"),
        ("branches:\n  - main\n  - a: b\n", 3, "one value"),
        ("branches:\n  - ^release/.*$\n", 2, "matches no branch"),
        ("report:\n  schedule: 0 0 31 2 *\n", 2, "cron"),
        ("hints: true\n\thints: false\n", 2, "tabs"),
        ("hints: true\nhints: false\n", 2, "twice"),
        ("ignore:\n  paths: [a, b\n\n\nhints: true\n", 2, "]"),
        ("ignore:\n  paths:\n    -a/\n", 3, "space after"),
        ("ignore:\n  - renovate[bot]\n", 1, "authors"),
        ("hints: &a true\ncommands: *a\n", 2, "aliases"),
        ("[" * 5000, 1, "nested"),
        ("#" * 70_000, 1, "larger"),
        ("hints: !!python/name:os.system ''", 1, "tags"),
    ],
    ids=range(16),
)
def test_a_mistake_names_its_line(text, line, problem):
    (error,) = parse_config(text.encode())[1]
    assert error.line == line
    assert problem in error.problem


@pytest.mark.parametrize(
    "pattern",
    [
        r"src\gen",
        r"gen\*.py",
        "*.{js,ts}",
        "^gen/.*",
        r".*\.js",
        "../gen",
        "gen/ out/",
        "#gen",
        "*a*a*a*a*b",
        "./",
    ],
)
def test_a_pattern_that_cannot_match_is_named_and_the_others_apply(pattern):
    config, errors = parse_config(f"risk:\n  sensitive_paths:\n    - auth/\n    - '{pattern}'".encode())
    assert ([error.line for error in errors], config.risk.sensitive_paths) == ([4], ["auth/"])


def test_any_text_gives_settings_and_its_mistakes():
    words = "report ignore types paths schedule risk 1 null 2020-13-45 << --- ' ! * @ \\ = [ ] { } , \0"
    pieces = [*words.split(), ": ", ": ", "\n", "\n  ", "- ", "? ", "!!int "]
    rng = random.Random(1)
    for _ in range(3000):
        start = rng.choice(["", "ignore:\n  paths: ", "types: ", "report: "])
        text = start + "".join(rng.choices(pieces, k=rng.randint(1, 9)))
        config, errors = parse_config(text.encode())
        assert msgspec.convert(msgspec.to_builtins(config), RepoConfig) == config
        assert all(1 <= error.line <= text.count("\n") + 1 for error in errors)


@pytest.mark.parametrize(
    "flawed", ["report: {enabeld: no}", "report: {enabled: nope}", "reprot: no", "report:\n\tenabled: no"]
)
def test_a_mistake_keeps_its_last_valid_value_and_the_rest_applies(repo, flawed):
    repo.commit("Configure", {".github/emblem.yaml": "report: {enabled: false}"})
    repo.commit("Ignore", {".github/emblem.yaml": f"{flawed}\nignore: {{paths: [client/]}}"})
    config, error = read_config(Clone.at(repo.path), repo.head)
    assert (config.report.enabled, config.ignore.paths) == (False, ["client/"])
    assert (error.path, error.others) == (".github/emblem.yaml", ())


def test_every_command_names_every_mistake(repo, emblem):
    repo.commit("Start", {".github/emblem.yml": "hint: no\nreport: {lenght: 1}", "emblem.yaml": ""})
    repo.commit("Add a", {"a.py": "a = 1\n"})
    for command in ("risk", "report", "scan", "commits"):
        said = emblem(command, "--repo", repo.path).stderr
        assert all(part in said for part in ("emblem.yml, line 1", "emblem.yml, line 2", "emblem.yaml"))
    for form in ("markdown", "json"):
        assert "did you mean hints" in emblem("risk", "--repo", repo.path, "--format", form).stdout
