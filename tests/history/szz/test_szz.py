import csv
import io
import json

import pytest

from bot.git import limits
from bot.history.szz.clues import function_term

C_FILE = """#include <stdio.h>

int total(int *values, int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

int main(void)
{
    puts("ready");
    return 0;
}
"""
FUNCTION = """
int ratio(int part, int whole)
{
    int scaled = part * 100;
    return scaled / whole;
}
"""
BUG, MENDED = "part * 100", "part * 1000"


@pytest.fixture
def links(repo, emblem, tmp_path):
    def trace(fix, *options):
        (tmp_path / "fixes.txt").write_text(fix + "\n")
        result = emblem("szz", "--repo", repo.path, "--fixes", tmp_path / "fixes.txt", *options)
        assert result.exit_code == 0, result.stderr
        return list(csv.DictReader(io.StringIO(result.stdout)))

    return trace


@pytest.fixture
def blamed(links):
    return lambda fix, *options: [row["introducer_sha"] for row in links(fix, *options)]


def replace(repo, message, old, new, path="a.c"):
    content = (repo.path / path).read_bytes().decode()
    assert old in content
    return repo.commit(message, {path: content.replace(old, new)})


@pytest.fixture
def bug(repo):
    repo.commit("Start", {"a.c": C_FILE, "b.c": "int unrelated;\n"})
    return repo.commit("Add ratio", {"a.c": C_FILE + FUNCTION})


@pytest.mark.parametrize(
    ("path", "line", "mended"),
    [
        ("a.c", "*p = 2;", "*p = 3;"),
        ("a.c", "* p = 2;", "* p = 3;"),
        ("a.c", "#define N 2", "#define N 3"),
        ("a.c", "--i;", "++i;"),
        ("a.c", 'puts("// a b");', 'puts("// ab");'),
        ("a.py", "half = n // 2", "half = n // 3"),
        ("a.py", 'colour = "#fff"', 'colour = "#000"'),
        ("a.sh", "echo $# 1", "echo $# 2"),
        ("a.rs", "#[cfg(unix)]", "#[cfg(windows)]"),
        ("a.css", "#main { top: 1px }", "#main { top: 2px }"),
        ("CMakeLists.txt", "set(N 2)", "set(N 3)"),
        ('na\udce9ve "é".c', "x = 1;", "x = 2;"),
    ],
)
def test_code_that_looks_like_something_else(repo, blamed, path, line, mended):
    repo.commit("Start", {path: "one;\ntwo;\nthree;\nfour;\n"})
    bug = replace(repo, "Second", "two;\n", f"two;\n{line}\n", path)
    replace(repo, "Third", "four;", "five;", path)

    assert blamed(replace(repo, "Fix it", line, mended, path)) == [bug]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    ", "\t"),
        ("\n", "\r\n"),
        ("part * 100;", "part * 100; /* per cent */"),
        ("part * 100;", "part * 100; // per cent"),
        ("scaled = part", "scaled =\n        part"),
        (")\n{", ") {"),
        (C_FILE + FUNCTION, FUNCTION + C_FILE),
    ],
)
def test_cosmetic_commits_are_looked_through(repo, bug, blamed, old, new):
    replace(repo, "Adjust", old, new)

    assert blamed(replace(repo, "Fix the scale", BUG, MENDED)) == [bug]


def test_basic_stops_at_a_cosmetic_commit(repo, bug, blamed):
    tabs = replace(repo, "Use tabs", "    ", "\t")

    assert blamed(replace(repo, "Fix the scale", BUG, MENDED), "--method", "basic") == [tabs]


def test_code_moved_to_another_file(repo, bug, blamed):
    repo.commit("Split", {"a.c": C_FILE, "b.c": "int unrelated;\nint more;\n" + FUNCTION})

    assert blamed(replace(repo, "Fix the scale", BUG, MENDED, "b.c")) == [bug]


def test_a_revision_listed_as_ignored_later_on(repo, bug, blamed):
    rename = replace(repo, "Shorter names", "scaled", "s")
    fix = replace(repo, "Fix it", BUG, MENDED)
    assert blamed(fix, "--method", "basic") == [rename]
    repo.commit("Ignore it", {".git-blame-ignore-revs": f"# Names\n{rename}\n"})

    assert blamed(fix) == [bug]


