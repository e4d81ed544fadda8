"""Why a change has its level: what changed, where, and what history says of that place.

Reasons quote the repository only in code spans, so they are safe as Markdown.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.analysis.findings.finding import show_path
from bot.analysis.risk.places import FileRecord, file_record, main_file
from bot.analysis.snapshot import Snapshot
from bot.history.records import Commit, FileChange, FileKind
from bot.project.config import Ignore
from models.risk.features import COLUMN, FEATURES, SIZE
from models.risk.scale import RiskScale
from models.risk.tree import Tree, phrase
from models.text import counted

MOST_FACTS = 3
SMALLEST_PUSH = 0.15  # In log-odds.
FEWEST_TO_QUOTE = 20
LARGE_LINES, TIMES_TYPICAL = 50, 3
PLACE_FEATURES = ("file_fixes", "file_bug_rate", "type_bug_rate")
SIZE_FEATURES = ("code_added", "new_names", "shapes")
FIXED_BEFORE = ("file_fixes", "file_bug_rate", "troubled_commits")
KIND_NAMES = {
    FileKind.TEST: "tests",
    FileKind.DOCUMENTATION: "documentation",
    FileKind.VENDORED: "vendored files",
    FileKind.GENERATED: "lock files or generated files",
    FileKind.DATA: "data",
}


@dataclass(frozen=True)
class Explanation:
    summary: str  # A few words for the headline.
    reasons: list[str]


def explain(
    snapshot: Snapshot, scale: RiskScale, files: Sequence[FileChange], known: int, row: np.ndarray, peer: str
) -> Explanation:
    """For a change that stands out on `scale`. `peer` names what it is compared with, as "change here"."""
    record = file_record(snapshot, main_file(files).file_id, known)
    is_large = row[SIZE] >= max(LARGE_LINES, TIMES_TYPICAL * scale.typical[SIZE])
    pushing = _pushing(scale, row)
    places = [] if record.is_notable else [name for name in pushing if name in PLACE_FEATURES][:1]
    names = [name for name in pushing if name in places or name not in (*PLACE_FEATURES, *SIZE_FEATURES)]
    facts = {name: _fact(name, row[COLUMN[name]]) for name in names[: MOST_FACTS - 1 - is_large]}
    reasons = [_size_and_place(files, record)]
    # A small change stands out by its size only for want of anything else.
    if is_large or not (facts or record.is_notable):
        if row[SIZE] > scale.typical[SIZE]:
            code, typical = counted(int(row[SIZE]), "line"), f"{scale.typical[SIZE]:,.0f}"
            reasons.append(f"That is {code} of new code, comments aside; a typical {peer} has {typical}.")
        else:
            reasons += [_fact(name, row[COLUMN[name]]) for name in pushing[:1]]
    what = "a large change" if is_large else "changes logic" if "branches" in facts else ""
    if record.is_notable or not facts.keys().isdisjoint(FIXED_BEFORE):
        what = f"{what or 'a change'} in code that has needed fixes before"
    return Explanation(what or "worth a closer look", [*reasons, *facts.values()])


def size_of(files: Sequence[FileChange]) -> str:
    return _size_and_place(files, FileRecord(0, 0))


def without_product(change: Commit, ignore: Ignore) -> str:
    """What a change that alters no product code does touch."""
    if not change.files:
        return "Changes no file."
    names = dict.fromkeys(
        "ignored files"
        if ignore.has_path(file.path)
        else KIND_NAMES.get(
            file.kind, "comments or spacing" if file.hunks else "renames, modes or binary files"
        )
        for file in sorted(change.files, key=lambda file: -file.added - file.deleted)
    )
    return f"Changes only {listed(list(names))}."


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def record_of_rule(tree: Tree, row: np.ndarray) -> list[str]:
    """How the commits that left by the same exit turned out, where there are enough and they bear it out."""
    taken = int(tree.exit_taken(row[None])[0])
    if not tree.tallies or (tally := tree.tallies[taken]).commits < FEWEST_TO_QUOTE:
        return []
    rate = round(tally.inducing / tally.commits, 2)
    overall = round(sum(t.inducing for t in tree.tallies) / sum(t.commits for t in tree.tallies), 2)
    if rate <= overall or not tree.exits[taken].risky:
        return []
    return [
        f"Here, a later fix was traced to {rate:.0%} of changes like this one, and to {overall:.0%} of all."
    ]


def _size_and_place(files: Sequence[FileChange], record: FileRecord) -> str:
    """The size is that which git and GitHub show, for the product's files."""
    added, deleted = sum(file.added for file in files), sum(file.deleted for file in files)
    main = main_file(files)
    path = show_path(main.path)
    lines = counted(added + deleted, "line")
    size = f"Changes {lines} (+{added:,} -{deleted:,})" if added and deleted else f"Adds {lines}"
    size = size if added else f"Removes {lines}"
    if len(files) > 1:
        sentence = f"{size} in {len(files):,} files, above all {path}"
    elif main.status in "AD":
        sentence = f"{'Adds' if main.status == 'A' else 'Deletes'} {path}, of {lines}"
    else:
        sentence = f"{size} in {path}"
    if record.is_notable:
        sentence += f", where {record.needed_fix} of the last {record.changes} changes needed a fix"
    return f"{sentence}."


def _pushing(scale: RiskScale, row: np.ndarray) -> list[str]:
    """The features that raise the score above a typical change's, and the one that the tree decided by."""
    push = scale.scorer.contributions(row) - scale.scorer.contributions(scale.typical)
    cue = scale.tree.exits[int(scale.tree.exit_taken(row[None])[0])]
    deciding = cue.feature if scale.follows_tree and cue.risky and cue.above else None
    return [
        FEATURES[column].name
        for column in np.argsort(-push).tolist()
        if (push[column] >= SMALLEST_PUSH or column == deciding)
        and row[column] > FEATURES[column].notable_above
    ]


def _fact(name: str, value: float) -> str:
    if name in ("file_bug_rate", "type_bug_rate"):
        files = "these files" if name == "file_bug_rate" else "files of this type"
        times = f"{value / 100:.1f}".removesuffix(".0")
        return f"Bugs have been traced to {files} {times} times as often as is usual here."
    return phrase(FEATURES[COLUMN[name]].clause, value).capitalize() + "."
