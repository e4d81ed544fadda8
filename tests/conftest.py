import os
import shutil

import pytest
from click.testing import CliRunner

from bot.cli import common, main
from bot.settings import Settings
from tests.histories import grow
from tests.repos import Repo

pytest_plugins = ["tests.app", "tests.browser"]


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """No test sees the developer's data or settings, or can reach the real GitHub."""
    for name in [name for name in os.environ if name.startswith("EMBLEM_") and "_TEST_" not in name]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("EMBLEM_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("EMBLEM_GITHUB_URL", "http://127.0.0.1:9")


@pytest.fixture
def settings():
    return Settings.from_environment()


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture(scope="session")
def _grown_once(tmp_path_factory):
    return grow(Repo(tmp_path_factory.mktemp("grown")), commits=400, seed=1)


@pytest.fixture
def grown(_grown_once, tmp_path):
    shutil.copytree(_grown_once.path, tmp_path / "grown")
    copy = Repo(tmp_path / "grown")
    copy.time = _grown_once.time
    return copy


@pytest.fixture
def emblem():
    def run(*args, **options):
        return CliRunner().invoke(main.emblem, list(map(str, args)), catch_exceptions=False, **options)

    return run


@pytest.fixture
def open_project():
    return lambda path: common.open_project(str(path))
