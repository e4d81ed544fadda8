import json

import pytest

from tests.repos import DAY, code


@pytest.fixture
def report(emblem):
    def run(repo, *options, output_format="json"):
        result = emblem("report", "--repo", repo.path, "--format", output_format, *options)
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout) if output_format == "json" else result.stdout

    return run


def shas(report):
    return {row["sha"] for row in report["commits"]}


def test_a_tag_gives_exactly_the_commits_since_even_from_a_release_branch(grown, report):
    grown.git("checkout", "-q", "-b", "release", "HEAD~40")
    grown.commit("Release 1.0", {"VERSION": "1.0\n"})
    grown.git("tag", "-a", "-m", "1.0", "v1.0")
    grown.git("checkout", "-q", "-b", "old-topic", "main~90")
    grown.commit("Add an early idea", {"src/idea.py": "x = 1\n"})
    grown.git("checkout", "-q", "main")
    grown.merge("old-topic", "Merge pull request #7 from acme/idea")

    expected = set(grown.git("rev-list", "--no-merges", "v1.0..HEAD").split())
    found = report(grown, "--since", "v1.0")

    assert shas(found) == shas(report(grown, "--since", "v1.0..HEAD")) == expected
    assert len(expected) == found["commits_in_window"] == 41
    (idea,) = (row for row in found["commits"] if row["subject"] == "Add an early idea")
    assert idea["pull_request"] == 7
    assert idea["landed"] == grown.git("log", "-1", "--format=%cI").replace("Z", "+00:00")
    assert len(report(grown, "--since", "v1.0", "--limit", 3)["commits"]) == 3
    assert report(grown, "--since", "HEAD")["commits"] == []


def test_a_date_counts_from_its_first_second(grown, report):
    date = grown.git("log", "-1", "--format=%cs", "HEAD~4")

    for spelling in (date, date.replace("-", "/"), f"{date}T00:00:00Z"):
        assert shas(report(grown, "--since", spelling)) == set(grown.git("rev-list", "-5", "HEAD").split())


def test_paths_are_files_folders_or_patterns(grown, report):
    def listed(*paths):
        return shas(report(grown, "--since", "HEAD~100", *(f"--path={path}" for path in paths)))

    def touching(*paths):
        return set(grown.git("rev-list", "HEAD~100..HEAD", "--", *paths).split())

    assert (
        listed("src/cache")
        == listed("./src/cache/")
        == listed(grown.path / "src/cache")
        == touching("src/cache")
    )
    assert listed("docs", "src/login/part3.py") == touching("docs", "src/login/part3.py")
    assert listed("*.md") == touching("*.md") != listed(".")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--since", "v9.9"], "v9.9"),
        (["--since", "2021-02-30"], "2021-02-30"),
        (["--since", "01/02/2021"], "2026-03-31"),
        (["--since=--all"], "--all"),
        (["--path", "src/cach"], "src/cach"),
        (["--repo", "another"], "--repo"),
    ],
)
def test_what_cannot_be_meant_is_refused(grown, emblem, options, cause):
    result = emblem("report", *options, "--repo", grown.path)

    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_checked_and_reverted_commits_leave_the_list_and_a_suspected_one_says_so(grown, report, emblem):
    grown.git("tag", "v1.0")
    checked, reverted, restored, buggy = (
        grown.commit(f"Add {name}", {f"src/{name}.py": code(name)}) for name in "abcd"
    )
    grown.git("revert", "--no-edit", reverted)
    revert = grown.head
    grown.git("revert", "--no-edit", restored)
    grown.git("revert", "--no-edit", "HEAD")
    fix = grown.commit(
        f"Fix a crash\n\nFixes: {buggy[:12]}", {"src/d.py": code("d").replace("compute(7)", "safe(7)")}
    )
    emblem("labels", "set", checked, "checked", "--repo", grown.path)

    rows = {row["sha"]: row for row in report(grown, "--since", "v1.0")["commits"]}
    assert [rows[sha]["checked"] for sha in (checked, buggy)] == [True, False]
    assert [rows[sha]["reverted_by"] for sha in (reverted, restored)] == [revert, None]
    assert rows[buggy]["fixed_by"] == [fix]
    for output_format in ("text", "markdown", "html"):
        shown = report(grown, "--since", "v1.0", output_format=output_format)
        assert [sha[:7] in shown for sha in (checked, reverted, buggy)] == [False, False, True]
        assert "A later fix suspects it" in shown

    emblem("labels", "set", checked, "unchecked", "--repo", grown.path)
    assert checked[:7] in report(grown, "--since", "v1.0", output_format="text")


def test_low_risk_commits_are_not_padding(grown, report):
    grown.time += 100 * DAY
    quiet = [grown.commit(f"Explain part {n}", {f"docs/part{n}.md": "Words.\n" * 500}) for n in range(3)]

    text = " ".join(report(grown, output_format="text").split())

    assert "0 fixes, 0 features and 3 for upkeep. Nothing deserves a closer look." in text
    assert not any(sha[:7] in text for sha in quiet)
    assert shas(report(grown)) == set(quiet)


def test_a_fix_that_a_release_branch_lacks_is_named_until_it_is_picked(grown, report):
    cause = grown.commit("Add fees", {"src/fees.py": code("fee", 9)})
    grown.git("branch", "release-1.0")
    fix = grown.commit(
        f"Fix the fee\n\nFixes: {cause[:12]}", {"src/fees.py": code("fee", 9).replace("(3)", "(-3)")}
    )
    assert report(grown)["backports"] == [
        {"sha": fix, "subject": "Fix the fee", "backport_to": ["release-1.0"]}
    ]

    grown.git("checkout", "-q", "release-1.0")
    grown.git("cherry-pick", "-x", fix)
    grown.git("checkout", "-q", "main")
    assert report(grown)["backports"] == []


def test_hot_spots_are_this_years_product_files(grown, report):
    for number in range(30):
        grown.commit("Fix crash in the old reader", {"src/old.py": f"x = {number}\n"})
    grown.time += 400 * DAY
    for number in range(20):
        files = dict.fromkeys(("src/new.py", "tests/test_new.py", "CHANGES.md"), f"x = {number}\n")
        grown.commit("Fix crash in the new reader", files)

    assert [spot["path"] for spot in report(grown)["hot_spots"]] == ["src/new.py"]
