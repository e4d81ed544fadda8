"""Writing files safely when other processes share the home."""

import os
import tempfile
from pathlib import Path

from filelock import BaseFileLock, FileLock

from bot.errors import EmblemError


def make_private_directory(path: Path) -> None:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise EmblemError(f"cannot create the data directory {path}: {error.strerror}") from error


def write_atomically(path: Path, content: bytes, is_rebuildable: bool = False) -> None:
    """Readers see the old file or the whole new one, which only its owner can read."""
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        draft.write(content)
        if not is_rebuildable:
            draft.flush()
            os.fsync(draft.fileno())
    Path(draft.name).replace(path)


def exclusive(path: Path) -> BaseFileLock:
    """A lock between threads and processes, which a crash releases."""
    return FileLock(path)
