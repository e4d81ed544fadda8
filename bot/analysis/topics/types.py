"""Each commit's types. Whether it is corrective is the fix labels' decision, never the vocabulary's."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.analysis.labels.fixes import fix_labels, fix_probabilities
from bot.history.records import Commit, FileKind
from bot.project.config import read_config
from bot.project.project import Project
from models.fixes.prior import FIX_THRESHOLD
from models.topics.purpose import CORRECTIVE, MAIN_TYPES, purpose
from models.topics.tags import OTHER, Tagger, Tags

_NOT_THE_PRODUCT = (FileKind.TEST, FileKind.DOCUMENTATION)


class CommitTypes(NamedTuple):
    main: str
    change: tuple[str, ...]
    correction: tuple[str, ...]  # Empty unless the commit is a fix.


class _Reading(NamedTuple):
    """What a commit says of itself, which no answer changes."""

    tags: Tags
    purpose: str


def main_types(project: Project, commits: Sequence[Commit]) -> list[str]:
    """Corrective, adaptive or perfective, for commits that have landed or not."""
    tagger = Tagger(read_config(project).types)
    return [
        CORRECTIVE if probability >= FIX_THRESHOLD else _read(tagger, commit).purpose
        for commit, probability in zip(commits, fix_probabilities(project, commits), strict=True)
    ]


def work_mix(project: Project, positions: Iterable[int]) -> dict[str, int]:
    commits = project.history.commits
    return count_main_types(main_types(project, [commits[position] for position in positions]))


def count_main_types(types: Iterable[str]) -> dict[str, int]:
    counts = Counter(types)
    return {name: counts[name] for name in MAIN_TYPES}


def history_types(project: Project) -> list[CommitTypes]:
    """By position."""
    history, extra = project.history, read_config(project).types
    basis = repr((history.lineage, extra))

    def build(previous: tuple[str, dict[str, _Reading]] | None) -> tuple[str, dict[str, _Reading]]:
        known = previous[1] if previous and previous[0] == basis else {}
        tagger = Tagger(extra)
        return basis, {c.sha: known.get(c.sha) or _read(tagger, c) for c in history.commits}

    _, readings = project.cached("types", f"{history.tip} {basis}", build)
    return [
        _agreeing_with_label(readings[commit.sha], is_fix)
        for commit, is_fix in zip(history.commits, fix_labels(project).is_fix, strict=True)
    ]


def _read(tagger: Tagger, commit: Commit) -> _Reading:
    tags = tagger.tag(commit.message)
    only_tests_or_docs = bool(commit.files) and all(file.kind in _NOT_THE_PRODUCT for file in commit.files)
    return _Reading(tags, purpose(commit.message, tags, only_tests_or_docs))


def _agreeing_with_label(reading: _Reading, is_fix: bool) -> CommitTypes:
    change = tuple(name for name in reading.tags.change if name not in (CORRECTIVE, OTHER))
    if is_fix:
        return CommitTypes(CORRECTIVE, (CORRECTIVE, *change), reading.tags.correction or (OTHER,))
    return CommitTypes(reading.purpose, change or (OTHER,), ())
