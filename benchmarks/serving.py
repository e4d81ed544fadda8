"""What the benchmarks of the server share."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from tests.handlers.helpers import copy_of
from tests.histories import grow
from tests.repos import Repo
from tests.standin.hub import Hub


@contextmanager
def stand_in() -> Iterator[Hub]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, closing(Hub(folder)) as hub:
        yield hub
        assert not hub.violations, hub.violations


def small_repositories(hub: Hub, count: int) -> list[tuple[Any, Repo]]:
    """Each with a maintainer's clone, and two to an installation."""
    original, pairs = grow(Repo(hub.directory / "original"), commits=100, seed=1), []
    for number in range(count):
        work = copy_of(original, hub.directory / f"work{number}")
        pairs.append((hub.host(f"acme/r{number}", work.path, installation=number // 2 + 1), work))
    return pairs
