import json
import subprocess
import sys

import click
import pytest

from bot.cli.main import emblem as root_command
from bot.project import model_files
from bot.project.model_files import ModelFiles

HOSTILE = "=cmd|' /C calc'!A0 \x1b[2J @octocat `![x](http://127.0.0.1/x)` <img src=x> | #1"


def assert_refused(result, cause):
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert cause in result.stderr


def test_the_report_is_ranked_and_explained(grown, emblem):
    report = json.loads(emblem("report", "--repo", grown.path, "--format", "json", "--limit", 5).stdout)

    risks = [commit["risk"] for commit in report["commits"]]
    assert len(risks) == 5
    assert risks == sorted(risks, reverse=True)
    assert all(commit["reasons"] for commit in report["commits"])
    assert {commit["sha"] for commit in report["commits"]} <= set(
        grown.git("rev-list", "-31", "HEAD").split()
    )
    assert report["commits_in_window"] == 31
    assert report["questions"]


def test_the_terminal_report_fits_80_columns_and_is_plain_when_piped(grown, emblem):
    grown.commit("Add " + "long words " * 30, {"big.py": "x = 1\n" * 400})

    for number in range(3):
        grown.commit(f"Handle missing {number} " + "limit " * 30, {"big.py": f"x = {number}\n"})

    output = emblem("report", "--repo", grown.path).stdout

    assert max(map(len, output.splitlines())) <= 80
    assert "\x1b" not in output


def test_a_short_history_says_so(repo, emblem):
    repo.commit("Start", {"a.py": "x = 1\n"})

    assert "little to go on" in emblem("report", "--repo", repo.path).stdout


def test_strangers_text_stays_text(repo, emblem):
    repo.commit(
        HOSTILE, {"a.py": "".join(f"if a{n}: b{n}()\n" for n in range(300))}, author="=1+1 <a@example.org>"
    )

    table = emblem("commits", "--repo", repo.path).stdout
    markdown = emblem("report", "--repo", repo.path, "--format", "markdown").stdout

    assert ",'=1+1,'=cmd" in table
    assert "\x1b" not in table + markdown + emblem("report", "--repo", repo.path, color=False).stdout
    assert "`` =cmd|" in markdown
    assert "```mermaid" in markdown


def test_nothing_is_written_in_the_clone(grown, emblem):
    def snapshot():
        return {path: path.stat().st_mtime_ns for path in grown.path.rglob("*")}

    grown.write({"new.py": "x = 1\n"})
    before = snapshot()
    for command in (["report"], ["risk", "HEAD~3..HEAD"], ["risk", "--staged"], ["szz"]):
        assert emblem(*command, "--repo", grown.path).exit_code == 0

    assert snapshot() == before


def test_a_url_is_mirrored_and_kept_up_to_date(repo, emblem):
    repo.commit("Start", {"a.py": "x = 1\n"})
    assert "1 commit " in emblem("scan", "--repo", f"file://{repo.path}").stdout
    repo.commit("More", {"a.py": "x = 2\n"})

    assert "2 commits" in emblem("scan", "--repo", f"file://{repo.path}").stdout


def test_damaged_models_are_rebuilt(grown, emblem, settings):
    before = emblem("commits", "--repo", grown.path).stdout
    models = list(settings.home.rglob("*.joblib"))
    for path in models:
        path.write_bytes(path.read_bytes()[:50])

    assert emblem("commits", "--repo", grown.path).stdout == before
    assert models
    assert all(path.stat().st_size > 50 for path in models)


def test_another_installations_model_file_is_not_loaded(tmp_path):
    ModelFiles(tmp_path, tmp_path / "theirs.key").save("risk", [1])

    assert ModelFiles(tmp_path, tmp_path / "theirs.key").load("risk") == [1]
    assert ModelFiles(tmp_path, tmp_path / "ours.key").load("risk") is None


def test_a_model_is_not_loaded_once_a_shipped_table_has_changed(tmp_path, monkeypatch):
    table = tmp_path / "fixes/prior.tsv"
    table.parent.mkdir()
    table.write_text("fix\t1\n")
    monkeypatch.setattr(model_files, "SHIPPED", tmp_path)
    monkeypatch.setattr(model_files, "model_versions", model_files.model_versions.__wrapped__)
    files = ModelFiles(tmp_path, tmp_path / "key")
    files.save("risk", [1])
    assert files.load("risk") == [1]

    table.write_text("fix\t2\n")

    assert files.load("risk") is None


def test_bad_input_gets_one_line(repo, emblem, tmp_path):
    assert_refused(emblem("scan", "--repo", tmp_path), "not a git repository")
    assert_refused(emblem("scan", "--repo", tmp_path / "absent"), "not a git repository")
    assert_refused(emblem("scan", "--repo", "someone/something"), "someone/something")
    assert_refused(emblem("scan", "--repo", repo.path), "no commits")
    repo.commit("Start", {"a.py": "x = 1\n"})
    assert_refused(emblem("risk", "nonesuch", "--repo", repo.path), "nonesuch")
    assert_refused(emblem("risk", "--repo", repo.path, "--", "--output=x"), "unknown revision")
    assert_refused(emblem("report", "--since", "soon", "--repo", repo.path), "soon")
    assert_refused(emblem("report", "--output", tmp_path / "no/file", "--repo", repo.path), "cannot write")
    assert_refused(emblem("--nonesuch"), "nonesuch")


def test_a_password_in_a_url_is_never_shown_or_stored(emblem, settings):
    result = emblem("scan", "--repo", "http://ada:hunter2@127.0.0.1:9/o/r.git")

    assert_refused(result, "cannot fetch")
    assert "hunter2" not in result.stderr
    assert not any(b"hunter2" in path.read_bytes() for path in settings.home.rglob("*") if path.is_file())


@pytest.mark.parametrize("name", ["HEAD~1:a.py", "HEAD~1^{tree}", "HEAD~1", "HEAD"])
def test_a_missing_object_is_named(repo, emblem, name):
    for number in range(3):
        repo.commit("Work", {"a.py": f"x = {number}\n"})
    missing = repo.git("rev-parse", name)
    (repo.path / ".git/objects" / missing[:2] / missing[2:]).unlink()

    assert_refused(emblem("scan", "--repo", repo.path), missing)


def test_a_database_from_a_newer_release_is_left_alone(repo, emblem, open_project):
    repo.commit("Start", {"a.py": "x = 1\n"})
    with open_project(repo.path).engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    assert_refused(emblem("scan", "--repo", repo.path), "newer Emblem")


def test_every_command_has_an_example(emblem):
    def paths(command, path):
        yield path
        if isinstance(command, click.Group):
            for name in command.list_commands(None):
                yield from paths(command.get_command(None, name), [*path, name])

    for path in paths(root_command, []):
        assert "Example" in emblem(*path, "--help").stdout, path


@pytest.mark.parametrize(
    ("command", "heavy"), [(["--help"], "numpy sqlalchemy"), (["risk"], "sklearn scipy alembic")]
)
def test_quick_commands_load_no_slow_library(grown, emblem, command, heavy):
    emblem("risk", "--repo", grown.path)
    script = "import sys; from bot.cli.main import emblem; emblem(standalone_mode=False); print(*sys.modules)"

    done = subprocess.run(
        [sys.executable, "-c", script, *command], cwd=grown.path, capture_output=True, text=True
    )

    loaded = done.stdout.splitlines()[-1].split()
    assert "bot.cli.risk" in loaded
    assert set(heavy.split()).isdisjoint(loaded)
