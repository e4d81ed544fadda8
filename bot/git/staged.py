"""The diff of what is staged. Only the user's own repository has an index, so git runs there."""

import os
from pathlib import Path
from tempfile import TemporaryFile

from bot.git.clone import Clone
from bot.git.limits import CHANGE_GIT_SECONDS, GIT_MEMORY, MAX_CHANGE_PATCH
from bot.git.patch import PATCH, SETTINGS, FileDiff, parse_diff
from bot.git.process import Git, Quota
from bot.git.spool import mapped

OPTIONS = ("--cached", "--ita-invisible-in-index", "--diff-filter=u", "--submodule=short", *PATCH)


def staged_diff(clone: Clone, base: str, scratch: Path) -> list[FileDiff]:
    # During `git commit -a`, the hook is given a temporary index.
    index = os.environ.get("GIT_INDEX_FILE")
    env = {"GIT_INDEX_FILE": str(Path(index).resolve())} if index else {}
    args = [*clone.location, *SETTINGS, "diff-index", *OPTIONS, base, "--"]
    with TemporaryFile(dir=scratch) as spool:
        Git(args, env, spool, Quota(CHANGE_GIT_SECONDS, GIT_MEMORY, MAX_CHANGE_PATCH)).finish()
        with mapped(spool) as output:
            return parse_diff(output, 0, len(output))
