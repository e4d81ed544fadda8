"""What `emblem / label` shows about the fixes among its changes."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from bot.analysis.answers.pulls import change_verdict
from bot.analysis.causes.explain import Explanation, explain, explain_change
from bot.analysis.causes.releases import read_releases
from bot.analysis.labels.verdicts import is_declared_fix
from bot.analysis.snapshot import Snapshot
from bot.git.limits import ChangeTooLarge
from bot.handlers.common.changes import pull_change
from bot.handlers.context import JobContext
from bot.handlers.tasks import Pull
from bot.history.change import Change
from bot.history.records import Commit
from bot.store.answers import Verdict
from bot.store.posts import Asked

MOST_DECLARED = 3  # For one push.


def fix_entry(sha: str, pull: int = 0, base: str = "") -> Asked:
    """A place in a check for a change that is known to be a fix, and so needs no question."""
    return Asked(sha, "", "", [], 0, "", False, pull, base, is_known_fix=True)


def pushed_fixes(snapshot: Snapshot, commits: Sequence[Commit]) -> list[Asked]:
    """The newest that their authors declare. Whoever answered about one has seen its pay-back."""
    landed = (commit for commit in reversed(commits) if commit.sha in snapshot.history.position)
    open_ = (
        commit for commit in landed if snapshot.history.position[commit.sha] not in snapshot.answers.landed
    )
    declared = (fix_entry(commit.sha) for commit in open_ if is_declared_fix(snapshot, commit))
    return list(islice(declared, MOST_DECLARED))


def pull_fixes(snapshot: Snapshot, change: Change, number: int) -> list[Asked]:
    verdict = change_verdict(snapshot.history, snapshot.answers, change, number)
    is_declared = verdict != Verdict.NOT_FIX and any(
        is_declared_fix(snapshot, c.commit) for c in change.commits
    )
    return [fix_entry(change.head, number, change.base)] if verdict == Verdict.FIX or is_declared else []


def explain_entries(
    context: JobContext, snapshot: Snapshot, entries: Sequence[Asked]
) -> dict[str, Explanation]:
    """By SHA, without those whose commits are gone."""
    if not entries:
        return {}
    project, explained = context.project, {}
    releases = read_releases(project, snapshot.config)
    for entry in entries:
        with suppress(ChangeTooLarge):
            if entry.pull:
                if change := pull_change(context, Pull(entry.pull, entry.sha, None, entry.base)):
                    explained[entry.sha] = explain_change(project, snapshot, releases, change, entry.pull)
            elif entry.sha in snapshot.history.position or project.clone.find(entry.sha):
                explained[entry.sha] = explain(project, snapshot, releases, entry.sha)
    return explained
