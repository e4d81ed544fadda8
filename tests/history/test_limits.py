"""Changes that are too large, or that a shallow clone cannot show."""

import shutil
import sys

import pytest

from bot.git import limits, process
from bot.git.limits import ChangeTooLarge
from bot.history.effects.lost_tests import MOST_SWITCHES

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory quota")


def lines(count, name="v"):
    return "".join(f"{name}{number} = {number};\n" for number in range(count))


def add_tree_bomb(repo):
    """A billion files, in ten small objects."""
    mode, entry = "100644 blob", repo.git("hash-object", "-w", "--stdin", stdin=b"x\n")
    for _ in range(9):
        listing = "".join(f"{mode} {entry}\t{name}\n" for name in range(10))
        mode, entry = "040000 tree", repo.git("mktree", stdin=listing.encode())
    return commit_tree(repo, f"{repo.git('ls-tree', 'HEAD')}\n{mode} {entry}\tbomb\n")


def commit_tree(repo, listing):
    sha = repo.git("commit-tree", "-p", "HEAD", "-m", "Grow", repo.git("mktree", stdin=listing.encode()))
    repo.git("update-ref", "HEAD", sha)
    return sha


@pytest.fixture
def topic(repo, open_project):
    """Scans main, and leaves the work tree on a new branch."""
    repo.commit("Start", {"a.c": lines(30)})
    project = open_project(repo.path)
    repo.git("checkout", "-q", "-b", "topic")
    return project


@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [
        ("MAX_FILES", 5, "files at once"),
        ("MAX_SECTION_BYTES", 900, "list of files"),
        ("MAX_OPENED_LINES", 20, "hold over 20 lines"),
        ("MAX_CHANGE_COMMITS", 2, "2 commits"),
        ("MAX_CHANGE_FILES", 25, "too many files"),
        ("MAX_CHANGE_PATHS", 200, "too many files"),
        ("MAX_CHANGE_LINES", 500, "500 lines"),
        ("MAX_CHANGE_MESSAGES", 1024, "prints over"),
        ("MAX_CHANGE_PATCH", 2048, "prints over"),
        ("CHANGE_SECONDS", 0, "takes over"),
    ],
)
def test_a_pending_change_past_a_limit_is_refused(repo, topic, monkeypatch, limit, value, reason):
    for name in "xyz":
        repo.commit("Rewrite " * 99, {f"{file}.c": lines(30, name) for file in "abcdefghi"})
    assert len(topic.change("main", "topic").commits) == 3

    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(ChangeTooLarge, match=reason):
        topic.change("main", "topic")
    assert not list(topic.directory.glob("tmp*"))


@on_linux
def test_a_tree_bomb_is_refused_even_if_a_later_commit_removes_it(repo, topic, emblem, monkeypatch):
    monkeypatch.setattr(limits, "GIT_MEMORY", 40 * limits.MB)
    before = repo.git("ls-tree", "HEAD")
    add_tree_bomb(repo)
    commit_tree(repo, before + "\n")
    repo.git("symbolic-ref", "HEAD", "refs/heads/main")

    for change in ("topic~1", "main..topic"):
        result = emblem("risk", "--repo", repo.path, change)
        assert (result.exit_code, "too large" in result.stderr) == (2, True)


@on_linux
def test_a_landed_tree_bomb_is_set_aside_and_the_scan_goes_on(repo, open_project, emblem, monkeypatch):
    monkeypatch.setattr(limits, "GIT_MEMORY", 40 * limits.MB)
    monkeypatch.setattr(limits, "MAX_TREE_LISTING", limits.MB)
    for number in range(3):
        repo.commit("Write", {"a.c": lines(5 + number), ".gitattributes": "a.c linguist-vendored\n"})
    bomb = add_tree_bomb(repo)
    for name in ("b.c", "c.c", "d.c"):
        blob = repo.git("hash-object", "-w", "--stdin", stdin=name.encode())
        commit_tree(repo, f"{repo.git('ls-tree', 'HEAD')}\n100644 blob {blob}\t{name}\n")

    project = open_project(repo.path)

    paths = [[file.path for file in commit.files] for commit in project.history.commits[1:]]
    assert paths == [["a.c"], ["a.c"], [], ["b.c"], ["c.c"], ["d.c"]]
    assert project.history.commits[1].files[0].kind.name == "VENDORED"
    assert f"{bomb[:7]} git needs over 40 MB" in emblem("scan", "--repo", repo.path).stdout
    with pytest.raises(ChangeTooLarge):
        project.change(None, bomb)


