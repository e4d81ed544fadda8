import pytest

from bot.settings import Settings
from tests.handlers.helpers import copy_of
from tests.histories import grow
from tests.repos import Repo
from tests.standin.drivers import InProcess
from tests.standin.hub import Hub


@pytest.fixture
def hub(tmp_path):
    hub = Hub(tmp_path)
    yield hub
    hub.close()
    assert not hub.violations


@pytest.fixture
def app(hub, monkeypatch):
    for name, value in hub.environment.items():
        monkeypatch.setenv(name, value)
    return InProcess(hub, Settings.from_environment())


@pytest.fixture(scope="session")
def _short_history(tmp_path_factory):
    return grow(Repo(tmp_path_factory.mktemp("short")), commits=40, seed=2, files=4)


@pytest.fixture
def work(_short_history, tmp_path):
    """A maintainer's clone."""
    return copy_of(_short_history, tmp_path / "work")


@pytest.fixture
def hosted(hub, work):
    return hub.host("acme/widgets", work.path)


@pytest.fixture
def installed(app, hosted):
    hosted.install()
    return hosted
