"""Findings about earlier fixes: those that a change undoes, and those whose lines it only rewrites."""

from collections.abc import Container, Iterable, Mapping

from bot.analysis.findings.finding import Finding, Kind, cite, show_path
from bot.analysis.findings.past import Past
from bot.analysis.findings.undoing import MOST_OF_HUNK, Hunk, Patch, Undoing, is_telling
from bot.history.records import Commit, FileKind

# A sweeping commit owns many lines that have nothing to do with the bug it fixed.
FOCUSED_LINES, FOCUSED_FILES = 200, 8
MOST_REWRITTEN = 5


def undone_fixes(past: Past, undone: Mapping[int, Undoing]) -> list[Finding]:
    findings = []
    for position, undoing in undone.items():
        fix, place = past.commits[position], undoing.place
        what = {
            (True, False): "removes the lines that it added to",
            (False, True): "puts back the lines that it removed from",
            (True, True): "restores the lines from before it in",
        }[undoing.takes_out, undoing.puts_back]
        how_much = "Undoes" if undoing.share >= MOST_OF_HUNK else "Undoes part of"
        text = f"{how_much} the fix {cite(fix)}: {what} {show_path(place.file.path)}."
        advice = f"Check that the bug fixed in {fix.sha[:7]} does not come back, or say why the fix can go."
        findings.append(_at(place, Kind.UNDOES_FIX, text, advice, fix))
    return findings


def rewritten_fixes(past: Past, patch: Patch, owners: Iterable[int], told: Container[int]) -> list[Finding]:
    """One place for each fix whose code the change rewrites: the surest fixes first, then the newest."""
    fixes = [p for p in owners if past.is_fix[p] and p not in told and is_focused(past.commits[p])]
    fixes.sort(key=lambda p: (round(past.labels.probability[p], 1), p), reverse=True)
    findings: list[Finding] = []
    for position in fixes:
        fix, place = past.commits[position], _rewriting(patch, past.patch(position), position)
        if place and not fix.is_bot:
            text = f"Rewrites lines of {show_path(place.file.path)} that came from the fix {cite(fix)}."
            advice = f"Check that what {fix.sha[:7]} fixed stays fixed."
            findings.append(_at(place, Kind.REWRITES_FIX, text, advice, fix))
        if len(findings) == MOST_REWRITTEN:
            break
    return findings


def is_focused(fix: Commit) -> bool:
    files = [file for file in fix.files if file.kind.is_product]
    return len(files) <= FOCUSED_FILES and sum(file.code_added for file in files) <= FOCUSED_LINES


def _rewriting(patch: Patch, fix: Patch, position: int) -> Hunk | None:
    """The hunk with most of the fix's lines. Imports, and versions in build files, are no logic to keep."""
    hunks = patch.rewriting.get(position, [])
    hunks = [hunk for hunk in hunks if hunk.removed and hunk.file.kind == FileKind.PRODUCTION]

    def shared(hunk: Hunk) -> int:
        return sum(line in fix.adding and is_telling(line) for line in hunk.removed)

    # Without any, the lines have been wrapped anew since, or are inside a long hunk.
    hunks = list(filter(shared, hunks)) or hunks
    return max((h for h in hunks if not h.imports), key=lambda h: (shared(h), h.size), default=None)


def _at(place: Hunk, kind: Kind, text: str, advice: str, fix: Commit) -> Finding:
    return Finding(
        kind, text, advice, place.file.path, fix.sha, fix.subject, place.start_line, place.end_line
    )
