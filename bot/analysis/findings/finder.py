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


def find(snapshot: Snapshot, changes: Sequence[Commit], known: Sequence[int]) -> list[list[Finding]]:
    """For each change, which comes after its `known` first commits of the history. The weightiest first."""
    past = Past(snapshot, changes)
    return [_findings(past, change, count) for change, count in zip(changes, known, strict=True)]


def _findings(past: Past, change: Commit, known: int) -> list[Finding]:
    files = past.product(change)
    patch = Patch(files)
    owners = {owner for file in files for owner in file.rewritten if owner < known}
    undone: dict[int, Undoing] = {}
    candidates = past.candidates(patch, known) | {p for p in owners if past.is_fix[p] or p in past.reverts}
    for position in sorted(candidates, reverse=True):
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
