"""A local clone's answers follow its history, and no other clone can take or delete them."""

import shutil

import pytest

from tests.analysis.labels.corpus import commit_all, parse_csv
from tests.repos import Repo


@pytest.fixture
def logged(emblem):
    def read(path):
        result = emblem("labels", "export", "--log", "--repo", path)
        assert result.exit_code == 0, result.stderr
        return [row["sha"] for row in parse_csv(result.stdout)]

    return read


@pytest.fixture
def answered(repo, emblem):
    commit_all(repo, ["Add a parser", "Add a writer", "Tune the parser"])
    emblem("labels", "set", "HEAD", "not-fix", "--repo", repo.path)
    return repo.head


def clone_of(repo, path, *options):
    repo.git("clone", "-q", *options, repo.path.as_uri(), str(path))
    return path


def unrelated_at(path):
    other = Repo(path)
    other.time += 999
    other.commit("Something else", {"other.py": "y = 1\n"})
    return other


def test_answers_apply_in_every_clone_of_the_history(repo, answered, emblem, logged, tmp_path):
    copy = clone_of(repo, tmp_path / "copy")
    emblem("labels", "set", "HEAD~1", "not-fix", "--repo", copy)
    both = [answered, repo.git("rev-parse", "HEAD~1")]
    assert logged(copy) == logged(repo.path) == both
    shutil.rmtree(copy)
    assert logged(repo.path.rename(tmp_path / "moved")) == both


def test_a_moved_clone_keeps_its_scan(repo, answered, open_project, tmp_path):
    directory = open_project(repo.path).directory
    assert open_project(repo.path.rename(tmp_path / "moved")).directory == directory


def test_answers_given_in_a_shallow_clone_reach_a_whole_one(repo, emblem, logged, tmp_path):
    commit_all(repo, ["Add a parser", "Add a writer", "Tune the parser"])
    assert logged(repo.path) == []
    shallow = clone_of(repo, tmp_path / "shallow", "--depth=2")
    emblem("labels", "set", "HEAD", "not-fix", "--repo", shallow)
    shutil.rmtree(shallow)
    assert logged(repo.path) == [repo.head]


def test_a_clone_first_seen_empty_keeps_its_answers_when_copied_away(repo, emblem, logged, tmp_path):
    assert emblem("scan", "--repo", repo.path).exit_code == 2
    (head,) = commit_all(repo, ["Add a parser"])
    emblem("labels", "set", head, "not-fix", "--repo", repo.path)
    shutil.copytree(repo.path, tmp_path / "other disk")
    shutil.rmtree(repo.path)
    assert logged(tmp_path / "other disk") == [head]


def test_an_unrelated_repository_at_the_same_path_neither_gets_nor_forgets_them(
    repo, answered, emblem, logged, tmp_path
):
    away = repo.path.rename(tmp_path / "away")
    other = unrelated_at(repo.path)
    assert logged(other.path) == []
    emblem("labels", "set", "HEAD", "not-fix", "--repo", other.path)
    assert "deleted: 1." in emblem("forget", "--yes", other.path).stderr
    shutil.rmtree(other.path)
    assert logged(away.rename(repo.path)) == [answered]


def test_answers_survive_a_rewrite_of_the_whole_history(repo, answered, emblem, tmp_path):
    repo.git("rebase", "-q", "--root", "--force-rebase", date="@1700000000 +0000")
    for place in (clone_of(repo, tmp_path / "fresh"), tmp_path / "fresh"):
        rows = parse_csv(emblem("labels", "export", "--repo", place).stdout)
        assert [row["sha"] for row in rows] == [repo.head] != [answered]


@pytest.mark.parametrize("is_away", [False, True])
def test_forgetting_a_scratch_clone_leaves_the_original_s_answers(
    repo, answered, emblem, logged, tmp_path, is_away
):
    scratch = clone_of(repo, tmp_path / "scratch")
    place = repo.path.rename(tmp_path / "unmounted") if is_away else repo.path
    said = emblem("forget", "--yes", scratch).stderr
    assert "deleted: 0." in said and str(repo.path) in said
    assert logged(scratch) == []
    assert logged(place.rename(repo.path)) == [answered]


@pytest.mark.parametrize("typed", ["", "n\n", "\n"])
def test_forget_deletes_nothing_without_a_yes(repo, answered, emblem, logged, typed):
    result = emblem("forget", repo.path, input=typed)
    assert result.exit_code == 1 and "Nothing was deleted" in result.stderr
    assert logged(repo.path) == [answered]
    assert "deleted: 1." in emblem("forget", repo.path, input="y\n").stderr
    assert logged(repo.path) == []


def test_a_deleted_clone_can_be_exported_and_forgotten(repo, answered, emblem, logged, tmp_path):
    kept = shutil.copytree(repo.path, tmp_path / "kept")
    shutil.rmtree(repo.path)
    assert answered in emblem("labels", "export", "--repo", repo.path).stdout
    assert "deleted: 1." in emblem("forget", "--yes", repo.path).stderr
    assert logged(kept) == []


def test_forget_never_takes_the_repository_around_a_deleted_one(repo, answered, emblem, logged):
    inner = unrelated_at(repo.path / "inner")
    emblem("labels", "set", "HEAD", "not-fix", "--repo", inner.path)
    shutil.rmtree(inner.path / ".git")
    assert "deleted: 1." in emblem("forget", "--yes", inner.path).stderr
    assert logged(repo.path) == [answered]


def test_the_same_dates_and_subjects_do_not_make_two_histories_one(repo, answered, logged, tmp_path):
    other = Repo(tmp_path / "other")
    for number, subject in enumerate(["Add a parser", "Add a writer", "Tune the parser"]):
        other.commit(subject, {f"src/m{number}.py": "something = 'else'\n"})
    assert logged(other.path) == []
