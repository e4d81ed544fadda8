import csv
import io
import json

import pytest

from benchmarks.fit_comment_syntax import comment_forms, lexers_by_name
from bot.git import limits
from bot.history.blame.syntax import COMMENT_FORMS
from bot.history.people import is_bot
from tests.repos import DAY

BO = "Bo <bo@example.org>"


@pytest.fixture
def rows(repo, emblem):
    def read():
        result = emblem("commits", "--repo", repo.path)
        assert result.exit_code == 0, result.stderr
        return list(csv.DictReader(io.StringIO(result.stdout)))

    return read


def numbers(row, names):
    return [float(row[name]) for name in names.split()]


def test_every_feature_on_a_worked_example(repo, rows):
    repo.commit("One", {"src/a.py": "a\nb\nc\n", "lib/x/b.py": "d\n"})
    repo.commit("Two", {"docs/c.md": "e\n"})
    repo.commit("Three", {"src/a.py": "a\nb\nc\nf\n"}, author=BO)
    repo.commit("Fix a crash", {"src/a.py": "a\nb\ng\nf\n", "lib/x/b.py": "d\nh\n", "lib/y/n.py": "i\n"})

    row = rows()[-1]

    assert numbers(row, "ns nd nf entropy la ld lt fix") == [2, 3, 3, 1.5, 3, 1, 5, 1]
    assert numbers(row, "ndev age nuc exp sexp") == [2, 2, 2, 2, 1]
    assert float(row["rexp"]) == pytest.approx(1 / (1 + 3 / 365.25) + 1 / (1 + 2 / 365.25), abs=1e-4)


@pytest.mark.parametrize(
    ("before", "after", "sizes"),
    [
        (b"--i;\n", b"++i;\n", [1, 1, 1]),
        (b"x\n", b"x\ndiff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n\x01\n", [7, 0, 1]),
        (b"caf\xe9\n", b"caf\xe8\n", [1, 1, 1]),
        (b"x\n" * 5000, b"x\n" * 5000 + b"\0\n", [1, 0, 5000]),
        (b"a\nb", b"a\nb\nc", [2, 1, 2]),
        (b"a\rb\nc\n", b"a\rb\nd\n", [1, 1, 2]),
        (b"\0\1", b"\0\2", [0, 0, 0]),
    ],
    ids=["signs", "patch", "latin-1", "late NUL", "no final newline", "lone CR", "binary"],
)
def test_content_is_bytes(repo, rows, before, after, sizes):
    repo.commit("Before", {"f": before})
    repo.commit("After", {"f": after})

    assert numbers(rows()[-1], "la ld lt") == sizes


def test_things_that_are_not_files(repo, rows):
    first = repo.commit("Start", {"a": "x\n", "z": "z\n"})
    for target in (first, "1" * 40):
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{target},module")
        repo.git("commit", "-q", "-m", "Submodule")
    repo.git("commit", "-q", "--allow-empty", "-m", "Nothing")
    (repo.path / "module").mkdir()
    (repo.path / "a").unlink()
    (repo.path / "a").symlink_to("z")
    repo.commit("Link", {"z": "z\ny\n"})

    assert [numbers(row, "nf la ld") for row in rows()[1:]] == [[1, 0, 0], [1, 0, 0], [0, 0, 0], [2, 2, 1]]


def test_a_binary_file_that_becomes_text(repo, rows):
    for content in (b"\0", b"a\nb\nc\n", b"a\nb\nd\n"):
        repo.commit("Change", {"f": content})

    assert numbers(rows()[-1], "la ld lt") == [1, 1, 3]


def test_a_files_history_survives_a_rename(repo, rows):
    content = "".join(f"line {n}\n" for n in range(20))
    repo.commit("Add", {"old.py": content}, author=BO)
    repo.commit("Rename", {"old.py": None, "new.py": content})
    repo.commit("Edit", {"new.py": content + "more\n"})

    assert numbers(rows()[-1], "ndev nuc lt") == [2, 2, 20]


def test_messages_are_opaque(repo, open_project):
    messages = ["", "Date: 2001\n\ncommit " + "a" * 40 + "\n:100644 x\n", "\x01\x1b[2J\x7f\r\ndiff --git\n"]
    for number, message in enumerate(messages):
        repo.commit(message, {"f": f"{number}\n"})

    assert [commit.message for commit in open_project(repo.path).history.commits] == messages


