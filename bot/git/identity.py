"""Recognising a history, and a commit that has been given another id."""

import re
import zlib
from collections.abc import Collection
from typing import NamedTuple

from bot.git.clone import Clone
from bot.git.process import GitError, git, text

SAMPLED_LINES = 24
SHORTEST_TELLING_LINE = 4
SURVIVING_SHARE = 0.6  # Later commits of the same squash may have changed some of its lines again.


class Checksums(NamedTuple):
    """Of a commit's changed lines. Answers store them, so the way that they are made never changes."""

    lines: int
    added: set[int]
    deleted: set[int]
    files: set[int]  # Of each file's whole edit, for a commit that has no telling line.

    def sketch(self) -> list[int]:
        """A bottom-k sample."""
        return sorted(self.added or self.deleted or self.files)[:SAMPLED_LINES]

    def holds(self, sketch: Collection[int]) -> bool:
        return len((self.added | self.deleted | self.files).intersection(sketch)) >= SURVIVING_SHARE * len(
            sketch
        )


def checksums(clone: Clone, sha: str) -> Checksums:
    """Every file is read as text, so no attribute can hide its lines."""
    count, telling, files = 0, set[bytes](), set[int]()
    for section in re.split("^diff --git ", clone.show(sha, as_text=True), flags=re.M)[1:]:
        names, *rest = section.split("\n")
        changed = (line for line in rest if line.startswith(("+", "-")) and line[:4] not in ("+++ ", "--- "))
        lines = ["".join(line.split()) for line in changed]
        files.add(zlib.crc32("\n".join([names, *lines]).encode(errors="replace")))
        if "\0" not in section:
            count += len(lines)
            telling.update(
                line.encode(errors="replace") for line in lines if len(line) > SHORTEST_TELLING_LINE
            )
    added, deleted = (
        {zlib.crc32(line) for line in telling if line.startswith(sign)} for sign in (b"+", b"-")
    )
    return Checksums(count, added, deleted, files)


def present_commits(clone: Clone, shas: Collection[str]) -> set[str]:
    """Those of the whole ids that the clone has."""
    if not shas:
        return set()
    listing = git(*clone.location, "cat-file", "--batch-check", stdin="\n".join([*shas, ""]).encode())
    return {fields[0] for fields in map(str.split, text(listing).splitlines()) if fields[1:2] == ["commit"]}


def authorships(clone: Clone) -> dict[tuple[int, str], str]:
    """Each commit that HEAD reaches, by its author date and subject."""
    try:
        listing = text(clone.run("rev-list", "--format=%H %at %s", "HEAD", "--"))
    except GitError:
        return {}
    rows = (line.split(" ", 2) for line in listing.split("\n"))
    return {(int(row[1]), row[2]): row[0] for row in rows if len(row) == 3 and row[1].isdecimal()}
