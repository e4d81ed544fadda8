"""The running total of a pending change, whose diffs may each be within the limits."""

import time

from bot.git import limits
from bot.git.limits import ChangeTooLarge
from bot.git.spool import Diff


class Budget:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._files = self._path_bytes = self._lines = 0

    def charge(self, diff: Diff, has_patches: bool) -> Diff:
        """Raises before the work that would pass a limit. A mere listing, as of a merge, is little work."""
        for file in diff if isinstance(diff, list) else ():
            self._path_bytes += len(file.path) + sum(map(len, file.old_paths))
            self._files += has_patches
            if file.has_text:
                self._lines += sum(hunk.added + hunk.deleted for hunk in file.hunks[0])
        if self._files > limits.MAX_CHANGE_FILES or self._path_bytes > limits.MAX_CHANGE_PATHS:
            raise ChangeTooLarge("its commits together change too many files")
        if self._lines > limits.MAX_CHANGE_LINES:
            raise ChangeTooLarge(f"its commits together change over {limits.MAX_CHANGE_LINES:,} lines")
        if time.monotonic() - self._started > limits.CHANGE_SECONDS:
            raise ChangeTooLarge(f"reading it takes over {limits.CHANGE_SECONDS} s")
        return diff
