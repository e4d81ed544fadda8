"""All the findings about changes, landed or not, from a snapshot alone."""

from collections.abc import Sequence

from bot.analysis.findings.finding import Finding
from bot.analysis.findings.fixes import rewritten_fixes, undone_fixes
from bot.analysis.findings.lost_tests import removed_tests
from bot.analysis.findings.past import Past
from bot.analysis.findings.paths import missing_companions, sensitive_paths
from bot.analysis.findings.reverts import relanded
from bot.analysis.findings.undoing import Patch, Undoing
from bot.analysis.snapshot import Snapshot
from bot.history.records import Commit

MOST_OF_A_KIND = 10


def find(
    snapshot: Snapshot, changes: Sequence[Commit], known: Sequence[int], base: str = ""
) -> list[list[Finding]]:
    """For each change, which comes after its `known` first commits of the history. The weightiest first.

    `base` is where those that have not landed left the history.
    """
    past = Past(snapshot, changes)
    return [_findings(past, change, count, base) for change, count in zip(changes, known, strict=True)]


def _findings(past: Past, change: Commit, known: int, base: str) -> list[Finding]:
    files = past.product(change)
    patch = Patch(files)
    owners = {owner for file in files for owner in file.rewritten if owner < known}
    undone: dict[int, Undoing] = {}
    candidates = past.candidates(patch, known) | {p for p in owners if past.is_fix[p] or p in past.reverts}
    parallel = past.parallel_to(change, known, base)
    for position in sorted(candidates, reverse=True):
        # A fix that only moves lines looks like its own reverse, so its copies must be ruled out.
        if position not in owners and (position in parallel or _is_copy(change, past.commits[position])):
            continue
        if position not in owners and past.reverted_at.get(position, known) < known:
            continue
        undoing = patch.undoing(past.patch(position), position)
        # Of several commits that one hunk undoes, such as copies of a fix, the newest stands for all.
        if undoing and all(undoing.place is not other.place for other in undone.values()):
            undone[position] = undoing
    fixes = {p: undoing for p, undoing in undone.items() if past.is_fix[p] and p not in past.reverts}
    kinds = (
        undone_fixes(past, fixes),
        removed_tests(past, change, known, fixes),
        sensitive_paths(past, change),
        relanded(past, change, known, undone),
        missing_companions(past, change, known),
        rewritten_fixes(past, patch, owners, undone),
    )
    return [finding for kind in kinds for finding in kind[:MOST_OF_A_KIND]]


def _is_copy(change: Commit, earlier: Commit) -> bool:
    return change.patch_id == earlier.patch_id or f"picked from commit {earlier.sha}" in change.message
