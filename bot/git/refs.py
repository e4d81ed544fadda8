"""Tags and branches, and the commits that only they reach."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec import Struct

from bot.git.clone import Clone
from bot.git.process import git, text

# `cherry-pick -x`, the stable kernel's and DPDK's forms, and plain words.
PICKED_FROM = re.compile(
    r"(?:cherry[- ]pick(?:ed)?(?: from| of)?|back-?port(?:ed from| of)?|upstream(?:-commit)?:?)"
    r"\s+(?:commit:?\s+)?([0-9a-f]{7,64})\b|\bcommit ([0-9a-f]{7,64}) upstream",
    re.IGNORECASE,
)


class Ref(NamedTuple):
    name: str  # In full.
    sha: str
    date: int  # When its commit was made.


class SideCommit(Struct, array_like=True, gc=False):
    sha: str
    parents: list[str]
    date: int
    authored: int
    email: str
    subject: str
    picked_from: list[str]  # Ids, or their starts.


def list_refs(clone: Clone) -> list[Ref]:
    """Branches, remote-tracking branches and tags that point to commits."""
    fields = "%(refname) %(if)%(*objectname)%(then){0}%(else){1}%(end)"
    about = "%({0}objecttype) %({0}objectname) %({0}committerdate:unix)"
    layout = fields.format(about.format("*"), about.format(""))
    listing = clone.run("for-each-ref", f"--format={layout}", "refs/heads", "refs/remotes", "refs/tags")
    rows = (line.split(" ") for line in text(listing).split("\n"))
    return [Ref(row[0], row[2], int(row[3] or 0)) for row in rows if row[1:2] == ["commit"]]


def side_commits(clone: Clone, heads: Collection[str], tip: str) -> list[SideCommit]:
    """What `heads` reach and `tip` does not, children before parents."""
    options = ("--topo-order", "--format=%x00%H%n%P%n%ct%n%at%n%ae%n%B%x00", "--stdin")
    listing = git(*clone.location, "rev-list", *options, stdin="\n".join([*heads, f"^{tip}", ""]).encode())
    commits = []
    for record in text(listing).split("\0")[1::2]:  # Between them are git's own "commit" lines.
        sha, parents, date, authored, email, message = record.split("\n", 5)
        picked = [(first or second).lower() for first, second in PICKED_FROM.findall(message)]
        subject = message.lstrip().partition("\n")[0].strip()
        commits.append(
            SideCommit(sha, parents.split(), int(date or 0), int(authored or 0), email, subject, picked)
        )
    return commits


def patch_ids(clone: Clone, shas: Sequence[str], paths: Collection[str]) -> dict[str, str]:
    """For each commit that edits these files, git's id for that edit, without its context."""
    diff = ("--literal-pathspecs", "diff-tree", "--stdin", "-p", "-U0", "--root", "--", *paths)
    patches = git("--git-dir", str(clone.git_dir), *diff, stdin="\n".join([*shas, ""]).encode())
    listing = text(git(*clone.location, "patch-id", "--stable", stdin=patches)) if patches else ""
    return {sha: patch for patch, sha in map(str.split, listing.splitlines())}
