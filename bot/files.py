"""Writing files safely when other processes share the home."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

from bot.errors import EmblemError


def make_private_directory(path: Path) -> None:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise EmblemError(f"cannot create the data directory {path}: {error.strerror}") from error


def make_private(path: Path) -> None:
    """Take away other users' access, if the file is still there and ours to change."""
    with suppress(OSError):
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o7700)


def write_atomically(path: Path, content: bytes, is_rebuildable: bool = False) -> None:
    """Readers see the old file or the whole new one, which only its owner can read."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as draft:
            draft.write(content)
            if not is_rebuildable:
                draft.flush()
                os.fsync(descriptor)
        Path(name).replace(path)
    except OSError:
        Path(name).unlink(missing_ok=True)  # Or each retry would keep a full disk full.
        raise


def exclusive(path: Path) -> BaseFileLock:
    """A lock between threads and processes, which a crash releases."""
    return FileLock(path)
