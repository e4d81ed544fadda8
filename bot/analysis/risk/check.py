"""The pull-request check: one change's findings, its level, why, and what to do about it."""

from dataclasses import dataclass

from bot.analysis.findings.finder import find
from bot.analysis.findings.finding import Finding, Kind, show_path
from bot.analysis.risk.places import FileToRead, files_to_read
from bot.analysis.risk.ranking import CommitRisk, rank_commits, with_findings
from bot.analysis.risk.reasons import listed
from bot.analysis.risk.reviewers import suggest_reviewers
from bot.analysis.risk.table import product_files
from bot.analysis.risk.workflows import Verdict, judge
from bot.analysis.snapshot import Snapshot
from bot.history.change import Change
from bot.quoting import code_span
from models.risk.scale import Level
from models.text import counted

MOST_ADVICE = 3
NO_LOGIC = "Emblem reads history and the shape of a change, not its logic."


@dataclass(frozen=True)
class ChangeRisk:
    risk: float  # On the scale of single commits, so that a risk means one level wherever it is shown.
    level: Level
    headline: str
    findings: list[Finding]  # About its net effect.
    reasons: list[str]
    next_step: str
    reviewers: list[str]
    commits: list[CommitRisk]
    files: list[FileToRead]
    notes: list[str]
    stands_out: bool  # By its score, whatever the findings.

    @property
    def is_one_line(self) -> bool:
        """With no product code and no finding, the headline says it all."""
        return not (self.files or self.findings)


def assess(snapshot: Snapshot, change: Change, author: str = "") -> ChangeRisk:
    """`author` is the address of whoever made a change that has no commits yet."""
    whole, known, scale = change.whole.commit, change.whole.known, snapshot.risk.scale
    findings, commits = _findings_and_commits(snapshot, change)
    verdict, product = judge(snapshot, change), product_files(whole, snapshot.config.ignore)
    risk = with_findings(scale, verdict.risk, findings)
    level, stands_out = scale.level(risk), scale.level(verdict.risk) != Level.LOW
    reasons = verdict.explanation.reasons
    if change.head == change.base:
        reasons = ["The base already holds every commit of the head."]
    reviewers = []
    if level == Level.HIGH:
        written = (name for part in change.commits for name in (part.commit.author, part.commit.email))
        reviewers = suggest_reviewers(
            snapshot, whole, product, known, {n.lower() for n in (author, *written)}
        )
    files = files_to_read(snapshot, product, known)
    return ChangeRisk(
        risk=risk,
        level=level,
        headline=f"{level.capitalize()} risk: {_summary(change, verdict, findings, bool(product))}",
        findings=findings,
        reasons=reasons,
        next_step=_next_step(level, verdict, findings, files if stands_out else [], reviewers),
        reviewers=reviewers,
        commits=commits,
        files=files,
        notes=snapshot.risk.notes if product else [],
        stands_out=stands_out,
    )


def _findings_and_commits(snapshot: Snapshot, change: Change) -> tuple[list[Finding], list[CommitRisk]]:
    """A commit keeps only the findings that the rest of the change does not make good."""
    parts, known = [part.commit for part in change.commits], [part.known for part in change.commits]
    whole = change.whole
    if len(parts) == 1 and parts[0].patch_id == whole.commit.patch_id:
        (findings,) = each = find(snapshot, parts, known, change.base)
    else:
        findings, *each = find(snapshot, [whole.commit, *parts], [whole.known, *known], change.base)
        net = {(finding.kind, finding.sha or finding.path) for finding in findings}
        each = [[one for one in some if (one.kind, one.sha or one.path) in net] for some in each]
    return findings, rank_commits(snapshot, parts, known, each)


def _summary(change: Change, verdict: Verdict, findings: list[Finding], has_product: bool) -> str:
    clauses = list(dict.fromkeys(finding.kind.clause for finding in findings if finding.kind.raises_level))
    if said := "; ".join(filter(None, [listed(clauses), verdict.explanation.summary])):
        return said
    if findings:
        return f"{counted(len(findings), 'thing')} to check"
    if has_product:
        return "nothing stood out"
    if not change.whole.commit.files:
        return "nothing to review"
    return f"no product code, {verdict.explanation.reasons[0].removeprefix('Changes ').rstrip('.')}"


def _next_step(
    level: Level, verdict: Verdict, findings: list[Finding], files: list[FileToRead], reviewers: list[str]
) -> str:
    first_of_kind = {finding.kind: finding for finding in reversed(findings)}
    if sum(finding.kind == Kind.REWRITES_FIX for finding in findings) > 1:
        del first_of_kind[Kind.REWRITES_FIX]
        rewritten = ["Check that the bugs behind the rewritten fixes stay fixed."]
    else:
        rewritten = []
    steps = [*(first_of_kind[kind].advice for kind in Kind if kind in first_of_kind), *rewritten][
        :MOST_ADVICE
    ]
    if files and verdict.read_first:
        steps.append(f"Read commit {verdict.read_first[:7]} on its own first.")
    elif files:
        steps.append(f"In review, give {show_path(files[0].path)} the most time.")
    if level == Level.HIGH:
        who = f": {listed(list(map(code_span, reviewers)))} {'know' if reviewers[1:] else 'knows'} this code"
        steps.append(f"A second reader would help{who if reviewers else ''}.")
    if level == Level.LOW:
        steps.append(f"{'Otherwise review' if steps else 'Review'} as usual: {NO_LOGIC}")
    return " ".join(steps)
