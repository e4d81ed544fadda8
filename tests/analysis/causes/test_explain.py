import json
import random

import pytest

from bot.analysis.causes.explain import missing_backports
from bot.analysis.causes.releases import RELEASE_BRANCH, read_releases
from bot.analysis.pipeline import retrain
from bot.project.config import RepoConfig
from tests.analysis.causes.stories import code, mend
from tests.history.random_histories import tangled


def test_a_declared_fix_shows_its_cause_release_and_branches(repo, story, explain, emblem):
    fix = mend(repo)
    explained = explain(fix)
    (cause,) = explained["causes"]
    assert (explained["is_fix"], explained["basis"]) == (True, "declared")
    assert (cause["sha"], cause["pull_request"], cause["confirmed"]) == (story.cause, 12, False)
    assert (explained["first_release"], explained["was_released"]) == ("v1.1.0", True)
    assert explained["backport_to"] == ["1.2.x", "release/1.1"]
    assert (explain(story.cause)["fixed_by"], explain(story.cause)["causes"]) == ([fix], [])
    for form in ("text", "markdown", "json"):
        shown = emblem("explain", "--format", form, "--repo", repo.path).stdout
        assert "v1.1.0" in shown and "release/1.1" in shown and "culprit" not in shown.lower()


@pytest.mark.parametrize("how", ["cherry-pick", "conflict", "named", "retitled", "typed again", "merged"])
def test_a_branch_that_has_the_fix_in_any_form_needs_no_backport(repo, story, explain, how):
    fix = mend(repo)
    repo.git("checkout", "-q", "release/1.1")
    bob, different = {"author": "Bob <bob@example.org>"}, {"src/reader.py": code(*"abcd", "adapted", *"efgh")}
    if how in ("cherry-pick", "conflict"):
        repo.git("cherry-pick", fix)
        repo.write(different if how == "conflict" else {})
        repo.git("commit", "-q", "--amend", "--no-edit")
    elif how == "named":
        repo.commit(f"Adapt to 1.1\n\n(cherry picked from commit {fix})", different, **bob)
    elif how == "retitled":
        repo.commit("[1.1] fix: read the last record (#40)", different, **bob)
    elif how == "typed again":
        mend(repo, "Take over what main does", **bob)
    else:
        repo.merge("main")
    repo.git("checkout", "-q", "1.2.x")
    repo.commit("Something else in the same file", {"src/reader.py": code(*"abcd", "wrong", *"efghi")}, **bob)
    repo.git("checkout", "-q", "main")
    assert explain(fix)["backport_to"] == ["1.2.x"]


def test_a_backported_cause_brings_the_bug_to_an_older_branch(repo, story, explain):
    repo.git("checkout", "-q", "release/1.0")
    repo.git("cherry-pick", story.cause)
    repo.git("checkout", "-q", "main")
    assert explain(mend(repo))["backport_to"] == ["1.2.x", "release/1.1", "release/1.0"]


def test_a_bug_that_no_release_had(repo, story, explain, emblem):
    repo.commit("Extend the writer once more", {"src/writer.py": code("w", "x", "y", "slip")})
    fix = repo.commit("fix: write the right thing", {"src/writer.py": code("w", "x", "y", "z")})
    assert (explain(fix)["first_release"], explain(fix)["backport_to"]) == (None, [])
    repo.git("tag", "v1.3.0")
    assert (explain(fix)["first_release"], explain(fix)["was_released"]) == ("v1.3.0", False)
    assert "no release has had the bug" in emblem("explain", "--repo", repo.path).stdout


def test_a_fix_on_another_branch_and_then_its_merge(repo, story, explain):
    repo.git("checkout", "-qb", "topic")
    fix = mend(repo)
    repo.git("checkout", "-q", "main")
    before = explain(fix)
    merge = repo.merge("topic", "Merge pull request #30 from ada/topic")
    for explained in (before, explain(merge)):
        assert [cause["sha"] for cause in explained["causes"]] == [story.cause]
        assert explained["backport_to"] == ["1.2.x", "release/1.1"]


def test_a_clone_s_remote_branches_count_and_a_rewound_main_is_noticed(repo, story, open_project, tmp_path):
    mend(repo)
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    project = open_project(tmp_path / "clone")
    snapshot = retrain(project)
    releases = read_releases(project, snapshot.config)
    lacking = missing_backports(project.clone, snapshot, releases, range(5))
    assert [branch.name for branch in lacking[4]] == ["1.2.x", "release/1.1"]
    assert releases.newest.name == "v1.2.0"

    repo.git("-C", str(tmp_path / "clone"), "reset", "-q", "--hard", story.cause)
    project.fetch_and_scan()
    releases = read_releases(project, snapshot.config)
    assert releases.tags[releases.first_tag[story.cause]].name == "v1.1.0"


def test_release_branches_are_known_by_their_usual_names():
    usual = "stable 3.0.x 1.2 v2 v1.x release/2024-05 release-1.30 branch-2.17 7-1-stable REL_15_STABLE maint"
    others = "main 123 123-fix-crash release-notes release-please--branches--main backport/1.2 renovate/x-1.2"
    assert all(map(RELEASE_BRANCH.fullmatch, [*usual.split(), "linux-6.1.y", "stable/zed", "stable-v48"]))
    assert not any(map(RELEASE_BRANCH.fullmatch, others.split()))


def test_setting_a_fix_pays_back_at_once(repo, story, labels):
    said = labels("set", mend(repo, "Tune the reader"), "fix").stderr
    assert all(part in said for part in (story.cause[:7], "#12", "v1.1.0", "release/1.1", "undoes this fix"))


def test_the_promised_warning_comes(repo, story, labels, emblem):
    fix = mend(repo, "Tune the reader")
    labels("set", fix, "fix")
    repo.write({"src/reader.py": code(*"abcd", "wrong", *"efgh")})
    findings = json.loads(emblem("risk", "--staged", "--format=json", "--repo", repo.path).stdout)["findings"]
    assert ("undoes-fix", fix) in [(finding["kind"], finding["sha"]) for finding in findings]


def test_a_key_press_pays_back_too(repo, story, emblem):
    fix = mend(repo, "Correct rounding")
    shown = emblem("label", "--keep-going", "--repo", repo.path, input="ffff").stdout
    after = shown.partition(fix[:7])[2].partition("Saved: a fix.")[2].partition("──")[0]
    assert story.cause[:7] in after and "v1.1.0" in after


@pytest.mark.parametrize("seed", range(3))
def test_releases_have_the_commits_that_git_says_they_have(repo, open_project, seed):
    tangled(repo, seed, steps=25)
    rng, shas = random.Random(seed), repo.git("rev-list", "--all").split()
    for number in range(4):
        repo.git("branch", f"release/{number}", rng.choice(shas))
        repo.git("tag", f"v1.{number}", rng.choice(shas))
    repo.git("checkout", "-q", "--detach", "HEAD~2")
    project = open_project(repo.path)
    releases = read_releases(project, RepoConfig())
    for sha in project.history.position:
        refs = repo.git("for-each-ref", "--contains", sha, "--format=%(refname:short)").split()
        branches = {branch.name for branch in releases.named(releases.on_branches[sha])}
        assert branches == {name for name in refs if name.startswith("release/")}
        having = [rank for rank, tag in enumerate(releases.tags) if tag.name in refs]
        assert releases.first_tag[sha] == min(having, default=4)
