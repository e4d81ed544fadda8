"""What developers say themselves about which commit introduced a bug."""

from collections import defaultdict
from collections.abc import Sequence

from bot.history.order import Step
from bot.history.records import Commit, Evidence
from models.references import Mention, named_causes, reverted

Named = list[tuple[Sequence[int], Evidence]]


def named_introducers(commits: Sequence[Commit], steps: Sequence[Step], fixes: range) -> dict[int, Named]:
    """The earlier commits that each fix names. A pull request or merge stands for all its commits."""
    named, index = {}, None
    for fix in fixes:
        causes, reverts = named_causes(commits[fix].message), reverted(commits[fix].message)
        if not (causes or reverts):
            continue
        index = index or _Index(commits, steps)
        reverts = [mention for mention in reverts if index.resolve(mention, fix)]
        reverts = [mention for mention in reverts if mention.sha] or reverts
        groups = [(index.resolve(mention, fix), Evidence.STATED) for mention in causes]
        groups += [(index.resolve(mention, fix), Evidence.REVERT) for mention in reverts]
        if found := [(group, evidence) for group, evidence in groups if group]:
            named[fix] = found
    return named


class _Index:
    def __init__(self, commits: Sequence[Commit], steps: Sequence[Step]) -> None:
        self._steps = steps
        self._by_prefix: defaultdict[str, list[Step]] = defaultdict(list)
        self._by_pull_request: defaultdict[int, list[Step]] = defaultdict(list)
        self._by_subject: defaultdict[str, list[int]] = defaultdict(list)
        for step in steps:
            self._by_prefix[step.sha[:7]].append(step)
            if step.pull_request:
                self._by_pull_request[step.pull_request].append(step)
        for position, commit in enumerate(commits):
            self._by_subject[commit.subject.rstrip(".")].append(position)

    def resolve(self, mention: Mention, position: int) -> Sequence[int]:
        sha, pull, subject = mention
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
