"""Findings from paths alone: sensitive ones, and a file that nearly always changes with these."""

from collections import Counter

from bot.analysis.findings.finding import Finding, Kind, show_path
from bot.analysis.findings.past import Past
from bot.history.effects.digests import read_digests
from bot.history.records import Commit, FileChange, FileKind

# Association rules, as in Zimmermann et al.'s ROSE: of a file's last changes, how many had the companion?
CHANGES_SEEN, FEWEST_CHANGES, CONFIDENCE = 20, 12, 0.95
SWEEPING = 30  # Files. Such a commit says nothing about which belong together.


def sensitive_paths(past: Past, change: Commit) -> list[Finding]:
    is_sensitive = past.config.risk.is_sensitive
    findings = []
    for file in change.files if past.config.risk.sensitive_paths else ():
        if path := next((path for path in (file.path, file.old_path) if path and is_sensitive(path)), None):
            verb = {"A": "Adds", "D": "Deletes", "R": "Moves"}.get(file.status, "Changes")
            text = f"{verb} {show_path(path)}, which this repository's settings mark as sensitive."
            advice = "Ask someone who looks after the sensitive files to review them."
            findings.append(
                Finding(Kind.SENSITIVE_PATH, text, advice, file.path, None, None, *_first_lines(file))
            )
    return findings


def missing_companions(past: Past, change: Commit, known: int) -> list[Finding]:
    """The surest one, if any. Manifests are left out: they change together only because of updates."""
    changed = {name for file in change.files for name in (file.file_id, file.path)}
    rules = []
    for file in past.product(change) if len(change.files) <= SWEEPING else ():
        if file.status != "M" or file.kind != FileKind.PRODUCTION or not file.alters_product:
            continue
        earlier = [p for p in past.touches(file, known, CHANGES_SEEN) if _is_telling(past.commits[p])]
        if len(earlier) < FEWEST_CHANGES:
            continue
        together = Counter(other.file_id for p in earlier for other in past.commits[p].files)
        for other in past.commits[earlier[-1]].files:  # It must have come along last time too.
            count = together[other.file_id]
            if (
                count >= CONFIDENCE * len(earlier)
                and changed.isdisjoint((other.file_id, other.path))
                and not past.is_removed(other.path, earlier[-1], known)
                and not past.config.ignore.has_path(other.path)
            ):
                rules.append((count / len(earlier), count, len(earlier), file.path, other.path, earlier[-1]))
    if not rules:
        return []
    _, count, total, path, companion, last = max(rules)
    text = (
        f"{show_path(companion)} came along with {count} of the last {total} changes to {show_path(path)}, "
        "and does not change here."
    )
    advice = f"See whether {show_path(companion)} needs an update too."
    commit = past.commits[last]
    return [Finding(Kind.MISSING_COMPANION, text, advice, companion, commit.sha, commit.subject)]


def _is_telling(commit: Commit) -> bool:
    return len(commit.files) <= SWEEPING and not commit.is_bot


def _first_lines(file: FileChange) -> tuple[int | None, int | None]:
    if digests := read_digests(file.digests):
        return digests[0].lines
    return (None, None) if file.status == "D" else (1, 1)
