"""Which history a clone holds."""

from collections.abc import Collection

from bot.git.clone import Clone
from bot.git.process import GitError, git, text


def present_commits(clone: Clone, shas: Collection[str]) -> set[str]:
    """Those of the whole ids that the clone has."""
    if not shas:
        return set()
    listing = git(*clone.location, "cat-file", "--batch-check", stdin="\n".join([*shas, ""]).encode())
    return {fields[0] for fields in map(str.split, text(listing).splitlines()) if fields[1:2] == ["commit"]}


def authorships(clone: Clone) -> dict[tuple[int, str], str]:
    """Each commit that HEAD reaches, by its author date and subject."""
    try:
        listing = text(clone.run("rev-list", "--no-commit-header", "--format=%H %at %s", "HEAD", "--"))
    except GitError:
        return {}
    rows = (line.split(" ", 2) for line in listing.split("\n"))
    return {(int(row[1]), row[2]): row[0] for row in rows if len(row) == 3 and row[1].isdecimal()}
