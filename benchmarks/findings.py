"""Findings on real history: how often each fires, and whether undone fixes and hidden files are caught."""

import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from benchmarks.common import clone, open_clone, print_table
from bot.analysis.findings.finder import find
from bot.analysis.findings.finding import Finding, Kind
from bot.analysis.pipeline import retrain
from bot.analysis.snapshot import Snapshot
from bot.git.clone import Clone
from bot.history.records import Commit
from bot.project.project import Project
from models.references import named_causes

# The rules were written while reading the first group's findings, and never the second's.
READ = ("pallets/flask", "pallets/click", "gin-gonic/gin", "jhy/jsoup", "vitejs/vite")
UNREAD = (
    "iproute2/iproute2",
    "linux-rdma/rdma-core",
    "swaywm/sway",
    "goreleaser/goreleaser",
    "element-hq/synapse",
)
RECENT_COMMITS, FIXES_UNDONE = 2000, 60
DECLARED_FIX = re.compile(r"(?:(?!chore|docs|test)[\w/.-]+: )?fix(?:e[sd])?\b", re.IGNORECASE)
MEASURED = [kind for kind in Kind if kind != Kind.SENSITIVE_PATH]  # That one needs a setting.


def main(names: list[str]) -> None:
    rates, caught = [], []
    for name in names:
        with tempfile.TemporaryDirectory() as home:
            project = open_clone(home, name)
            snapshot = retrain(project)
            recent = range(len(snapshot.history.commits))[-RECENT_COMMITS:]
            rates.append([name, *firing_rates(snapshot, recent)])
            undone = list(undone_fixes(project, snapshot, recent, clone(name), Path(home)))
            caught.append([name, len(undone), *map(sum, zip(*undone, strict=True))])
            caught[-1] += hidden_files(snapshot, recent)
    print_table("Share of recent commits with a finding", ["Project", *MEASURED, "Raises the level"], rates)
    caught.append(["All", *map(sum, list(zip(*caught, strict=True))[1:])])
    header = ["Project", "Fixes undone", "Labelled as fixes", "Caught", "Companions named", "The hidden file"]
    print_table("Planted faults", header, caught)


def firing_rates(snapshot: Snapshot, positions: range) -> list[str]:
    found = find(snapshot, [snapshot.history.commits[p] for p in positions], positions)
    counts = [sum(any(each.kind == kind for each in some) for some in found) for kind in MEASURED]
    counts.append(sum(any(each.kind.raises_level for each in some) for some in found))
    return [f"{count / len(found):.1%}" for count in counts]


def undone_fixes(
    project: Project, snapshot: Snapshot, positions: range, source: Path, home: Path
) -> Iterator[tuple[bool, bool]]:
    """Reverses fixes on top of the tip under a neutral message, and yields (is labelled a fix, is caught).

    A fix is a commit to the product whose author calls it one, whatever Emblem's label. One that no longer
    reverses cleanly there is reversed on top of itself.
    """
    scratch, tip = home / "scratch.git", snapshot.history.tip
    subprocess.run(["git", "clone", "--quiet", "--bare", "--shared", source, scratch], check=True)
    project.clone = Clone.at(scratch)
    fixes = [commit for p in positions if is_declared_fix(commit := snapshot.history.commits[p])]
    for fix in random.Random(0).sample(fixes, min(len(fixes), FIXES_UNDONE)):
        for base in (tip, fix.sha):
            if head := reverse(scratch, base, fix):
                whole = project.change(base, head).whole
                (found,) = find(snapshot, [whole.commit], [whole.known])
                is_fix = bool(snapshot.labels.is_fix[snapshot.history.position[fix.sha]])
                yield is_fix, any(is_about(each, fix, snapshot) for each in found)
                break


def is_declared_fix(commit: Commit) -> bool:
    is_declared = DECLARED_FIX.match(commit.subject) or named_causes(commit.message)
    return bool(is_declared) and any(file.alters_product for file in commit.files)


def is_about(finding: Finding, fix: Commit, snapshot: Snapshot) -> bool:
    """Whether it says that this fix, or a cherry-pick of it, is undone."""
    if not finding.sha or finding.kind != Kind.UNDOES_FIX:
        return False
    named = snapshot.history.commits[snapshot.history.position[finding.sha]]
    return named.patch_id == fix.patch_id or named.subject == fix.subject


def reverse(scratch: Path, base: str, fix: Commit) -> str | None:
    """A commit on `base` that takes back the fix's product files."""
    identity = {f"GIT_{role}_{key}": "x" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}

    def git(*args: str, stdin: bytes = b"") -> bytes:
        command = ["git", "-C", str(scratch), *args]
        return subprocess.run(
            command, input=stdin, env=os.environ | identity, capture_output=True, check=True
        ).stdout

    paths = [
        path for file in fix.files if file.kind.is_product for path in (file.path, file.old_path) if path
    ]
    git("read-tree", base)
    try:
        git("apply", "--cached", "-R", stdin=git("diff-tree", "-p", "-M", fix.sha, "--", *paths))
    except subprocess.CalledProcessError:
        return None
    return (
        git("commit-tree", git("write-tree").decode().strip(), "-p", base, "-m", "Tidy up").decode().strip()
    )


def hidden_files(snapshot: Snapshot, positions: range) -> list[int]:
    """With one file hidden from each commit of several: how often a companion is named, and is that file."""
    rng, commits = random.Random(0), snapshot.history.commits
    hidden = {p: rng.choice(commits[p].files) for p in positions if len(commits[p].files) > 1}
    partial = [replace(commits[p], files=[f for f in commits[p].files if f is not hidden[p]]) for p in hidden]
    named = [
        finding.path == file.path
        for file, found in zip(hidden.values(), find(snapshot, partial, list(hidden)), strict=True)
        for finding in found
        if finding.kind == Kind.MISSING_COMPANION
    ]
    return [len(named), sum(named)]


if __name__ == "__main__":
    main(sys.argv[1:] or [*READ, *UNREAD])
