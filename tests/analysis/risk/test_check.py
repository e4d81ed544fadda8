import json

import pytest

from bot.analysis.pipeline import retrain
from bot.analysis.risk.check import assess
from bot.analysis.risk.ranking import rank


def code(name, lines):
    return "".join(f"{name}_{number} = compute({number})\n" for number in range(lines))


@pytest.fixture
def check(emblem):
    def run(repo, *args):
        result = emblem("risk", *args, "--repo", repo.path, "--format", "json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run


def test_a_large_change_is_high_and_a_note_is_low(grown, check, emblem):
    grown.commit("Add billing", {"src/billing/part5.py": code("bill", 300), "docs/billing.md": "Bills\n"})
    large = check(grown)
    assert (large["level"], large["risk"]) == (large["commits"][0]["level"], large["commits"][0]["risk"])
    assert large["headline"].startswith("High risk")
    assert "a later fix was traced to" in large["reasons"][-1]
    assert [file["path"] for file in large["files"]] == ["src/billing/part5.py"]
    assert large["files"][0]["latest_fixes"]
    assert "in `src/billing/part5.py`" in large["reasons"][0]
    assert large["reviewers"] and "Ada" not in json.dumps(large)
    assert emblem("risk", "--repo", grown.path, "--fail-on", "high").exit_code == 1

    grown.commit("Explain bills", {"docs/billing.md": "Bills\nare due.\n"})
    assert check(grown)["level"] == "low"
    assert emblem("risk", "--repo", grown.path, "--fail-on", "medium").exit_code == 0


def test_a_landed_commit_has_the_risk_that_the_ranked_list_gives_it(grown, check, open_project):
    project = open_project(grown.path)
    ranked = rank(retrain(project), range(400))
    assert [commit.risk for commit in ranked] == sorted(retrain(project).risk.scores, reverse=True)
    assert 30 <= sum(commit.level == "high" for commit in ranked) <= 44
    for commit in ranked[::133]:
        result = check(grown, commit.sha)
        assert (result["risk"], result["reasons"]) == (round(commit.risk, 6), commit.reasons)


def test_long_ranges_are_not_high_merely_for_their_length(grown, open_project):
    project = open_project(grown.path)
    results = [
        assess(retrain(project), project.change(f"HEAD~{end + 12}", f"HEAD~{end}"))
        for end in range(0, 300, 20)
    ]
    assert sum(result.level == "high" for result in results) <= 4
    assert all(retrain(project).risk.scale.level(result.risk) == result.level for result in results)


def test_a_branch_is_scored_from_its_merge_base(grown, check):
    grown.git("switch", "-qc", "topic")
    grown.commit("Try a parser", {"src/trial.py": code("trial", 500)})
    grown.commit("Drop it again", {"src/trial.py": None, "docs/trial.md": "No use.\n"})
    grown.git("switch", "-q", "main")
    grown.commit("Add a large export", {"src/export/all.py": code("export", 500)})
    result = check(grown, "main..topic")
    assert result == check(grown, "main...topic")
    assert result["level"] == "low"
    assert [commit["subject"] for commit in result["commits"]] == ["Try a parser", "Drop it again"]


def test_where_pull_requests_land_squashed_one_is_compared_with_single_commits(repo, check):
    for number in range(55):
        repo.commit(f"Add part {number} (#{number + 1})", {f"part{number}.py": code("part", number + 1)})
    repo.git("switch", "-qc", "topic")
    for number in range(3):
        repo.commit("More", {f"new{number}.py": code("new", 40)})
    repo.git("switch", "-q", "main")
    assert check(repo, "main..topic")["level"] == "high"


def test_at_most_five_rewritten_fixes_are_annotated_at_their_new_lines(repo, check):
    lines = code("value", 80).splitlines(keepends=True)
    repo.commit("Add values", {"a.py": "".join(lines)})
    fixes = {}
    for line in range(10, 80, 10):
        lines[line] = f"value_{line} = checked({line})\n"
        fixes[line + 3] = repo.commit("Fix crash on an empty value", {"a.py": "".join(lines)})
    for line in range(5, 80, 5):
        lines[line] = f"value_{line} = faster({line})\n"
    repo.commit("Speed up values", {"a.py": "import fast\nimport faster\n" + "".join(lines)})
    annotations = check(repo)["annotations"]
    assert len(annotations) == 5
    assert all(fixes[a["start_line"]] == a["fix"]["sha"] for a in annotations)


def test_staged_empty_and_ignored_changes(grown, check, open_project):
    assert (
        check(grown, "--staged")["headline"]
        == check(grown, "HEAD..HEAD")["headline"]
        == "Low risk: nothing to review"
    )
    grown.write({"src/new.py": code("new", 400)})
    assert check(grown, "--staged")["level"] == "high"
    grown.commit("Configure", {".github/emblem.yml": "ignore: {paths: [src/]}"})
    grown.write({"src/newer.py": code("newer", 400)})
    project = open_project(grown.path)
    assert assess(retrain(project), project.staged()).reasons == ["Changes only ignored files."]


def test_a_young_repository_borrows_its_levels(repo, check):
    repo.commit("Start", {"README.md": "Hello\n"})
    first = check(repo)
    assert first["level"] == "low"
    for number in range(6):
        repo.commit("Add a part", {f"part{number}.py": code("part", 12)})
    several = check(repo, "HEAD~6..HEAD")
    assert "little to go on" in several["notes"][0]
    assert several["risk"] == several["commits"][0]["risk"]


def test_subjects_and_paths_stay_text(repo, emblem):
    repo.commit("Start", {"@all`<b>.py": "a = 1\n"})
    repo.commit("Fix crash \x1b[2J @all | <img src=x>", {"@all`<b>.py": "a = 2\n"})
    repo.commit("Use \x1b[2J @all | [x](y)", {"@all`<b>.py": "a = 3\n"})
    repo.commit("Go on \x1b[2J @all | [x](y)", {"@all`<b>.py": "a = 3\nb = 1\n"})
    text, markdown = (
        emblem("risk", "HEAD~2..HEAD", "--repo", repo.path, "--format", form, color=True).stdout
        for form in ("text", "markdown")
    )
    assert "\x1b[2J" not in text + markdown
    assert "`Fix crash  [2J @all | <img src=x>`" in markdown
    assert "`Use  [2J @all \\| [x](y)`" in markdown
    assert "`` @all`<b>.py ``" in markdown


@pytest.mark.parametrize("args", [["nowhere"], ["HEAD..nowhere"], ["HEAD", "--staged"], ["--", "--all"]])
def test_bad_revisions_get_one_line(repo, emblem, args):
    repo.commit("Start", {"a.py": "a = 1\n"})
    result = emblem("risk", "--repo", repo.path, *args)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
