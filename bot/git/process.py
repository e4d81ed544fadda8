"""Running git."""

import os
import re
import subprocess
from collections.abc import Mapping
from typing import IO

from bot.errors import EmblemError

# Variables about reaching a remote. The others (GIT_DIR in a hook, GIT_DIFF_OPTS) would change what we read.
KEPT_VARIABLES = ("GIT_SSL_", "GIT_SSH", "GIT_ASKPASS", "GIT_PROXY_", "GIT_EXEC_PATH", "GIT_CONFIG_")
OBJECT_ID = re.compile(r"\b[0-9a-f]{40}(?:[0-9a-f]{24})?\b")


class GitError(EmblemError):
    pass


def environment(extra: Mapping[str, str] = {}) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("GIT_", "EMBLEM_")) or name.startswith(KEPT_VARIABLES)
    }
    read_only = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_NO_REPLACE_OBJECTS": "1"}
    return {**inherited, **read_only, "LC_ALL": "C", **extra}


def git(*args: str, env: Mapping[str, str] = {}, stdin: bytes = b"", into: IO[bytes] | None = None) -> bytes:
    """Output spooled `into` a file is wanted later, so that git gives way to its reader."""
    try:
        done = subprocess.run(
            ["nice", "-n", "10", "git", *args] if into else ["git", *args],
            input=stdin,
            stdout=into or subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment(env),
        )
    except FileNotFoundError as error:
        raise EmblemError("git is not installed, or not on the PATH") from error
    if done.returncode:
        raise GitError(_cause(text(done.stderr)) or f"git stopped with status {done.returncode}")
    return done.stdout


def _cause(stderr: str) -> str:
    if re.search("unable to read|could not read|bad object|missing|corrupt", stderr, re.I) and (
        found := OBJECT_ID.search(stderr)
    ):
        return f"git object {found[0]} is missing or damaged; Emblem needs a complete clone"
    lines = stderr.strip().splitlines()
    fatal = [line.removeprefix("fatal: ") for line in lines if line.startswith("fatal: ")]
    return next(iter(fatal or lines), "")


def text(raw: bytes) -> str:
    return raw.decode(errors="replace")
