"""Scoring a change of several commits, as what it is: one piece of work, or a bundle of reviewed ones."""

from dataclasses import dataclass, replace

from msgspec import structs

from bot.analysis.risk.peers import combined, lands_squashed, peer_runs
from bot.analysis.risk.ranking import change_features, explain_commit
from bot.analysis.risk.reasons import Explanation, explain, size_of
from bot.analysis.risk.table import PICKED_FROM, product_files
from bot.analysis.snapshot import Snapshot
from bot.history.change import Change, Examined
from bot.history.records import Commit, FileChange, FileKind
from models.risk.scale import Level

FOLDED_IN = ("fixup! ", "squash! ", "amend! ")
REVIEWED_SHARE = 2 / 3


@dataclass(frozen=True)
class Verdict:
    """By the score alone, before any finding."""

    risk: float  # On the scale of single commits, so that a risk means one level wherever it is shown.
    explanation: Explanation
    read_first: str = ""  # The commit that it goes by.


def judge(snapshot: Snapshot, change: Change) -> Verdict:
    ignore, scale = snapshot.config.ignore, snapshot.risk.scale
    whole = change.whole
    parts = [part for part in change.commits if product_files(part.commit, ignore)]
    if len(parts) < 2 or not product_files(whole.commit, ignore):
        return _riskiest(snapshot, [whole])
    riskiest = _riskiest(snapshot, parts)
    if reviewed := _reviewed_changes(snapshot, parts):
        bundle = (
            f"Bundles {reviewed:,} changes that were each merged before, so it goes by its riskiest commit."
        )
        return _by_commit(riskiest, bundle)
    if scale.level(riskiest.risk) == Level.LOW:
        whole = replace(whole, commit=_without_pins(whole.commit))
        parts = [part for part in parts if product_files(_without_pins(part.commit), ignore)]
        if not product_files(whole.commit, ignore):
            return _by_commit(riskiest, "Only changes versions or values in build files.")

    as_one = _riskiest(snapshot, [whole])
    length = sum(not part.commit.subject.startswith(FOLDED_IN) for part in parts)
    has_landed = any(part.commit.sha in snapshot.history.position for part in parts)
    size = size_of(product_files(change.whole.commit, ignore))
    if scale.level(as_one.risk) == Level.LOW:
        return Verdict(as_one.risk, Explanation("", [size]))
    if length < 2 or (lands_squashed(snapshot.history) and not has_landed):
        return as_one
    verdict = _among_peers(snapshot, whole, length)
    if verdict is None:  # With nothing as long to compare it with, it is no worse than its worst commit.
        return _by_commit(riskiest, size) if riskiest.risk < as_one.risk else as_one
    if scale.level(riskiest.risk) != Level.HIGH:
        return verdict
    if scale.level(verdict.risk) == Level.LOW:  # Small commits around a high one must not hide it.
        verdict = replace(_by_commit(riskiest, size), risk=scale.equivalent(1, Level.MEDIUM))
    reasons = verdict.explanation.reasons
    if scale.level(verdict.risk) == Level.MEDIUM:
        sha = riskiest.read_first[:7]
        reasons = [*reasons, f"Commit {sha} is high on its own, which is not rare in a change this long."]
    return Verdict(verdict.risk, replace(verdict.explanation, reasons=reasons), riskiest.read_first)


def _riskiest(snapshot: Snapshot, parts: list[Examined]) -> Verdict:
    scale = snapshot.risk.scale
    rows = change_features(snapshot, [part.commit for part in parts], [part.known for part in parts])
    risks = scale.risk(rows)
    index = int(risks.argmax())
    part, risk = parts[index], float(risks[index])
    explanation = explain_commit(snapshot, part.commit, part.known, rows[index], scale.level(risk))
    return Verdict(risk, explanation, part.commit.sha if len(parts) > 1 else "")


def _by_commit(riskiest: Verdict, opening: str) -> Verdict:
    sha, (first, *rest) = riskiest.read_first[:7], riskiest.explanation.reasons
    if not riskiest.explanation.summary:
        return Verdict(riskiest.risk, Explanation("", [opening]))
    reasons = [opening, f"The riskiest commit, {sha}, {first[0].lower()}{first[1:]}", *rest[:1]]
    return replace(riskiest, explanation=Explanation(f"commit {sha} is worth a closer look", reasons))


def _among_peers(snapshot: Snapshot, whole: Examined, length: int) -> Verdict | None:
    history, single = snapshot.history, snapshot.risk.scale
    runs = [] if snapshot.risk.is_borrowed else peer_runs(history, snapshot.feature_table, length)
    if not runs:
        return None
    changes, known = [combined(history, run) for run in runs], [run[0] for run in runs]
    *peers, row = rows = change_features(snapshot, [*changes, whole.commit], [*known, whole.known])
    scale = single.among(rows[: len(peers)])
    risk, files = float(scale.risk(row[None])[0]), product_files(whole.commit, snapshot.config.ignore)
    level, percentile = scale.level(risk), min(max(scale.percentile(risk), 0.01), 0.99)
    if level == Level.LOW:
        explanation = Explanation("", [size_of(files), f"That is usual for {length:,} commits here."])
    else:
        explanation = explain(snapshot, scale, files, whole.known, row, f"{length:,}-commit change here")
    return Verdict(single.equivalent(percentile, level), explanation)


def _reviewed_changes(snapshot: Snapshot, parts: list[Examined]) -> int:
    """How many pull requests or cherry-picks a release is made of. Zero for any other change."""
    history = snapshot.history
    pending = {part.commit.patch_id for part in parts if part.commit.sha not in history.position}
    landed = {commit.patch_id for commit in history.commits if commit.patch_id in pending}
    sources = [
        part.pull_request or part.commit.sha
        for part in parts
        if part.pull_request or part.commit.patch_id in landed or PICKED_FROM.search(part.commit.message)
    ]
    count = len(set(sources))
    return count if count > 1 and len(sources) >= REVIEWED_SHARE * len(parts) else 0


def _without_pins(commit: Commit) -> Commit:
    return structs.replace(commit, files=[file for file in commit.files if not _is_pin(file)])


def _is_pin(file: FileChange) -> bool:
    """A build file in which lines only change in place, as versions do."""
    return file.kind == FileKind.BUILD and file.code_added == file.code_deleted and not file.branches
