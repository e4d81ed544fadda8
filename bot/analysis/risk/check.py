"""The pull-request check: one change's level, why, and what to do about it."""

from dataclasses import dataclass

from msgspec.structs import replace

from bot.analysis.risk.peers import combined, lands_squashed, peer_runs
from bot.analysis.risk.places import Annotation, FileToRead, files_to_read, rewritten_fixes
from bot.analysis.risk.ranking import CommitRisk, change_features, rank_commits
from bot.analysis.risk.reasons import reasons
from bot.analysis.risk.table import product_files
from bot.analysis.snapshot import Snapshot
from bot.history.change import Change
from bot.history.records import Commit, FileKind
from models.risk.scale import Level

FOLDED_IN = ("fixup! ", "squash! ", "amend! ")
WORTH_SPLITTING = 400  # Lines of production code.


@dataclass(frozen=True)
class ChangeRisk:
    risk: float  # On the scale of single commits, so that a risk means one level wherever it is shown.
    level: Level
    headline: str
    reasons: list[str]
    next_step: str
    commits: list[CommitRisk]
    files: list[FileToRead]
    annotations: list[Annotation]
    notes: list[str]


@dataclass(frozen=True)
class _Verdict:
    risk: float
    comparison: str
    reasons: list[str]


def assess(snapshot: Snapshot, change: Change) -> ChangeRisk:
    def without_ignored(commit: Commit) -> Commit:
        files = [file for file in commit.files if not snapshot.config.ignore.has_path(file.path)]
        return replace(commit, files=files)

    history, model, labels = snapshot.history, snapshot.risk, snapshot.labels
    whole = without_ignored(change.whole.commit)
    parts = [without_ignored(examined.commit) for examined in change.commits]
    commits = rank_commits(snapshot, parts, [examined.known for examined in change.commits])
    if not whole.files:
        why = "Changes only ignored files." if change.whole.commit.files else "Changes no file."
        if change.head == change.base:
            why = "The base already holds every commit of the head."
        return ChangeRisk(0.0, Level.LOW, "Low risk: nothing to review", [why], "None.", commits, [], [], [])

    if not product_files(whole, snapshot.config.ignore):
        headline, why = "Low risk: no product code", "Changes no product code."
        return ChangeRisk(0.0, Level.LOW, headline, [why], "Review as usual.", commits, [], [], model.notes)

    verdict = _judge(snapshot, change, whole, _length(snapshot, parts), commits)
    level = model.scale.level(verdict.risk)
    annotations = rewritten_fixes(history, labels, whole, change.rewrites)
    files = files_to_read(history, labels, whole, change.whole.known)
    headline = f"{level.capitalize()} risk: {verdict.comparison}"
    next_step = _next_step(level, whole, commits, files, annotations)
    return ChangeRisk(
        verdict.risk, level, headline, verdict.reasons, next_step, commits, files, annotations, model.notes
    )


def _length(snapshot: Snapshot, commits: list[Commit]) -> int:
    """How many of this repository's commits the change will amount to."""
    history = snapshot.history
    if lands_squashed(history) and not any(commit.sha in history.position for commit in commits):
        return 1
    return max(sum(bool(commit.files) and not commit.subject.startswith(FOLDED_IN) for commit in commits), 1)


def _judge(
    snapshot: Snapshot, change: Change, whole: Commit, length: int, commits: list[CommitRisk]
) -> _Verdict:
    model = snapshot.risk
    single = scale = model.scale
    peers, typical = (
        ("other projects' commits", "elsewhere") if model.is_borrowed else ("recent commits here", "here")
    )
    runs = peer_runs(snapshot.history, length) if length > 1 and not model.is_borrowed else []
    if runs:
        earlier = [combined(snapshot.history, run) for run in runs]
        scale = single.among(change_features(snapshot, earlier, [run.start for run in runs]))
        peers, typical = f"{length}-commit changes here", f"of {length} commits here"

    features = change_features(snapshot, [whole], [change.whole.known])
    risk, why = float(scale.risk(features)[0]), reasons(scale, features[0], typical)
    if length > 1 and not runs and commits[0].risk < risk:
        # With nothing as long to compare it with, a change is held to be no worse than its worst commit.
        risk, why = commits[0].risk, [f"In {commits[0].sha[:7]}: {reason}" for reason in commits[0].reasons]
        peers += ", going by its riskiest commit"
    level, percentile = scale.level(risk), min(max(scale.percentile(risk), 0.01), 0.99)
    return _Verdict(
        single.equivalent(percentile, level) if runs else risk,
        f"{_comparison(percentile, level)} {peers}",
        why,
    )


def _comparison(percentile: float, level: Level) -> str:
    if level != Level.LOW:
        return f"riskier than {percentile:.0%} of"
    return f"safer than {1 - percentile:.0%} of" if percentile < 0.4 else "about usual for"


def _next_step(
    level: Level,
    whole: Commit,
    commits: list[CommitRisk],
    files: list[FileToRead],
    annotations: list[Annotation],
) -> str:
    steps = []
    if len(commits) > 1 and commits[0].level == Level.HIGH:
        steps.append(f"Read {commits[0].sha[:7]} on its own first: as a single commit it is high.")
    if annotations:
        steps.append(f"Check that what {annotations[0].fix.sha[:7]} fixed stays fixed.")
    if level != Level.LOW:
        code = sum(file.code_added for file in whole.files if file.kind == FileKind.PRODUCTION)
        if code and not any(file.kind == FileKind.TEST for file in whole.files):
            steps.append("No test changes with this code: add one, or note how it was tried.")
        if code > WORTH_SPLITTING and len(commits) <= 1:
            steps.append("Consider splitting it into commits that can be read one at a time.")
        elif level == Level.HIGH:
            steps.append("Get a second reader before merging.")
        if files and not steps:
            steps.append("Read the first file listed line by line, with its error paths.")
    return " ".join(steps) or "Review as usual."
