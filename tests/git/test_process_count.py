"""Starting git is most of what a small check costs."""

import pytest

from bot.git.process import Git
from tests.handlers.helpers import commit_unclear, edit


@pytest.fixture
def started(monkeypatch):
    commands, start = [], Git.__init__

    def record(self, args, *rest, **options):
        commands.append(args)
        start(self, args, *rest, **options)

    monkeypatch.setattr(Git, "__init__", record)
    return commands


def test_a_pull_request_needs_at_most_15_gits(work, installed, started):
    work.git("checkout", "-q", "-b", "topic")
    for number in range(3):
        edit(work, f"Add setting {number}")
    started.clear()

    installed.open_pull()

    assert len(installed.checks("risk")) == 1
    assert 0 < len(started) <= 15, "\n".join(map(" ".join, started))


def test_so_does_one_that_is_also_asked_about(work, installed, started):
    commit_unclear(work, 1)
    started.clear()

    installed.open_pull()

    assert installed.checks("label")
    assert len(started) <= 15, "\n".join(map(" ".join, started))
