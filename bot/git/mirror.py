"""Bare copies of remote repositories."""

import base64
import os
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from bot.errors import EmblemError
from bot.files import exclusive, make_private_directory
from bot.git.address import parse_address
from bot.git.clone import Clone
from bot.git.process import Git, GitError, GitTimeout, git, guarded_group, text

# A fetch gets FETCH_SECONDS, and more for what it has received: a large one may finish, a trickle may not.
FETCH_SECONDS = 120
SLOWEST_FETCH = 20_000  # Bytes a second.
LONGEST_FETCH = 4 * 3600
MOST_PACKS = 200  # Each fetch adds one.
SETTINGS = {
    "fetch.unpackLimit": "1",  # One file and one fsync, whose growth shows the progress.
    "core.logAllRefUpdates": "false",  # A reflog would quote the address.
    "gc.bigPackThreshold": "256m",
    "protocol.ext.allow": "never",
}
FETCH = ("--quiet", "--no-tags", "--prune", "--no-write-fetch-head", "--update-shallow", "--no-auto-gc")
OTHER_HASH = re.compile("mismatched algorithms|object format")


class FetchError(EmblemError):
    """Trying again may work."""


def without_credentials(url: str) -> str:
    """The only form of an address that may be stored or shown. `fetch` takes the one that the user gave."""
    return parse_address(url).public


def fetch(mirror: Path, url: str, refspecs: Sequence[str], token: str | None = None) -> Clone:
    """The token travels in git's environment alone, so no process list or file ever shows it."""
    address = parse_address(url)
    make_private_directory(mirror)
    with exclusive(mirror / "fetching"):
        # Whatever is left of these belongs to a fetch that was killed.
        for pattern in ("*.lock", "refs/**/*.lock", "reftable/*.lock", "objects/pack/tmp_*"):
            for stale in mirror.glob(pattern):
                stale.unlink(missing_ok=True)
        if not (mirror / "objects").exists():
            _create(mirror, "sha1")
        remote = _Remote(mirror, address.for_git, token)
        try:
            try:
                remote.fetch(refspecs)
            except GitError as error:
                if not OTHER_HASH.search(str(error)):
                    raise
                _create(mirror, "sha1" if "sha256" in (mirror / "config").read_text() else "sha256")
                remote.fetch(refspecs)
        except (GitError, GitTimeout) as error:
            raise FetchError(f"cannot fetch {address.public}: {address.redact(str(error))}") from None
        if len(list(mirror.glob("objects/pack/*.pack"))) > MOST_PACKS:
            with suppress(GitError, GitTimeout):  # The mirror is only slower for it.
                remote.run("gc", "--quiet", allowance=lambda: LONGEST_FETCH)
    return Clone.mirror(mirror)


def _create(mirror: Path, hashing: str) -> None:
    """The formats are stated, because git's defaults change with its version and the user's settings."""
    for old in mirror.iterdir():
        if old.name != "fetching":
            shutil.rmtree(old) if old.is_dir() else old.unlink()
    # Before 2.45 git has no reftable, and ignores this.
    env = {"GIT_DEFAULT_REF_FORMAT": "reftable" if _ignores_case(mirror) else "files"}
    git("init", "--quiet", "--bare", "--template=", f"--object-format={hashing}", str(mirror), env=env)


def _ignores_case(mirror: Path) -> bool:
    return (mirror / "FETCHING").exists()


class _Remote:
    def __init__(self, mirror: Path, url: str, token: str | None) -> None:
        self._mirror, self._url = mirror, url
        self._env = _environment(url, token)
        # Only the terminal's own process group can ask a person for a password.
        self._may_prompt = token is None and _has_terminal()

    def fetch(self, refspecs: Sequence[str]) -> None:
        if _ignores_case(self._mirror) and not (self._mirror / "reftable").exists():
            refspecs = [*refspecs, *(f"^{ref}" for ref in self._case_twins())]
        before = self._packed_bytes()

        def allowance() -> float:
            return min(FETCH_SECONDS + max(self._packed_bytes() - before, 0) / SLOWEST_FETCH, LONGEST_FETCH)

        self.run("fetch", *FETCH, "--end-of-options", self._url, *refspecs, allowance=allowance)

    def run(self, *args: str, allowance: Callable[[], float]) -> bytes:
        with nullcontext() if self._may_prompt else guarded_group() as group:
            return Git(["--git-dir", str(self._mirror), *args], self._env, group=group).finish(b"", allowance)

    def _case_twins(self) -> list[str]:
        """The refs whose file would be another ref's. The default branch keeps its file."""
        patterns = ("HEAD", "refs/heads/*", "refs/tags/*")
        listing = self.run(
            "ls-remote", "--symref", "--", self._url, *patterns, allowance=lambda: FETCH_SECONDS
        )
        refs = re.findall(r"[ \t](refs/[^\s^]+)", text(listing))  # HEAD's target comes first.
        first = {ref.casefold(): ref for ref in reversed(refs)}
        return [ref for ref in refs if first[ref.casefold()] != ref]

    def _packed_bytes(self) -> int:
        total = 0
        for pack in self._mirror.glob("objects/pack/*"):
            with suppress(FileNotFoundError):
                total += pack.stat().st_size
        return total


def _environment(url: str, token: str | None) -> Mapping[str, str]:
    settings = dict(SETTINGS)
    env: dict[str, str] = {}
    if token is not None:
        credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        settings |= {
            f"http.{url}.extraHeader": f"Authorization: Basic {credentials}",
            "credential.helper": "",
        }
        env |= {"GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": ""}
    inherited = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    env["GIT_CONFIG_COUNT"] = str(inherited + len(settings))
    for number, (key, value) in enumerate(settings.items(), start=inherited):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return env


def _has_terminal() -> bool:
    try:
        os.close(os.open("/dev/tty", os.O_RDONLY))
    except OSError:
        return False
    return True
