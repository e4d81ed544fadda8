"""Which releases had a bug, and which release branches have its cause and lack its fix."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from bot.analysis.causes.releases import Branch, Releases
from bot.git.clone import Clone
from bot.git.refs import SideCommit, patch_ids
from bot.history.order import DAY
from bot.history.records import Commit

FORWARD_PORTED_WITHIN = 90 * DAY  # A fix may reach a release branch before the main one.
TELLING_SUBJECT = 4  # Words. Anyone may write "Fix typo".
MOST_COMPARED = 2_000
# What backports add to a subject: "[1.2] …", "Backport: …", "… (#34)".
DECORATION = re.compile(r"^(?:\[[^]]*\]\s*|backport:?\s+)+|(?:\s*\([^()]*#\d+[^()]*\))+$|\.$", re.IGNORECASE)


class Bug(NamedTuple):
    fixes: Sequence[Commit]  # One commit, or those that carry a pull request's fix.
    causes: Sequence[Commit]


class Reach(NamedTuple):
    first_release: str | None  # The earliest tag that has a cause.
    was_released: bool  # That tag lacks the fix.
    lacking: list[Branch]


def reach_of(clone: Clone, releases: Releases, bugs: Sequence[Bug]) -> list[Reach]:
    """However many bugs there are, it starts at most two gits."""
    copies = _Copies(releases.side)

    def branches(shas: Sequence[str]) -> int:
        return reduce(or_, (releases.on_branches.get(sha, 0) for sha in shas), 0)

    def first_tag(shas: Sequence[str]) -> int:
        return min(
            (releases.first_tag.get(sha, len(releases.tags)) for sha in shas), default=len(releases.tags)
        )

    causes, fixes = [copies.of(bug.causes) for bug in bugs], [copies.of(bug.fixes) for bug in bugs]
    lacking = [branches(cause) & ~branches(fix) for cause, fix in zip(causes, fixes, strict=True)]
    unmatched = [fix for bug, bits in zip(bugs, lacking, strict=True) if bits for fix in bug.fixes]
    wanted = reduce(or_, lacking, 0)
    same_edit = _same_edits(
        clone, unmatched, [c for c in releases.side if releases.on_branches[c.sha] & wanted]
    )
    reaches = []
    for bug, cause, fix in zip(bugs, causes, fixes, strict=True):
        fix += [sha for commit in bug.fixes for sha in same_edit.get(commit.sha, ())]
        first = first_tag(cause)
        name = releases.tags[first].name if first < len(releases.tags) else None
        reaches.append(Reach(name, first < first_tag(fix), releases.named(branches(cause) & ~branches(fix))))
    return reaches


class _Copies:
    """Cherry-picks, known by naming their original, or by keeping its author and date, or its subject."""

    def __init__(self, side: Sequence[SideCommit]) -> None:
        self._by_mark: defaultdict[object, list[SideCommit]] = defaultdict(list)
        for commit in side:
            starts = (sha[:7] for sha in commit.picked_from)
            for mark in ((commit.authored, commit.email), (_title(commit.subject),), *starts):
                self._by_mark[mark].append(commit)

    def of(self, commits: Sequence[Commit]) -> list[str]:
        """Their own ids too."""
        return [sha for commit in commits for sha in (commit.sha, *self._of_one(commit))]

    def _of_one(self, commit: Commit) -> list[str]:
        title, marked = _title(commit.subject), self._by_mark
        naming = [c for c in marked[commit.sha[:7]] if any(map(commit.sha.startswith, c.picked_from))]
        # A series applied from mail may share one date, so some of the subject must remain.
        dated = [c for c in marked[commit.authored, commit.email] if title in _title(c.subject)]
        titled = [
            copy
            for copy in marked[title,]
            if abs(copy.authored - commit.authored) < FORWARD_PORTED_WITHIN
            and (copy.email == commit.email or len(title.split()) >= TELLING_SUBJECT)
        ]
        return [copy.sha for copy in naming + dated + titled]


def _title(subject: str) -> str:
    return DECORATION.sub("", subject[:300]).casefold()


def _same_edits(clone: Clone, fixes: Sequence[Commit], side: Sequence[SideCommit]) -> dict[str, list[str]]:
    """For each fix, the side commits that make the same edit to its main file, under any message."""
    fixes = [fix for fix in fixes if fix.files]
    since = min((fix.authored for fix in fixes), default=float("inf")) - FORWARD_PORTED_WITHIN
    recent = [commit.sha for commit in side if commit.date > since and len(commit.parents) == 1][
        :MOST_COMPARED
    ]
    if not recent:
        return {}
    paths = {max(fix.files, key=lambda file: (-file.kind, file.added + file.deleted)).path for fix in fixes}
    ids = patch_ids(clone, list(dict.fromkeys([*(fix.sha for fix in fixes), *recent])), paths)
    by_id = defaultdict(list)
    for sha in recent:
        by_id[ids.get(sha)].append(sha)
    return {fix.sha: by_id[ids[fix.sha]] for fix in fixes if fix.sha in ids}
