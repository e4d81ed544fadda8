import pytest

from benchmarks.agreement import owners
from bot.git import limits, objects
from bot.history.blame.file_versions import FileVersions
from bot.history.order import FirstParentTree
from bot.history.saved import open_cache
from tests.history.random_histories import tangled


def numbered(name, count):
    return "".join(f"{name}_{number} = {number}\n" for number in range(count))


@pytest.mark.parametrize("seed", range(4))
def test_owners_agree_with_git_when_merges_rename_delete_and_change_modes(
    repo, open_project, monkeypatch, seed
):
    monkeypatch.setattr(objects, "MANY_MERGES", 0 if seed % 2 else 999)
    project = open_project(tangled(repo, seed, steps=25, wild=True).path)
    merges = [step.sha for step in project.history.steps if step.is_merge]
    files = [
        (sha, path)
        for sha in [*merges[-4:], project.history.tip]
        for path in repo.git("ls-tree", "--name-only", "-z", sha).split("\0")[:-1]
    ]

    assert merges
    for file, (ours, gits) in zip(files, list(owners(project, files)), strict=True):
        assert ours == gits, file


def test_a_merge_that_renames_one_file_and_edits_two(repo, open_project):
    repo.commit("Start", {"a.py": numbered("a", 30), "b.py": numbered("b", 5), "c.py": numbered("c", 200)})
    repo.git("checkout", "-q", "-b", "side")
    repo.commit("Side", {"side.py": "x\n"})
    repo.git("checkout", "-q", "main")
    repo.commit("Main", {"main.py": "y\n"})
    repo.git("merge", "--no-commit", "side")
    repo.git("mv", "a.py", "aa.py")
    merge = repo.commit(
        "Merge", {"b.py": numbered("b", 6), "c.py": numbered("c", 200).replace("= 150", "= 0")}
    )

    for ours, gits in owners(open_project(repo.path), [(merge, path) for path in ("aa.py", "b.py", "c.py")]):
        assert ours == gits


@pytest.mark.parametrize("seed", range(4))
def test_line_numbers_stay_right_around_commits_that_are_set_aside(repo, open_project, monkeypatch, seed):
    tangled(repo, seed, steps=25, wild=True)
    monkeypatch.setattr(limits, "MAX_FILES", 4)
    project = open_project(repo.path)
    steps = project.history.steps

    assert steps[0].too_large
    with open_cache(project.directory) as cache:
        versions = FileVersions(cache, FirstParentTree([step.parents for step in steps]))
        for number, step in list(enumerate(steps))[::3]:
            for entry in repo.git("ls-tree", "-z", step.sha).split("\0")[:-1]:
                about, _, path = entry.partition("\t")
                blob = about.split()[2]
                if (version := versions.at(number, path, blob.encode())) and version.depth >= 0:
                    content = project.clone.run("cat-file", "blob", blob)
                    assert len(versions.lines(version)) == len(content.splitlines()), (step.sha, path)