def test_a_rename_with_another_edit(repo, bug, blamed):
    repo.commit("Rename", {"a.c": None, "c.c": (C_FILE + FUNCTION).replace("ready", "set")})

    assert blamed(replace(repo, "Fix the scale", BUG, MENDED, "c.c")) == [bug]


def test_basic_blames_every_file(repo, bug, blamed):
    other = repo.commit("Count", {"b.c": "int count = 1;\n"})
    fix = repo.commit("Fix both", {"a.c": C_FILE + FUNCTION.replace(BUG, MENDED), "b.c": "int count = 0;\n"})

    assert blamed(fix, "--method", "basic") == [bug, other]


@pytest.mark.parametrize("anchor", ["    int scaled", "    return scaled"])
def test_a_pure_insertion(repo, bug, links, anchor):
    replace(repo, "Reword", "ready", "set")
    (link,) = links(replace(repo, "Fix a crash", anchor, f"    if (!whole)\n        return 0;\n{anchor}"))

    assert (link["introducer_sha"], link["evidence"]) == (bug, "neighbouring-lines")


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.c", "/*\n teh words\n*/\nint x;\n"), ("a.py", 'def f():\n    """Doc.\n\n    teh words\n    """\n')],
)
def test_a_fix_inside_a_block_comment_blames_nobody(repo, blamed, path, text):
    repo.commit("Start", {path: text})

    assert blamed(replace(repo, "Fix a typo", "teh", "the", path)) == []


def test_a_file_from_a_bulk_import_is_read_when_first_edited(repo, blamed, monkeypatch):
    monkeypatch.setattr(limits, "BULK_PATCH", 1200)
    imported = repo.commit("Import", {"a.c": "/*\n teh words\n*/\n" + FUNCTION, "b.c": "int b;\n" * 200})

    assert blamed(replace(repo, "Fix a typo", "teh", "the")) == []
    assert blamed(replace(repo, "Fix the scale", BUG, MENDED)) == [imported]


def test_code_is_code_again_once_uncommented(repo, blamed):
    repo.commit("Start", {"a.c": "int a;\n/*\nint b;\nint c = 1;\nint d;\n*/\n"})
    repo.commit("Switch on", {"a.c": "int a;\nint b;\nint c = 1;\nint d;\n"})
    bug = replace(repo, "Tune", "c = 1", "c = 2")

    assert blamed(replace(repo, "Fix it", "c = 2", "c = 3")) == [bug]


def test_fixing_python_indentation(repo, blamed):
    repo.commit("Start", {"a.py": "import os\n"})
    bug = repo.commit("Loop", {"a.py": "import os\nfor x in y:\n    add(x)\n    finish()\n"})

    assert blamed(replace(repo, "Fix it", "    finish", "finish", "a.py")) == [bug]


def test_a_merged_branch_is_blamed_and_not_the_merge(repo, blamed):
    repo.commit("Start", {"a.c": C_FILE})
    repo.git("checkout", "-q", "-b", "side")
    bug = repo.commit("Add ratio", {"a.c": C_FILE + FUNCTION})
    repo.git("checkout", "-q", "main")
    replace(repo, "Wider", "int sum", "long sum")
    repo.merge("side")
    fix = replace(repo, "Fix the scale", BUG, MENDED)

    assert blamed(fix) == blamed(fix, "--method", "basic") == [bug]


def test_a_fix_that_is_a_merge_or_on_another_branch(repo, bug, blamed):
    repo.git("checkout", "-q", "-b", "side")
    fix = replace(repo, "Fix the scale", BUG, MENDED)
    repo.git("checkout", "-q", "main")
    assert blamed(fix) == [bug]

    assert blamed(repo.merge("side")) == [bug]


def test_a_shallow_boundary_is_never_blamed(repo, bug, emblem, tmp_path):
    replace(repo, "Fix the scale", BUG, MENDED)
    repo.commit("Fix a crash in ratio", {"a.c": C_FILE + FUNCTION.replace(BUG, "part")})
    repo.git("clone", "-q", "--depth=2", f"file://{repo.path}", str(tmp_path / "shallow"))

    for method in ("default", "basic"):
        result = emblem("szz", "--repo", tmp_path / "shallow", "--method", method)
        assert result.stdout == "fix_sha,introducer_sha,evidence,confidence\n"
        assert "shallow" in result.stderr


@pytest.mark.parametrize(
    "statement",
    [
        'Fixes: {sha:.12} ("Add a counter (#12)")',
        'Fixes: 0123456789ab ("Add a counter (#12)")',
        "The bug was introduced in {sha:.8}.",
        "Caused by https://example.org/o/r/commit/{sha}",
        "A regression from #12.",
        "This reverts commit {sha}.",
    ],
)
def test_what_a_developer_states_wins_unless_ignored(repo, bug, blamed, statement):
    named = repo.commit("Add a counter (#12)", {"b.c": "int counter;\n"})
    fix = replace(repo, "Fix the scale\n\n" + statement.format(sha=named), BUG, MENDED)

    assert blamed(fix) == [named]
    assert blamed(fix, "--ignore-stated") == [bug]


def test_an_issue_number_names_no_introducer(repo, bug, blamed):
    repo.commit("Add a counter (#12)", {"b.c": "int counter;\n"})

    assert blamed(replace(repo, "Fix the scale\n\nFixes #12", BUG, MENDED)) == [bug]


def test_named_commits_do_not_reach_the_ranking(repo, bug, links):
    confidences = set()
    quoted = f'{bug[:9]} ("Add ratio")'
    for ending in (
        "",
        f" in {quoted}",
        f"\n\nFixes: {quoted}",
        f"\n\nSee {quoted}.",
        "\n\nSee #7, Add ratio.",
    ):
        repo.git("reset", "-q", "--hard", bug)
        repo.time = 1_600_500_000
        (link,) = links(replace(repo, f"Fix the scale{ending}", BUG, MENDED), "--ignore-stated")
        confidences.add(link["confidence"])

    assert len(confidences) == 1


def test_the_body_of_the_message_tells_two_writers_apart(repo, links):
    repo.commit("Start", {"a.c": C_FILE})
    scale = repo.commit("Add one", {"a.c": C_FILE + "int scale_factor = 1;\n"})
    retry = repo.commit("Add two", {"a.c": C_FILE + "int scale_factor = 1;\nint retry_limit = 1;\n"})
    confidence = {}
    for name in ("scale_factor", "retry_limit"):
        repo.git("reset", "-q", "--hard", retry)
        fix = replace(repo, f"Fix it\n\nThe wrong {name} made it hang.", "= 1;", "= 2;")
        confidence[name] = {link["introducer_sha"]: float(link["confidence"]) for link in links(fix)}

    assert confidence["scale_factor"].get(scale, 0) > confidence["retry_limit"].get(scale, 0)
    assert confidence["retry_limit"].get(retry, 0) > confidence["scale_factor"].get(retry, 0)


def test_go_methods_are_different_functions():
    take, give = (function_term(1, b"func (p *Pool) %s(n int) {" % name) for name in (b"Take", b"Give"))

    assert take != give
    assert take == function_term(1, b"func (p *Pool) Take(n, m int) {")


def test_pyszz_files_in_and_out(repo, bug, emblem, tmp_path):
    ours = {"repo_name": "o/r", "fix_commit_hash": replace(repo, "Fix", BUG, MENDED), "language": ["c"]}
    (tmp_path / "in.json").write_text(
        json.dumps([ours, {"repo_name": "o/other", "fix_commit_hash": "f" * 40}])
    )

    result = emblem("szz", "--repo", repo.path, "--fixes", tmp_path / "in.json", "--format", "json")

    assert json.loads(result.stdout) == [ours | {"inducing_commit_hash": [bug]}]


@pytest.mark.parametrize(
    "layout", ["\ufeff{0}\r\n\r\n", "Fixes\n\nsha;note\n{0:.9};x\n", "# mine\n{0:.7} Fix it\n"]
)
def test_fix_lists_as_people_save_them(repo, bug, blamed, layout):
    assert blamed(layout.format(replace(repo, "Fix", BUG, MENDED).upper())) == [bug]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("f" * 40, "unknown revision"),
        ("abcdef1\n--all", "line 2"),
        ("[{}]", "entry 1"),
        ("[1,", "JSON"),
        ("", "no commits"),
    ],
)
def test_a_bad_fix_list(repo, bug, emblem, tmp_path, content, cause):
    (tmp_path / "fixes").write_text(content)

    result = emblem("szz", "--repo", repo.path, "--fixes", tmp_path / "fixes")

    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert cause in result.stderr
