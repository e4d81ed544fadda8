"""Each commit's types. Whether it is corrective is the fix labels' decision, never the vocabulary's."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.analysis.labels.fixes import FixLabels
from bot.analysis.snapshot import Snapshot
from bot.history.history import History
from bot.history.records import Commit, FileKind
from bot.project.stages import Earlier
from models.fixes.prior import FIX_THRESHOLD
from models.topics.purpose import CORRECTIVE, MAIN_TYPES, purpose
from models.topics.tags import OTHER, Tagger, Tags

_NOT_THE_PRODUCT = (FileKind.TEST, FileKind.DOCUMENTATION)


class CommitTypes(NamedTuple):
    main: str
    change: tuple[str, ...]
    correction: tuple[str, ...]  # Empty unless the commit is a fix.


class Reading(NamedTuple):
    """What a commit says of itself, which no answer changes."""

    tags: Tags
    purpose: str


def main_types(snapshot: Snapshot, commits: Sequence[Commit]) -> list[str]:
    """Corrective, adaptive or perfective, for commits that have landed or not."""
    tagger = Tagger(snapshot.config.types)
    return [
        CORRECTIVE if probability >= FIX_THRESHOLD else _read(tagger, commit).purpose
        for commit, probability in zip(commits, snapshot.fix_probabilities(commits), strict=True)
    ]


def work_mix(snapshot: Snapshot, positions: Iterable[int]) -> dict[str, int]:
    commits = snapshot.history.commits
    return count_main_types(main_types(snapshot, [commits[position] for position in positions]))


def count_main_types(types: Iterable[str]) -> dict[str, int]:
    counts = Counter(types)
    return {name: counts[name] for name in MAIN_TYPES}


def read_types(
    history: History, extra: Mapping[str, list[str]], earlier: Earlier[list[Reading]] | None
) -> list[Reading]:
    old, kept = earlier or ([], 0)
    tagger = Tagger(extra)
    return old[:kept] + [_read(tagger, commit) for commit in history.commits[kept:]]


def label_types(readings: list[Reading], labels: FixLabels) -> list[CommitTypes]:
    return list(map(_agreeing_with_label, readings, labels.is_fix))


def _read(tagger: Tagger, commit: Commit) -> Reading:
    tags = tagger.tag(commit.message)
    only_tests_or_docs = bool(commit.files) and all(file.kind in _NOT_THE_PRODUCT for file in commit.files)
    return Reading(tags, purpose(commit.message, tags, only_tests_or_docs))


def _agreeing_with_label(reading: Reading, is_fix: bool) -> CommitTypes:
    change = tuple(name for name in reading.tags.change if name not in (CORRECTIVE, OTHER))
    if is_fix:
        return CommitTypes(CORRECTIVE, (CORRECTIVE, *change), reading.tags.correction or (OTHER,))
    return CommitTypes(reading.purpose, change or (OTHER,), ())
