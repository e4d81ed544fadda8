"""What developers say themselves about which commit introduced a bug."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from bot.history.order import Step
from bot.history.records import Commit, Evidence

SHA = r"(?:\S+/commit/)?(?P<sha>[0-9a-f]{7,64})\b"
PULL = r"(?:(?:pr|pull request)\s*#?|#|gh-)(?P<pull>\d{1,8})\b"
SUBJECT = r"(?P<subject>[^\n]{8,200}?(?:\n[^\n]{1,100}?)?)"  # It may have been wrapped once.
QUOTED_SUBJECT = rf"""(?:[\s,:(]+["'“]{SUBJECT}["'”](?:\)|[.,]?\s|$))?"""
CAUSE = (
    r"(?:(?:introduced|caused|broken|broke|regressed)\s+(?:back\s+)?(?:in|by|with|since)"
    r"|regression\s+(?:from|in|since|of|after)|fallout\s+(?:from|of))"
)
# `Fixes: #12` names an issue, so a trailer counts only with a commit id.
TRAILER = re.compile(
    rf"^[ \t]*(?:fixe[sd]|(?:regressed|introduced|caused)-by):?[ \t]+(?:commit:?\s+)?{SHA}{QUOTED_SUBJECT}",
    re.MULTILINE | re.IGNORECASE,
)
PROSE = re.compile(
    rf"{CAUSE}:?\s+(?:the\s+)?(?:commit:?\s+)?[`(\[]?(?:{SHA}|{PULL}){QUOTED_SUBJECT}", re.IGNORECASE
)
REVERT = re.compile(rf"\breverts\s+commit\s+{SHA}", re.IGNORECASE)
REVERT_SUBJECT = re.compile(r'Revert "(?P<subject>.+)"')
PULL_REQUEST = re.compile(r"^Merge pull request #(\d{1,8})\b|\(#(\d{1,8})\)$")
REFERENCE = re.compile(
    r"""^revert\b.*|["“].*|(?<!\w)'.*|\b[0-9a-f]{7,64}\b.*|(?:#|\bgh-|\bpr ?)\d+""", re.IGNORECASE
)
MAY_REFER = re.compile(r"""[\d"“']|[a-f]{7}|^revert""")  # Far quicker to rule out.
MENTIONS = {
    TRAILER: ("fixe", "regressed-by", "introduced-by", "caused-by"),
    PROSE: ("introduced", "caused", "broke", "regress", "fallout"),
}


def pull_request_number(subject: str) -> int:
    found = PULL_REQUEST.search(subject)
    return int(found[1] or found[2]) if found else 0


def own_words(subject: str) -> str:
    """A subject without the commit ids, subjects and pull requests that it names."""
    subject = subject[:300]
    return REFERENCE.sub("", subject) if MAY_REFER.search(subject.lower()) else subject


class Statements:
    def __init__(self, commits: Sequence[Commit], steps: Sequence[Step]) -> None:
        self._commits, self._steps = commits, steps

    def named_by(self, position: int) -> list[tuple[Sequence[int], Evidence]]:
        """The earlier commits that this one names. A pull request or merge stands for all its commits."""
        commit = self._commits[position]
        lowered = commit.message.lower()
        mentions = [
            (found, Evidence.STATED)
            for pattern, words in MENTIONS.items()
            if any(map(lowered.__contains__, words))
            for found in pattern.finditer(commit.message)
        ]
        if "revert" in lowered:
            reverts = [
                *REVERT.finditer(commit.message),
                *filter(None, [REVERT_SUBJECT.match(commit.subject)]),
            ]
            resolved = [found for found in reverts if self._resolve(found.groupdict(), position)]
            by_id = [found for found in resolved if found.re is REVERT]
            mentions += [(found, Evidence.REVERT) for found in by_id or resolved]
        named = [(self._resolve(found.groupdict(), position), evidence) for found, evidence in mentions]
        return [(group, evidence) for group, evidence in named if group]

    def _resolve(self, mention: dict[str, str | None], position: int) -> Sequence[int]:
        sha, pull, subject = (mention.get(part) or "" for part in ("sha", "pull", "subject"))
        if sha:
            steps = [step for step in self._by_prefix[sha[:7].lower()] if step.sha.startswith(sha.lower())]
        else:
            steps = self._by_pull_request[int(pull)] if pull else []
        if earlier := [step for step in steps if step.count <= position]:
            step = earlier[-1]
            return range(self._steps[step.parents[0]].count if step.is_merge else step.count - 1, step.count)
        # The id is from before a rebase, or from another branch; the subject still tells.
        same_subject = self._by_subject[" ".join(subject.split()).rstrip(".")] if subject else []
        return [other for other in same_subject if other < position][-1:]

    @cached_property
    def _by_prefix(self) -> defaultdict[str, list[Step]]:
        index = defaultdict(list)
        for step in self._steps:
            index[step.sha[:7]].append(step)
        return index

    @cached_property
    def _by_pull_request(self) -> defaultdict[int, list[Step]]:
        index = defaultdict(list)
        for step in self._steps:
            if step.pull_request:
                index[step.pull_request].append(step)
        return index

    @cached_property
    def _by_subject(self) -> defaultdict[str, list[int]]:
        index = defaultdict(list)
        for position, commit in enumerate(self._commits):
            index[commit.subject.rstrip(".")].append(position)
        return index
