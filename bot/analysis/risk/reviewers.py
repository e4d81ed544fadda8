"""People who know the lines that a change alters, and are still around."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from math import log1p

from bot.analysis.risk.places import FILES_WEIGHED
from bot.analysis.risk.table import recent_changes
from bot.analysis.snapshot import Snapshot
from bot.history.records import Commit, FileChange
from bot.quoting import plain

MOST_REVIEWERS = 2
ACTIVE_WITHIN = 180 * 86_400  # Of the newest commit.
EDIT_OF_FILE = 0.25  # Beside the logarithm of the changed lines that a commit wrote.
ENOUGH, SHARE_OF_BEST = 0.5, 0.15


def suggest_reviewers(
    snapshot: Snapshot, change: Commit, files: Sequence[FileChange], known: int, authors: Collection[str]
) -> list[str]:
    """By name. `authors` has the names and addresses of the change's own authors, in lower case."""
    history, table = snapshot.history, snapshot.feature_table
    active: dict[str, str] = {}
    excluded = set(authors)
    for position in reversed(range(len(history.commits))):
        commit, person = history.commits[position], history.findings[position].person
        if history.commits[-1].clock - commit.clock > ACTIVE_WITHIN:
            break
        name = history.author_name(position)
        if any(each.lower() in authors for each in (commit.author, commit.email, name)):
            excluded.add(name.lower())
        elif table.is_by_person[position]:
            active.setdefault(person, name)

    knowledge = [
        (position, log1p(change.rewritten.get(position, 0)))
        for position in {owner for file in files for owner in file.rewritten if owner < known}
    ]
    for file in sorted(files, key=lambda file: -file.code_added)[:FILES_WEIGHED]:
        knowledge += [(position, EDIT_OF_FILE) for position in recent_changes(table, file.file_id, known)]
    scores: defaultdict[str, float] = defaultdict(float)
    for position, amount in knowledge:
        name = active.get(history.findings[position].person, "")
        if name and name.lower() not in excluded:
            scores[plain(name, 60).lstrip("@")] += amount
    best = sorted(scores, key=lambda name: (-scores[name], name))[:MOST_REVIEWERS]
    return [name for name in best if scores[name] >= max(ENOUGH, SHARE_OF_BEST * scores[best[0]])]