@pytest.mark.parametrize(
    "date", ["4070908800 +0000", "1 +0000", "1600000000 +51800", "99999999999999999 +0000"]
)
@pytest.mark.parametrize("later_commits", [0, 2])
def test_one_odd_date(repo, open_project, rows, date, later_commits):
    for number in range(40):
        repo.commit("Work", {"f": f"{number}\n"})
    repo.write({"f": "odd\n"})
    person = f"Ada <ada@example.org> {date}"
    raw = f"tree {repo.git('write-tree')}\nparent {repo.head}\nauthor {person}\ncommitter {person}\n\nOdd\n"
    repo.git(
        "reset", repo.git("hash-object", "-t", "commit", "-w", "--literally", "--stdin", stdin=raw.encode())
    )
    for number in range(later_commits):
        repo.commit("Work", {"f": f"later {number}\n"})

    history = open_project(repo.path).history

    assert min(float(row["age"]) for row in rows()) >= 0
    # The newest commit, if its own date is no use, takes that of the one before it.
    assert history.recent(10 * DAY) == list(range(31 if later_commits else 29, 41 + later_commits))
    assert abs(history.commits[-1].clock - repo.time) <= DAY


def test_a_mailmap_joins_addresses_even_when_added_later(repo, rows):
    repo.commit("One", {"f": "1\n"})
    repo.commit("Two", {"f": "2\n"}, author="A. L. <ada@home.example>")
    repo.commit("Three", {"f": "3\n"})
    assert numbers(rows()[2], "ndev exp") == [2, 1]
    repo.commit("Map", {".mailmap": "Ada <ada@example.org> <ada@home.example>\n"})

    assert numbers(rows()[2], "ndev exp") == [1, 2]
    assert {row["author"] for row in rows()} == {"Ada"}


def test_the_users_git_settings_change_nothing(grown, emblem, tmp_path, monkeypatch):
    plain = emblem("commits", "--repo", grown.path).stdout
    settings = """
        [blame] ignoreRevsFile = missing
        [diff] noprefix = true
        [diff] algorithm = patience
        [diff] renames = false
        [diff] external = false
        [diff] interHunkContext = 9
        [diff] orderFile = missing
        [color] ui = always
        [log] showSignature = true
        [log] showRoot = false
        [i18n] logOutputEncoding = utf-16
    """
    (tmp_path / ".gitconfig").write_text(settings)
    (grown.path / ".gitattributes").write_text("* -diff\n")
    grown.git("replace", "--graft", "HEAD~5")
    with (grown.path / ".git/config").open("a") as config:
        config.write(settings)
    for name, value in {"HOME": tmp_path, "EMBLEM_HOME": tmp_path / "other", "GIT_DIFF_OPTS": "-u9"}.items():
        monkeypatch.setenv(name, str(value))

    assert emblem("commits", "--repo", grown.path).stdout == plain


def test_a_sha256_repository(repo, emblem):
    repo.git("init", "-q", "--object-format=sha256", "long")
    (repo.path / "long/f").write_text("x\n")
    repo.git("-C", "long", "add", "f")
    repo.git("-C", "long", "commit", "-q", "-m", "Start")

    assert (
        repo.git("-C", "long", "rev-parse", "HEAD") in emblem("commits", "--repo", repo.path / "long").stdout
    )


def test_what_is_past_a_limit_is_set_aside_visibly(repo, emblem, rows, monkeypatch):
    monkeypatch.setattr(limits, "BULK_PATCH", 1200)
    repo.commit("Huge file", {"huge.c": "x;\n" * (limits.MAX_FILE_BYTES // 3 + 1), "small.c": "y;\n"})
    repo.commit("Huge commit", {"long.c": "z;\n" * 500})

    summary = emblem("scan", "--repo", repo.path).stdout

    assert "huge.c" in summary
    assert "long.c" in summary
    assert "small.c" not in summary
    assert [row["la"] for row in rows()] == ["1", "500"]


def test_bots():
    assert is_bot("dependabot[bot]", "1+dependabot[bot]@users.noreply.github.com")
    assert is_bot("Release", "release-bot@example.org")
    assert not is_bot("Ann Talbot", "abbot@example.org")
    assert not is_bot("Jo Jenkins", "jenkins@example.org")


@pytest.mark.parametrize("name", [".c", ".py", ".go", ".rb", ".lua", ".html", ".php", ".f90", "makefile"])
def test_the_shipped_comment_forms_are_those_of_pygments(name):
    assert json.loads(COMMENT_FORMS.read_bytes())[name] == comment_forms(lexers_by_name()[name])
