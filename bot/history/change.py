"""A pull request, a range or the staged files, examined against a scanned history that it leaves as it is."""

import os
import time
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from bot.errors import EmblemError
from bot.git.clone import Clone
from bot.git.objects import Header, Objects
from bot.git.patch import PATCH, SETTINGS, FileDiff, parse_diff
from bot.git.spool import readable
from bot.history.blame.edits import names_in
from bot.history.blame.lines import NOBODY
from bot.history.cache import HistoryCache
from bot.history.conventions import Conventions
from bot.history.history import History
from bot.history.order import landing_order
from bot.history.records import Commit, Rewrite
from bot.history.scanner import Scanner
from bot.history.summary import rewrites, summarise
from bot.history.szz.clues import Clues, gather_clues


@dataclass(frozen=True)
class Examined:
    commit: Commit
    known: int  # How many of the history's commits came before it.


@dataclass(frozen=True)
class Change:
    base: str  # The merge base. Empty for a repository's first commit.
    head: str  # Empty for staged files.
    commits: list[Examined]  # Without merges, oldest first.
    whole: Examined  # One diff from the base to the head.
    rewrites: list[Rewrite]
    clues: Clues


def examine(
    clone: Clone, history: History, cache: HistoryCache, scratch: Path, base: str | None, head: str | None
) -> Change:
    """Without a `base`, the change is the commit `head`. Without a `head`, it is what is staged on `base`."""
    with Objects(clone, scratch, history.tip) as objects:
        if head is None:
            assert base is not None
            now = int(time.time())
            shas, diffs, header = [], _staged(clone, base), Header(now, now, "", "", "")
        else:
            base = _merge_base(objects, base, head) if base else _first_parent(objects, head)
            shas = [sha for sha, parents in objects.parents(head, base).items() if len(parents) < 2]
            diffs = readable(next(objects.diffs([f"{head} {base}".strip()])))
            header = objects.headers([head])[0]
        conventions = Conventions.at(objects, history.tip)
        parents = objects.parents(head or base, history.tip)
        order = landing_order(head or base, parents, {step.sha for step in history.steps})
        new = {sha: parents[sha] for sha in order}
        scanner = Scanner(objects, cache, conventions, history.steps, history.commits, new)
        deque(scanner.scan(), maxlen=0)

        commits, landed = scanner.commits, len(history.commits)
        positions = sorted(scanner.steps[scanner.step_of[sha]].count - 1 for sha in shas)
        known = min([landed, *positions])
        if positions:
            message = "\n\n".join(commits[position].message.strip() for position in positions)
            last = commits[positions[-1]]
            header = header._replace(author=last.author, email=last.email, message=message)
        is_boundary = head in objects.boundary
        files = scanner.ownership.read(
            [] if is_boundary else diffs, scanner.step_of.get(base), NOBODY, NOBODY
        )
        names = names_in(files)
        whole = summarise(head or "", header, commits[min(known, landed - 1)].clock, files, names, objects)

    return Change(
        base=base,
        head=head or "",
        commits=[_examined(commits[p], min(p, landed)) for p in positions],
        whole=_examined(whole, known),
        rewrites=rewrites(files, known),
        clues=gather_clues(whole, files, names, known, known),
    )


def _examined(commit: Commit, known: int) -> Examined:
    rewritten = {owner: lines for owner, lines in commit.rewritten.items() if owner < known}
    return Examined(replace(commit, rewritten=rewritten), known)


def _merge_base(objects: Objects, base: str, head: str) -> str:
    if found := objects.merge_base(base, head):
        return found
    raise EmblemError(f"{base[:7]} and {head[:7]} have no commit in common in this clone")


def _first_parent(objects: Objects, sha: str) -> str:
    return "".join(objects.parents(sha, None, most=1)[sha][:1])


def _staged(clone: Clone, base: str) -> list[FileDiff]:
    # During `git commit -a`, the hook is given a temporary index.
    index = (
        {"GIT_INDEX_FILE": str(Path(name).resolve())} if (name := os.environ.get("GIT_INDEX_FILE")) else {}
    )
    options = ("--cached", "--ita-invisible-in-index", "--diff-filter=u", "--submodule=short", *PATCH)
    output = clone.run(*SETTINGS, "diff-index", *options, base, "--", env=index)
    return parse_diff(output, 0, len(output))
