"""Who wrote a line, after it went and came back, or changed only in form."""

import pytest

from bot.git import limits

TAXES = "".join(f"rate_of_band_{number} = {number} * base\n" for number in range(12))
BUG, MENDED = "rate_of_band_5 = 5 * base", "rate_of_band_5 = 5 + base"
APP = "".join(f"setting_{number} = {number}\n" for number in range(20))


@pytest.fixture
def edit(repo):
    def replace(message, old, new, path="app.py"):
        content = (repo.path / path).read_bytes().decode()
        assert old in content
        return repo.commit(message, {path: content.replace(old, new, 1)})

    repo.commit("Start", {"app.py": APP})
    return replace


@pytest.fixture
def writers(repo, open_project):
    """Of the lines that the newest commit changes."""

    def find():
        commits = open_project(repo.path).history.commits
        return [commits[position].sha for position in commits[-1].rewritten]

    return find


def revert(repo, sha):
    repo.git("revert", "--no-commit", sha)
    return repo.commit("Rückgängig")


@pytest.mark.parametrize("is_bulk", [False, True])
def test_a_deleted_file_comes_back(repo, edit, writers, monkeypatch, is_bulk):
    cause = repo.commit("Add taxes", {"taxes.py": TAXES})
    removal = repo.commit("Remove taxes", {"taxes.py": None, "big.txt": "x\n" * 999})
    revert(repo, removal)
    edit("Fix", BUG, MENDED, "taxes.py")
    if is_bulk:
        monkeypatch.setattr(limits, "BULK_PATCH", 2000)

    assert writers() == [cause]


@pytest.mark.parametrize("reverts", [1, 2, 3])
def test_reverts_of_reverts_with_other_edits_between(repo, edit, writers, reverts):
    first = edit("Write", "setting_9 = 9", "x = a*b")
    last = second = edit("Rewrite", "x = a*b", "x = a-b")
    for number in range(reverts):
        edit("Unrelated", f"setting_{number} =", f"option_{number} =")
        last = revert(repo, last)
    edit("Fix", "x = a", "x = c")

    assert writers() == [first if reverts % 2 else second]


@pytest.mark.parametrize("mended_line", [False, True])
def test_a_reland_owns_only_what_it_changes(repo, edit, writers, open_project, mended_line):
    cause = repo.commit("Add taxes", {"app.py": APP + TAXES})
    revert(repo, cause)
    open_project(repo.path)  # The removal is then read from the cache.
    edit("Unrelated", "setting_0 =", "option_0 =")
    again = edit("Taxes, take two", "= 19\n", "= 19\n" + TAXES.replace("11 * base", "11 * other_base"))
    edit("Fix", *(("other_base", "third_base") if mended_line else (BUG, MENDED)))

    assert writers() == [again if mended_line else cause]


def test_a_line_that_recurs_by_chance_is_new(repo, edit, writers):
    edit("Add taxes", "= 19\n", "= 19\n" + TAXES)
    edit("Remove taxes", TAXES, "")
    cause = edit("Use one band", "setting_3 = 3\n", f"setting_3 = 3\n{BUG}\n")
    edit("Fix", BUG, MENDED)

    assert writers() == [cause]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.c", "int a = 1;\nint b;\n", "int a = 1;\r\nint b;\r\n"),
        ("a.c", "int a = 1;\nint b;", "int a = 1;\nint b;\n"),
        ("a.c", "f(a,b);\ng();\n", "\tf(a,\n\t  b);  \n\n\ng();\n"),
        ("a.c", "int a;\n", "/* Why.\n * And how. */\nint a; // Count.\n"),
        ("a.c", "int a;\n", "\ufeffint a;\n"),
        ("a.c", '#define A 1 + \\\n 2\nputs("a b"); // Old.\n', '#define A 1 + \\\r\n 2\r\nputs("a b");\r\n'),
        (
            "a.py",
            "def f():\n    return 1\n",
            'def f():\n    """Why.\n\n    How.\n    """\n    return 1  # One.\n',
        ),
        ("a.py", 'x = """a b\nc"""\n', 'x = """a b\r\nc"""\r\n'),
        ("Makefile", "all:\n\ttrue\n", "# Build.\nall:\n\ttrue\n"),
    ],
)
def test_spacing_line_ends_and_comments_are_no_change(repo, open_project, path, before, after):
    repo.commit("Start", {path: before})
    repo.commit("Tidy", {path: after})
    repo.commit("Undo", {path: before})

    for commit in open_project(repo.path).history.commits[1:]:
        assert (commit.files[0].code_added, commit.files[0].code_deleted, commit.rewritten) == (0, 0, {})
