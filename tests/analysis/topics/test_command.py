import json

import pytest

from bot.analysis.pipeline import retrain
from bot.analysis.topics.types import main_types, work_mix
from tests.histories import grow


@pytest.fixture
def topics(emblem):
    def run(repo, *options):
        result = emblem("topics", "--repo", repo.path, "--format", "json", *options)
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run


def names(found):
    return {cluster["name"] for cluster in found["clusters"]}


def test_themes_account_for_every_commit_and_fix(grown, topics):
    found = topics(grown)
    clusters = found["clusters"]
    assert found["k"] == len(clusters) > 2
    assert 0 < found["vocabulary_reduction"] < 1
    assert sum(cluster["size"] for cluster in clusters) == found["statistics"]["commits"] == 400
    fixes = sum(cluster["size"] * cluster["fix_share"] for cluster in clusters)
    assert round(fixes) == found["main_types"]["corrective"] == found["change_types"]["corrective"] > 0
    assert sum(sum(period["counts"].values()) for period in found["over_time"]) == 400


def test_a_theme_shows_where_its_commits_work_and_how_many_are_fixes(grown, topics):
    for number in range(60):
        subject = "Fix a crash in zorblat" if number % 4 == 0 else "Add support for zorblat"
        grown.commit(subject, {f"lib/zorblat/{number % 5}.py": f"x = {number}\n"})
    (theme,) = (cluster for cluster in topics(grown)["clusters"] if cluster["name"].startswith("zorblat"))
    assert (theme["size"], theme["directory"], theme["fix_share"]) == (60, "lib/zorblat/", 0.25)
    assert set(theme["types"]) == {"feature addition", "new functionality", "corrective"}
    assert theme["examples"][0]["sha"] == grown.head


def test_themes_stay_until_refitted(grown, topics):
    before = topics(grown)
    for number in range(60):
        grown.commit(f"Tune the zorblat {number}")
    after = topics(grown)
    assert names(after) == names(before)
    assert sum(cluster["size"] for cluster in after["clusters"]) == 460
    refitted = names(topics(grown, "--refit"))
    assert any("zorblat" in name for name in refitted)
    assert names(topics(grown)) == refitted


def test_themes_are_found_afresh_once_the_history_doubles(grown, topics):
    tip = grown.head
    grown.git("reset", "--hard", "HEAD~290")
    early = topics(grown)
    grown.git("reset", "--hard", tip)
    later = topics(grown)
    assert later["silhouette"] != early["silhouette"]
    assert later == topics(grown, "--refit")


def test_a_short_history_gets_types_only_and_the_reason(repo, emblem, topics):
    found = topics(grow(repo, commits=99, seed=2))
    assert (found["k"], found["clusters"], sum(found["main_types"].values())) == (0, [], 99)
    assert "at least 100 commits, and this history has 99" in emblem("topics", "--repo", repo.path).stdout


def test_statistics_and_files_follow_renames_and_survive_a_wrong_date(repo, topics):
    repo.commit("Add a lexer", {"a.py": "x = 1\ny = 2\nz = 3\n", "gone.py": "1\n"})
    repo.commit(
        "Fix a crash", {"a.py": "x = 1\ny = 2\nz = 4\n", "README.md": "Hi\n"}, author="Bo <bo@example.org>"
    )
    repo.commit("Rename it", {"a.py": None, "b.py": "x = 1\ny = 2\nz = 4\n"}, date="@4000000000 +0000")
    repo.commit("Drop a file", {"gone.py": None})
    found = topics(repo)
    stats = found["statistics"]
    assert (stats["authors"], stats["files"], stats["lines_added"], stats["lines_deleted"]) == (2, 3, 6, 2)
    assert (stats["first_day"], stats["last_day"], stats["days_spanned"]) == ("2020-09-14", "2020-09-17", 4)
    assert found["most_fixed"] == [{"path": "b.py", "changes": 3, "fixes": 1}]
    assert [file["path"] for file in found["most_changed"]] == ["b.py", "README.md"]


def test_an_answer_decides_whether_a_commit_is_corrective(repo, emblem, topics, open_project):
    feature = repo.commit("Add support for ranges", {"a.py": "x = 1\n"})
    fix = repo.commit("Fix a crash in the lexer", {"a.py": "x = 2\n"})
    repo.commit("Add support for ranges to the suite", {"tests/test_a.py": "assert x\n"})
    project = open_project(repo.path)
    assert main_types(retrain(project), project.history.commits) == ["adaptive", "corrective", "perfective"]
    assert "crash" in topics(repo)["correction_types"]

    emblem("labels", "set", feature, "fix", "--repo", repo.path)
    emblem("labels", "set", fix, "not-fix", "--repo", repo.path)
    project = open_project(repo.path)
    assert [name == "corrective" for name in main_types(retrain(project), project.history.commits)[:2]] == [
        True,
        False,
    ]
    found = topics(repo)
    assert found["main_types"] == work_mix(retrain(project), range(3))
    assert "crash" not in found["correction_types"]


def test_settings_extend_the_vocabulary_for_earlier_commits_too(repo, topics):
    repo.commit("Norwegian menu", {"a.py": "x = 1\n"})
    assert "translation" not in topics(repo)["change_types"]
    repo.commit("Settings", {".github/emblem.yml": "types:\n  translation: [norwegian]\n"})
    assert topics(repo)["change_types"]["translation"] == 1


def test_text_fits_a_terminal_and_holds_no_control_characters(grown, emblem):
    for number in range(60):
        grown.commit(
            f"zorblat \x1b]0;owned\x07 \u202e{'x' * 200}", {f"{'deep/' * 30}\x1b[2J.py": f"x = {number}\n"}
        )
    text = emblem("topics", "--repo", grown.path, color=False).stdout
    assert "zorblat" in text
    assert "[2J.py" in text
    assert all(line.isprintable() and len(line) <= 80 for line in text.split("\n"))


def test_scanning_fits_no_themes(grown, emblem, settings, topics):
    assert emblem("scan", "--repo", grown.path).exit_code == 0
    assert not list(settings.home.rglob("themes*"))
    topics(grown)
    assert list(settings.home.rglob("themes*"))
