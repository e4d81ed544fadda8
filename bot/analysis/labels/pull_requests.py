"""What a commit's pull request says about it: its title, and whether it only corrects that pull request."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bot.history.history import History
from bot.history.order import Step
from bot.history.records import Commit
from models.fixes import rules
from models.fixes.terms import Example, terms
from models.references import pull_request_number

_MOST_COMMITS = 50  # More is a line of development, in which bugs are shipped and fixed like any others.
_MERGE = re.compile(r"Merge (?!commit from fork|pull request from GHSA)")
_SOURCE_BRANCH = re.compile(
    r"Merge (?:pull request #\d+ from |(?:remote-tracking )?(?:branch|tag) ')([^\s']+)"
)
_LASTING_BRANCH = re.compile(
    r"(?:[^/]+/)?(?:main|master|trunk|stable|dev|devel|develop|development|next|staging|maint\w*"
    r"|(?:release|stable|maint\w*|branch)[-/_].*|v?\d+\.[\dx].*)",
    re.IGNORECASE,
)
_LIKELY = 1.0  # Log-odds.
_NOT_BEHAVIOUR = {f"subject:{cue}" for cue in ("docs", "test", "warning", "layout", "typing")}


class PullRequest(NamedTuple):
    title: str
    positions: list[int]


def merged_pull_requests(history: History, start: int) -> Iterator[PullRequest]:
    """Those that a merge commit landed, from position `start` on. A commit belongs to the innermost."""
    steps, taken = history.steps, set[int]()
    for number in range(bisect_right(steps, start, key=lambda step: step.count), len(steps)):
        merge = steps[number]
        if not merge.is_merge or _is_from_a_lasting_branch(merge):
            continue
        inside = _brought_in(steps, number)
        # A squashed pull request on the branch is one of its own.
        own = [step.count - 1 for step in inside if not (step.is_merge or step.pull_request)]
        positions = [position for position in own if position not in taken]
        if positions and len(inside) <= _MOST_COMMITS:
            taken.update(positions)
            yield PullRequest(_title(merge.message), positions)


def follow_ups(commits: Sequence[Commit], own: Container[int]) -> Iterator[int]:
    """The indexes of a pull request's commits that change only what it wrote. `own` has its positions."""
    added: set[int] = set()
    for index, commit in enumerate(commits):
        altered = [file for file in commit.files if file.alters_product]
        is_own = [
            file.file_id in added or (file.rewritten and all(owner in own for owner in file.rewritten))
            for file in altered
        ]
        if index and altered and all(is_own):
            yield index
        added.update(file.file_id for file in commit.files if file.status == "A")


def title_term(title: str) -> str | None:
    """What a pull request's title declares, if anything."""
    found = set(terms(Example(title))) if title else set()
    if rules.DECLARED_OTHER in found:
        return rules.TITLED_OTHER
    if not found.isdisjoint({rules.UPKEEP, *rules.NEVER_A_FIX}):
        return None
    says_fix = not found.isdisjoint({"opens:fix", "subject:bugfix"}) and found.isdisjoint(_NOT_BEHAVIOUR)
    return rules.TITLED_FIX if says_fix or not found.isdisjoint(rules.FOR_A_FIX) else None


def carriers(logits: np.ndarray) -> list[int]:
    """Of the commits of a pull request that is a fix: the likeliest, and any that is a fix on its own."""
    return np.flatnonzero(logits >= min(logits.max(), _LIKELY)).tolist()


def _brought_in(steps: Sequence[Step], merge: int) -> Sequence[Step]:
    first = merge
    while (
        first > max(steps[merge].parents[0] + 1, merge - _MOST_COMMITS - 1)
        and not steps[first - 1].on_main_line
    ):
        first -= 1
    return steps[first:merge]


def _is_from_a_lasting_branch(merge: Step) -> bool:
    """People also open pull requests from their fork's `main`, but a merge of it by name is none."""
    source = _SOURCE_BRANCH.match(merge.message)
    if not source or not _LASTING_BRANCH.fullmatch(source[1]):
        return False
    is_pull_request = pull_request_number(merge.message.partition("\n")[0])
    return not (is_pull_request and source[1].endswith(("/main", "/master")))


def _title(message: str) -> str:
    """GitHub, GitLab and Bitbucket put it in the subject, or on the first line after their own."""
    subject, _, body = message.strip().partition("\n")
    if not _MERGE.match(subject):
        return subject
    is_hosted = subject.startswith("Merge pull request") or "See merge request" in body
    return body.strip().partition("\n")[0] if is_hosted else ""
