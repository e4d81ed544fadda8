"""What follows from a fix, as terminal text, Markdown and JSON. It never names a cause's author."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.analysis.causes.explain import Cause, Explanation
from bot.analysis.causes.releases import Branch
from bot.history.records import Evidence
from bot.store.answers import Verdict
from bot.views.escape import CommitUrl, code_span, commit_link, plain
from bot.views.tables import to_json
from models.text import counted

_FEW_BRANCHES, _BRANCHES_SHOWN = 3, 6
_FIXES_SHOWN = 5
_CERTAINTY = {
    Evidence.CONFIRMED: "confirmed",
    Evidence.STATED: "named in the fix's message",
    Evidence.REVERT: "reverted by this",
}


class _Style(NamedTuple):
    commit: Callable[[str, str], str]
    name: Callable[[str], str]
    fact: str  # A format for a label and its value.


_TEXT = _Style(
    lambda sha, subject: f"{sha[:7]} {plain(subject, 72)}", lambda name: plain(name, 60), "  {:<16}{}"
)


class Sentences(NamedTuple):
    """For a page, which does its own markup."""

    verdict: str
    facts: list[tuple[str, str, str | None]]  # A label, its value, and the commit that the value describes.
    promise: str


def explanation_sentences(explained: Explanation) -> Sentences:
    style = _Style(lambda sha, subject: f"{sha}\0{plain(subject, 200)}", _TEXT.name, "")
    parts = [(label, *value.rpartition("\0")[::2]) for label, value in _facts(explained, style)]
    facts = [(label, value, sha or None) for label, sha, value in parts]
    return Sentences(_verdict(explained), facts, _promise(explained, ""))


def explanation_text(explained: Explanation) -> str:
    heading = f"{_TEXT.commit(explained.sha, explained.subject)}\n{_verdict(explained)}"
    return "\n".join([heading, *filter(None, [payback_text(explained)]), *_hint(explained)])


def payback_text(explained: Explanation) -> str:
    return "\n".join(_TEXT.fact.format(*fact) for fact in _facts(explained, _TEXT)) + _promise(
        explained, "\n"
    )


def explanation_markdown(explained: Explanation, commit_url: CommitUrl = None) -> str:
    style = _Style(
        lambda sha, subject: f"{commit_link(sha, commit_url)} {code_span(subject)}", code_span, "- **{}:** {}"
    )
    heading = f"{style.commit(explained.sha, explained.subject)}\\\n{_verdict(explained)}"
    facts = "\n".join(style.fact.format(*fact) for fact in _facts(explained, style))
    return "\n\n".join(filter(None, [heading, facts])) + _promise(explained, "\n\n")


def explanation_json(explained: Explanation) -> str:
    causes = [
        {
            "sha": cause.sha,
            "subject": cause.subject,
            "confidence": round(cause.confidence, 3),
            "confirmed": cause.is_confirmed,
            "evidence": cause.evidence,
            "pull_request": cause.pull or None,
        }
        for cause in explained.causes
    ]
    return to_json(
        {
            "sha": explained.sha,
            "subject": explained.subject,
            "is_fix": explained.is_fix,
            "basis": explained.basis,
            "causes": causes,
            "first_release": explained.reach.first_release,
            "was_released": explained.reach.was_released,
            "backport_to": [branch.name for branch in explained.reach.lacking],
            "fixed_by": [commit.sha for commit in explained.fixed_by],
            "checked": explained.said.is_checked,
        }
    )


def _verdict(explained: Explanation) -> str:
    what = "A bug fix" if explained.is_fix else "Not a bug fix"
    if explained.basis == "model":
        return f"{what}, the model thinks ({_percent(explained.probability)} likely to be one)."
    return f"{what}, {'as answered' if explained.basis == 'answer' else 'as its author declared'}."


def _facts(explained: Explanation, style: _Style) -> list[tuple[str, str]]:
    facts = []
    for index, cause in enumerate(explained.causes):
        label = "Cause" if cause.evidence in _CERTAINTY else "Or else" if index else "Likely cause"
        facts.append(
            ("Suspect" if label == "Likely cause" and cause.confidence < 0.5 else label, _cause(cause, style))
        )
    if explained.is_fix and not explained.causes:
        said = explained.said.cause
        facts.append(
            ("Cause", "no commit, as answered" if said and said.verdict == Verdict.NO_CAUSE else "not found")
        )
    reach = explained.reach
    if explained.causes and explained.has_tags:
        shipped = style.name(reach.first_release) if reach.first_release and reach.was_released else ""
        facts.append(("First release", shipped or "none; no release has had the bug"))
    if reach.lacking:
        facts.append(("Backport to", _branches(reach.lacking, style)))
    facts += [
        ("Later fixed by", style.commit(fix.sha, fix.subject)) for fix in explained.fixed_by[:_FIXES_SHOWN]
    ]
    if len(explained.fixed_by) > _FIXES_SHOWN:
        facts.append(("Later fixed by", f"{len(explained.fixed_by) - _FIXES_SHOWN:,} more"))
    return facts


def _cause(cause: Cause, style: _Style) -> str:
    certainty = _CERTAINTY.get(cause.evidence) or f"{_percent(cause.confidence)} sure"
    pull = f"#{cause.pull}, " if cause.pull else ""
    return f"{style.commit(cause.sha, cause.subject.removesuffix(f' (#{cause.pull})'))} ({pull}{certainty})"


def _branches(lacking: Sequence[Branch], style: _Style) -> str:
    """Where there are many, the dormant ones are only counted."""
    maintained = [branch for branch in lacking if branch.is_maintained]
    shown = lacking if len(lacking) <= _FEW_BRANCHES else maintained[:_BRANCHES_SHOWN] or lacking[:1]
    names = ", ".join(style.name(branch.name) + " (dormant)" * (not branch.is_maintained) for branch in shown)
    rest = len(lacking) - len(shown)
    return f"{names}, and {counted(rest, 'older one')}" if rest else names


def _promise(explained: Explanation, gap: str) -> str:
    if not explained.is_fix or explained.basis == "model":
        return ""
    when = "Emblem will now" if explained.has_landed else "Once it lands, Emblem will"
    return f"{gap}{when} warn anyone who undoes this fix."


def _hint(explained: Explanation) -> list[str]:
    if cause := explained.unsure_cause:
        return [f"If that is the cause: emblem labels cause {explained.sha[:10]} {cause.sha[:10]}"]
    return []


def _percent(share: float) -> str:
    return f"{min(max(share, 0.01), 0.99):.0%}"
