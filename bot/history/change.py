"""A pull request, a range or the staged files, examined against a scanned history that it leaves as it is."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from bot.errors import EmblemError
from bot.git import limits
from bot.git.clone import SHALLOW_ADVICE, Clone
from bot.git.limits import ChangeTooLarge
from bot.git.objects import Header, Objects
from bot.git.spool import readable
from bot.git.staged import staged_diff
from bot.history.blame.edits import names_in
from bot.history.blame.lines import NOBODY
from bot.history.cache import HistoryCache
from bot.history.conventions import Conventions
from bot.history.history import History
from bot.history.order import Step, landing_order
from bot.history.records import Commit
from bot.history.scanner import Scanner
from bot.history.summary import summarise
from bot.history.szz.clues import Clues, gather_clues

Parents = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Examined:
    commit: Commit
    known: int  # How many of the history's commits came before it.
    pull_request: int = 0  # The one that it has been merged by, as far as the change's own subjects tell.


@dataclass(frozen=True)
class Change:
    base: str  # The merge base. Empty for a repository's first commit.
    head: str  # Empty for staged files.
    commits: list[Examined]  # Without merges, oldest first.
    whole: Examined  # One diff from the base to the head.
    clues: Clues


def examine(
    clone: Clone, history: History, cache: HistoryCache, scratch: Path, base: str | None, head: str | None
) -> Change:
    """Without a `base`, the change is the commit `head`. Without a `head`, it is what is staged on `base`.

    Raises ChangeTooLarge past a limit, and EmblemError if the clone is too shallow to tell.
    """
    with Objects(clone, scratch, history.tip, is_pending=True) as objects:
        newest = head or base
        assert newest
        new = unscanned(objects, history, newest)
        base, inside = _range(objects, history, base, head, new) if head else (newest, {})
        whole_diff = objects.diffs([f"{head} {base}".strip()] if head else [])
        scanner = Scanner(objects, cache, Conventions.saved(cache), history.steps, history.commits, new)
        diffs = readable(next(whole_diff)) if head else staged_diff(clone, base, scratch)
        for step, _, _ in scanner.scan():
            _require_readable(step, inside)

        commits, landed = scanner.commits, len(history.commits)
        steps = [scanner.steps[number] for number in sorted(scanner.step_of[sha] for sha in inside)]
        pulls = _pull_requests(steps, scanner.steps)
        positions = sorted(step.count - 1 for step in steps if not step.is_merge)
        known = min([landed, *positions])
        header = _header(objects, head, [commits[position] for position in positions])
        files = scanner.ownership.read(diffs, scanner.step_of.get(base), NOBODY, NOBODY)
        names = names_in(files)
        whole = summarise(head or "", header, commits[min(known, landed - 1)].clock, files, names, objects)

    return Change(
        base=base,
        head=head or "",
        commits=[_examined(commits[p], min(p, landed), pulls.get(p, 0)) for p in positions],
        whole=_examined(whole, known),
        clues=gather_clues(whole, files, names, known, known),
    )


def _examined(commit: Commit, known: int, pull_request: int = 0) -> Examined:
    rewritten = {owner: lines for owner, lines in commit.rewritten.items() if owner < known}
    return Examined(replace(commit, rewritten=rewritten), known, pull_request)


def _pull_requests(inside: Sequence[Step], steps: Sequence[Step]) -> dict[int, int]:
    """By position, the number of the first pull request that each commit was squashed or merged by."""
    numbers: dict[int, int] = {}
    waiting: list[int] = []
    for step in inside:
        waiting += [] if step.is_merge else [step.count - 1]
        first = steps[step.parents[0]].count if step.is_merge else step.count - 1
        while step.pull_request and waiting and waiting[-1] >= first:
            numbers[waiting.pop()] = step.pull_request
    return numbers


def unscanned(objects: Objects, history: History, head: str) -> Parents:
    """The commits up to `head` that the history lacks, in landing order."""
    if head == history.tip or head in history.position:
        return {}
    parents = objects.parents(head, history.tip, most=limits.MAX_CHANGE_COMMITS + 1)
    if len(parents) > limits.MAX_CHANGE_COMMITS:
        raise ChangeTooLarge(f"it brings over {limits.MAX_CHANGE_COMMITS:,} commits")
    return {sha: parents[sha] for sha in landing_order(head, parents, {step.sha for step in history.steps})}


def _range(
    objects: Objects, history: History, base: str | None, head: str, new: Parents
) -> tuple[str, Parents]:
    """Where the change starts, and its commits."""
    if base is None:
        inside: Parents = {head: new[head]} if head in new else objects.parents(head, None, most=1)
        start = "".join(inside[head][:1])
        if len(inside[head]) > 1:
            inside = objects.parents(head, start)
    else:
        start = objects.merge_base(base, head) or ""
        if not start:
            where = f"this shallow clone; {SHALLOW_ADVICE}" if objects.boundary else "this clone"
            raise EmblemError(f"{base[:7]} and {head[:7]} have no commit in common in {where}")
        inside = new if base == history.tip and _grows_from(new, start) else objects.parents(head, start)
    if objects.boundary and (cut := _cut_off(objects, base, start, inside)):
        raise EmblemError(
            f"this shallow clone lacks what came before {cut[:7]}, so the change is unknown; {SHALLOW_ADVICE}"
        )
    for step in history.steps if inside.keys() - new.keys() else ():
        _require_readable(step, inside)
    return start, inside


def _grows_from(new: Parents, start: str) -> bool:
    return all(parent == start or parent in new for parents in new.values() for parent in parents)


def _cut_off(objects: Objects, base: str | None, start: str, inside: Parents) -> str | None:
    """A commit whose missing parents may change what the range holds."""
    suspects = sorted(objects.boundary & inside.keys())
    if base and base != start and (on_base := objects.boundary & objects.parents(base, start).keys()):
        # The base may reach a later commit of the range through parents that are missing here.
        oldest = min((header.committed for header in objects.headers(list(inside))), default=float("inf"))
        dated = zip(sorted(on_base), objects.headers(sorted(on_base)), strict=True)
        suspects += [sha for sha, header in dated if header.committed >= oldest]
    return next(filter(objects.is_cut_off, suspects), None)


def _require_readable(step: Step, inside: Parents) -> None:
    if step.too_large and step.sha in inside:
        raise ChangeTooLarge(step.too_large)


def _header(objects: Objects, head: str | None, commits: Sequence[Commit]) -> Header:
    """The head's date, with the last commit's author and all the messages."""
    if head is None:
        now = int(time.time())
        return Header(now, now, "", "", "")
    if not commits:
        return objects.headers([head])[0]
    last = commits[-1]
    authored = last.authored if last.sha == head else objects.headers([head])[0].authored
    message = "\n\n".join(commit.message.strip() for commit in commits)[: limits.MAX_MESSAGE_BYTES]
    return Header(authored, authored, last.author, last.email, message)
