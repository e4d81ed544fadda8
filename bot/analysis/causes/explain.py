"""Everything that follows from a change being a fix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from bot.analysis.answers.pulls import change_standing
from bot.analysis.answers.standing import Standing
from bot.analysis.causes.backports import Bug, Reach, reach_of
from bot.analysis.causes.links import corrected, fixed_by, links_of
from bot.analysis.causes.releases import Branch, Releases
from bot.analysis.labels.verdicts import fix_carriers, is_declared_fix
from bot.analysis.snapshot import Snapshot
from bot.analysis.suspects.tracing import change_links
from bot.git.clone import Clone
from bot.history.change import Change
from bot.history.history import History
from bot.history.records import Commit, Evidence, Link
from bot.project.project import Project
from bot.store.answers import Verdict
from models.fixes.prior import FIX_THRESHOLD

SURE = 0.9  # Below this, a suspect is worth a question.
MOST_CAUSES = 3
_BY_PEOPLE = (Evidence.CONFIRMED, Evidence.STATED, Evidence.REVERT)


class Cause(NamedTuple):
    sha: str
    subject: str
    pull: int  # 0 if it came through none that is known.
    confidence: float
    evidence: Evidence

    @property
    def is_confirmed(self) -> bool:
        return self.evidence == Evidence.CONFIRMED


@dataclass(frozen=True)
class Explanation:
    sha: str
    subject: str
    is_fix: bool
    basis: Literal["answer", "declared", "model"]
    probability: float
    causes: list[Cause]  # Likeliest first.
    said: Standing
    reach: Reach
    has_tags: bool
    has_landed: bool
    fixed_by: list[Commit]

    @property
    def unsure_cause(self) -> Cause | None:
        """The suspect to ask about."""
        if not self.causes or self.said.is_cause_skipped:
            return None
        best = self.causes[0]
        return best if best.confidence < SURE and best.evidence not in _BY_PEOPLE else None


def explain(project: Project, snapshot: Snapshot, releases: Releases, sha: str) -> Explanation:
    """Any commit in the clone. A merge stands for what it brought in."""
    history = snapshot.history
    if (position := history.position.get(sha)) is not None:
        commit = history.commits[position]
        (said,) = snapshot.answers.standing_about(history, [commit])
        return _explain(project, snapshot, releases, commit, [commit], said, None)
    merged = project.clone.find(f"{sha}^2")
    change = project.change(f"{sha}^1", merged) if merged else project.change(None, sha)
    return explain_change(project, snapshot, releases, change, sha=sha)


def explain_change(
    project: Project, snapshot: Snapshot, releases: Releases, change: Change, pull: int = 0, sha: str = ""
) -> Explanation:
    said = change_standing(snapshot.history, snapshot.answers, change, pull)
    commits = [each.commit for each in change.commits]
    explained = _explain(project, snapshot, releases, change.whole.commit, commits, said, change)
    return replace(explained, sha=sha) if sha else explained


def missing_backports(
    clone: Clone, snapshot: Snapshot, releases: Releases, fixes: Sequence[int]
) -> dict[int, list[Branch]]:
    """For the fixes at these positions, the release branches that have the cause and lack the fix, if any."""
    history = snapshot.history
    causes = [_to_blame(history, links_of(history, snapshot.answers, fix)) for fix in fixes]
    bugs = [Bug([history.commits[fix]], cause) for fix, cause in zip(fixes, causes, strict=True)]
    reaches = zip(fixes, reach_of(clone, releases, bugs), strict=True)
    return {fix: reach.lacking for fix, reach in reaches if reach.lacking}


def _explain(
    project: Project,
    snapshot: Snapshot,
    releases: Releases,
    whole: Commit,
    commits: list[Commit],
    said: Standing,
    change: Change | None,
) -> Explanation:
    history, answers = snapshot.history, snapshot.answers
    positions = [history.position[commit.sha] for commit in commits if commit.sha in history.position]
    basis, probability = _verdict(snapshot, commits, said)
    is_fix = bool(commits) and probability >= FIX_THRESHOLD
    if change is None and basis != "answer":
        is_fix = bool(snapshot.labels.is_fix[positions[0]]) or basis == "declared"
    carriers = fix_carriers(snapshot, commits) if is_fix else []
    if not is_fix:
        links = []
    elif change is None:
        links = links_of(history, answers, positions[0])
    else:
        found = [] if said.cause else change_links(project, change)
        links = corrected(answers, said, len(history.commits), found)
    causes = [_cause(history, link) for link in links[:MOST_CAUSES]]
    if (
        is_fix and not links and said.cause and said.cause.cause and said.cause.cause_trace
    ):  # On another branch.
        causes = [Cause(said.cause.cause, said.cause.cause_trace.subject, 0, 1.0, Evidence.CONFIRMED)]
    blamed = _to_blame(history, links) or [project.commit(c.sha) for c in causes if project.clone.find(c.sha)]
    (reach,) = reach_of(project.clone, releases, [Bug(carriers, blamed)])
    later = {
        fix for own in fixed_by(history, answers, snapshot.labels.is_fix, positions).values() for fix in own
    }
    return Explanation(
        sha=whole.sha,
        subject=(carriers[0] if carriers else whole).subject,
        is_fix=is_fix,
        basis=basis,
        probability=probability,
        causes=causes,
        said=said,
        reach=reach,
        has_tags=bool(releases.tags),
        has_landed=bool(positions),
        fixed_by=[history.commits[fix] for fix in sorted(later - set(positions))],
    )


def _verdict(
    snapshot: Snapshot, commits: Sequence[Commit], said: Standing
) -> tuple[Literal["answer", "declared", "model"], float]:
    if said.verdict in (Verdict.FIX, Verdict.NOT_FIX):
        return "answer", float(said.verdict == Verdict.FIX)
    answers = snapshot.answers_about(commits)
    open_ = [
        c for c, answer in zip(commits, answers, strict=True) if not answer or answer.verdict == Verdict.SKIP
    ]
    if any(is_declared_fix(snapshot, commit) for commit in open_):
        return "declared", 1.0
    return "model", float(snapshot.fix_probabilities(commits).max()) if commits else 0.0


def _to_blame(history: History, links: Sequence[Link]) -> list[Commit]:
    """Every cause that people named, or else the likeliest suspect alone."""
    named = [link for link in links if link.evidence in _BY_PEOPLE]
    return [history.commits[link.introducer] for link in named or links[:1]]


def _cause(history: History, link: Link) -> Cause:
    commit = history.commits[link.introducer]
    return Cause(
        commit.sha, commit.subject, history.pull_request(link.introducer), link.confidence, link.evidence
    )