def test_a_batch_past_gits_quota_loses_only_the_commit_that_is(repo, open_project, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PATCH", 4096)
    sizes = [100, 100, 100, 100, 900, 100, 100, 100]
    for number, size in enumerate(sizes):
        repo.commit("Add", {f"{number}.c": lines(size, f"n{number}_")})
    repo.commit("Edit what was set aside", {"4.c": lines(901, "n4_")})

    commits = open_project(repo.path).history.commits

    assert [sum(file.added for file in commit.files) for commit in commits] == [*[100] * 4, 0, *[100] * 3, 1]


def test_a_huge_message_is_cut_short(repo, open_project):
    repo.commit("Long\n\n" + "word " * limits.MAX_MESSAGE_BYTES, {"a.c": "x;\n"})
    repo.commit("Short")

    long, short = open_project(repo.path).history.commits

    assert (len(long.message), short.message) == (limits.MAX_MESSAGE_BYTES, "Short")


@pytest.fixture
def shallow(repo, tmp_path):
    def clone(depth):
        repo.git("clone", "-q", "--no-single-branch", f"--depth={depth}", repo.path.as_uri(), tmp_path / "ci")
        return tmp_path / "ci"

    return clone


@pytest.mark.parametrize(
    ("depth", "change"),
    [(1, "HEAD"), (1, "HEAD~1..HEAD"), (2, "HEAD~1"), (1, "origin/main..HEAD"), (2, "origin/main..HEAD")],
)
def test_what_a_shallow_clone_cannot_show_is_an_error(repo, emblem, shallow, depth, change):
    for number in range(5):
        repo.commit("Add", {f"{number}.c": lines(9, f"n{number}_")})
        if number == 1:
            repo.git("checkout", "-q", "-b", "topic")

    result = emblem("risk", "--repo", shallow(depth), "--fail-on", "high", change)

    assert result.exit_code == 2
    assert "shallow" in result.stderr.splitlines()[-1]


def test_a_merge_whose_branch_is_cut_off_is_an_error(repo, emblem, shallow):
    repo.commit("Start", {"a.c": "a;\n"})
    repo.git("checkout", "-q", "-b", "side")
    repo.commit("One", {"b.c": "b;\n"})
    repo.commit("Two", {"c.c": "c;\n"})
    repo.git("checkout", "-q", "main")
    repo.merge("side")
    repo.git("branch", "-D", "side")

    result = emblem("risk", "--repo", shallow(2), "HEAD")

    assert (result.exit_code, "shallow" in result.stderr.splitlines()[-1]) == (2, True)


@pytest.mark.parametrize(("commits", "depth"), [(1, 1), (3, 2)])
def test_a_shallow_clone_that_is_deep_enough_shows_the_change(repo, open_project, shallow, commits, depth):
    for number in range(commits):
        repo.commit("Add", {f"{number}.c": lines(9, f"n{number}_")})

    change = open_project(shallow(depth)).change(None, "HEAD")

    assert [file.added for file in change.whole.commit.files] == [9]


def test_moving_or_deleting_in_bulk_needs_no_lines_in_memory(repo, open_project, monkeypatch):
    monkeypatch.setattr(limits, "MAX_OPENED_LINES", 100)
    monkeypatch.setattr(limits, "BULK_PATCH", 1200)
    repo.commit("Import", {"a.c": lines(500)})
    repo.commit("Move", {"a.c": None, "b.c": lines(500)})
    repo.commit("Delete", {"b.c": None})

    commits = open_project(repo.path).history.commits

    assert [file.lines_before for commit in commits for file in commit.files] == [0, 500, 500]


def test_a_huge_mailmap_is_passed_over(repo, open_project):
    files = {".mailmap": "#" * (limits.MAX_FILE_BYTES + 1), "src/.gitattributes": "* linguist-vendored\n"}
    repo.commit("Start", files | {"src/a.c": "a;\n"})

    assert open_project(repo.path).history.commits[0].files[-1].kind.name == "VENDORED"


@pytest.mark.parametrize("command", ["cat-file", "diff-tree", "log", "rev-list", "rev-parse"])
def test_a_git_that_hangs_ends_the_scan_with_a_timeout(repo, open_project, monkeypatch, tmp_path, command):
    repo.commit("Start", {"a.c": "a;\n", ".mailmap": "# Nobody.\n"})
    script = f'case " $* " in *" {command} "*) sleep 600;; esac\nexec {shutil.which("git")} "$@"\n'
    (tmp_path / "git").write_text(f"#!/bin/sh\n{script}")
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setattr(process, "DEADLINE", 1)

    with pytest.raises(process.GitTimeout):
        open_project(repo.path)


def test_the_end_of_a_very_long_line_is_compared_but_not_searched(repo, open_project):
    line = "x = [" + "0, " * limits.MAX_LINE_BYTES
    repo.commit("Add", {"a.py": f"{line}first]\n"})
    repo.commit("Edit", {"a.py": f"{line}second]\n"})

    (file,) = open_project(repo.path).history.commits[1].files

    assert (file.code_added, file.code_deleted, file.new_names) == (1, 1, 0)


def test_only_so_many_switched_off_tests_are_looked_into(repo, open_project):
    tests = [f"def test_{number}():\n    assert f({number})\n" for number in range(MOST_SWITCHES + 20)]
    repo.commit("Add", {"tests/test_a.py": "".join(tests)})
    repo.commit("Skip", {"tests/test_a.py": "".join(f"@pytest.mark.skip\n{test}" for test in tests)})

    (file,) = open_project(repo.path).history.commits[1].files

    assert len(file.lost_tests) == MOST_SWITCHES
