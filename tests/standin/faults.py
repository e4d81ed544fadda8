"""Real troubles for a running server: fetches that hang, a git that fails, and a disk that takes no more."""

import resource
import shutil
import threading
from contextlib import contextmanager


@contextmanager
def hanging_fetches(hub, *repositories):
    """Gives the names of the repositories whose fetch has been held."""
    serve, is_over, held = hub.service.wsgi_app, threading.Event(), set()
    names = {hosted.name for hosted in repositories}

    def hold(environ, respond):
        name, is_git, _ = environ["PATH_INFO"][1:].partition(".git/")
        if is_git and name in names:
            held.add(name)
            is_over.wait()
        return serve(environ, respond)

    hub.service.wsgi_app = hold
    try:
        yield held
    finally:
        hub.service.wsgi_app = serve
        is_over.set()


class WatchedGit:
    """A `git` for the front of a server's PATH, which counts its runs and can be made to fail."""

    def __init__(self, folder):
        folder.mkdir()
        self.folder, self._log, self._broken = folder, folder / "runs", folder / "broken"
        self._log.touch()
        (folder / "git").write_text(
            f"#!/bin/sh\necho >> '{self._log}'\n"
            f"[ -e '{self._broken}' ] && echo 'fatal: out of order' >&2 && exit 128\n"
            f"exec '{shutil.which('git')}' \"$@\"\n"
        )
        (folder / "git").chmod(0o755)

    def count_runs(self):
        return self._log.stat().st_size

    @contextmanager
    def failing(self):
        self._broken.touch()
        try:
            yield
        finally:
            self._broken.unlink()


@contextmanager
def unable_to_write(pid):
    """The kernel refuses that process every write to a file, as on a full disk. Linux only."""
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, before)
