"""Real git repositories for tests."""

import os
import subprocess
from pathlib import Path

DAY = 86_400
START = 1_600_000_000


class Repo:
    """A work tree whose commits are one day apart, so their ids are the same on every run."""

    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.time = START
        self.git("init", "-q", "-b", "main")

    def git(self, *args, author="Ada <ada@example.org>", date=None, stdin=None, check=True):
        name, _, email = author.rstrip(">").partition(" <")
        identity = {"NAME": name, "EMAIL": email, "DATE": date or f"@{self.time} +0000"}
        env = {
            f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()
        }
        env |= {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        done = subprocess.run(["git", *args], cwd=self.path, env=env, input=stdin, capture_output=True)
        assert not check or done.returncode == 0, done.stderr
        return done.stdout.decode(errors="surrogateescape").strip()

    def write(self, files):
        """Stage `files`: path -> text, bytes, or None to delete."""
        for name, content in files.items():
            target = self.path / name
            if content is None:
                target.unlink()
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.git("add", "-A")

    def commit(self, message, files=None, **identity):
        self.time += DAY
        self.write(files or {})
        options = ("-q", "--allow-empty", "--allow-empty-message", "--cleanup=verbatim", "-F", "-")
        self.git("commit", *options, stdin=message.encode(), **identity)
        return self.head

    def merge(self, branch, message=None):
        self.time += DAY
        self.git("merge", "-q", "--no-ff", "-m", message or f"Merge {branch}", branch)
        return self.head

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")


def code(name, lines=300):
    """Enough new logic to deserve a closer look."""
    return "".join(f"if {name}_{n} > limit_{n}: total_{name} = compute({n})\n" for n in range(lines))
