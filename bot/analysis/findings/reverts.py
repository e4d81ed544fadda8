"""A change that brings back what was reverted."""

import re
from collections.abc import Mapping

from bot.analysis.findings.finding import Finding, Kind, cite
from bot.analysis.findings.past import Past
from bot.analysis.findings.undoing import Undoing
from bot.history.records import Commit
from bot.quoting import code_span
from models.references import own_words

BOILERPLATE = re.compile(
    r"This reverts commits? [^.]*\.?|^[\w-]+-(?:by|at|id|on|to):.*|^(?:Fixes|Cc|Link):.*|^\W*Revert \".*",
    re.IGNORECASE | re.MULTILINE,
)
SHORTEST_SUBJECT = 15
LONGEST_REASON = 240


def relanded(past: Past, change: Commit, known: int, undone: Mapping[int, Undoing]) -> list[Finding]:
    """It undoes the revert, or has the reverted commit's patch, or its subject and one of its files."""
    findings = []
    paths, subject = {file.path for file in past.product(change)}, own_words(change.subject)
    for position, reverted in past.reverts.items() if paths else ():
        revert, original = past.commits[position], past.commits[reverted[-1]]
        shared = position < known and [file.path for file in revert.files if file.path in paths]
        if not shared or reverted[-1] in past.reverts:  # Reverting a revert had brought it back already.
            continue
        is_same = len(subject) >= SHORTEST_SUBJECT and subject == own_words(original.subject)
        place = undone[position].place if position in undone else None
        if place or is_same or change.patch_id == original.patch_id:
            reason = _reason(revert)
            why = f"with the reason {code_span(reason, LONGEST_REASON)}" if reason else "without saying why"
            findings.append(
                Finding(
                    Kind.RELANDS_REVERT,
                    f"Brings back {cite(original)}, which {revert.sha[:7]} reverted {why}.",
                    f"Check that the reason for the revert {revert.sha[:7]} no longer holds.",
                    place.file.path if place else shared[0],
                    revert.sha,
                    revert.subject,
                    *((place.start_line, place.end_line) if place else (None, None)),
                )
            )
    return findings[-1:]


def _reason(revert: Commit) -> str:
    body = revert.message.strip().partition("\n")[2]
    own_subject = "" if '"' in revert.subject else revert.subject
    return " ".join((BOILERPLATE.sub("", body[:5000]).strip() or own_subject).split())
