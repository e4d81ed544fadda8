"""The home directory, and the database in it, as users really leave them."""

import os
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

from bot.settings import Settings
from bot.store.database import damage, open_database
from tests.analysis.labels.corpus import commit_all


@pytest.fixture
def answer(repo, emblem):
    commit_all(repo, ["Add a parser", "Tune the parser"])
    return lambda **env: emblem("labels", "set", "HEAD", "not-fix", "--repo", repo.path, env=env)


def readable_by_others(folder):
    found = []
    for path in folder.iterdir():
        if path.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
            found += readable_by_others(path) if path.is_dir() else [path.name] * bool(path.stat().st_size)
    return found


def test_nothing_in_a_home_made_beforehand_is_readable_by_others(answer, settings):
    previous = os.umask(0o022)
    try:
        (settings.home / "repositories").mkdir(parents=True)
        (settings.home / "credentials.json").write_text("restored with cp")
        (settings.home / "notes.txt").write_text("somebody else's")
        answer()
    finally:
        os.umask(previous)
    assert readable_by_others(settings.home) == ["notes.txt"]
    assert stat.S_IMODE(settings.home.stat().st_mode) == 0o755


def test_the_database_file_alone_holds_an_answer_while_another_process_has_it_open(
    answer, repo, settings, emblem, tmp_path
):
    with open_database(settings).connect():
        answer()
        (tmp_path / "restored").mkdir()
        shutil.copy(settings.home / "emblem.sqlite", tmp_path / "restored")
    restored = {"EMBLEM_HOME": str(tmp_path / "restored")}
    assert repo.head in emblem("labels", "export", "--repo", repo.path, env=restored).stdout


@pytest.mark.parametrize("name", ["what?mode=ro", "my%20home", "a#b c", "100%"])
def test_any_name_will_do_for_a_home(answer, tmp_path, name):
    assert answer(EMBLEM_HOME=str(tmp_path / "homes" / name)).exit_code == 0
    assert [path.name for path in (tmp_path / "homes").iterdir()] == [name]
    assert (tmp_path / "homes" / name / "emblem.sqlite").stat().st_size


@pytest.mark.parametrize(
    ("args", "env"),
    [
        (["scan", "--repo", "~typo/x"], {}),
        (["forget", "~typo/x"], {}),
        (["scan"], {"EMBLEM_HOME": "~typo/x"}),
    ],
)
def test_an_unknown_user_s_home_gives_one_line(emblem, args, env):
    result = emblem(*args, env=env)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1) and "~typo" in result.stderr


@pytest.mark.parametrize("table", ["answers", "repositories", "hints"])
def test_a_damaged_page_gives_one_line(answer, repo, settings, emblem, tmp_path, table):
    answer()
    assert damage(open_database(settings)) is None
    copy = tmp_path / "damaged" / "emblem.sqlite"
    copy.parent.mkdir()
    shutil.copy(settings.home / "emblem.sqlite", copy)
    with closing(sqlite3.connect(copy)) as database:
        pages = database.execute("SELECT rootpage FROM sqlite_master WHERE tbl_name = ?", [table]).fetchall()
        (size,) = database.execute("PRAGMA page_size").fetchone()
    with copy.open("r+b") as file:
        for (page,) in pages:
            file.seek((page - 1) * size)
            file.write(b"\xff" * size)
    result = emblem("scan", "--repo", repo.path, env={"EMBLEM_HOME": str(copy.parent)})
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1) and "is damaged" in result.stderr
    assert "is damaged" in damage(open_database(Settings(copy.parent, f"sqlite:///{copy}")))


def test_an_unreadable_answer_gives_one_line(answer, repo, settings, emblem):
    answer()
    with open_database(settings).begin() as connection:
        connection.exec_driver_sql("UPDATE answers SET trace = substr(trace, 9)")
    result = emblem("labels", "export", "--log", "--repo", repo.path)
    assert result.exit_code == 2 and f"the answer about {repo.head[:7]} cannot be read" in result.stderr
