"""From the log of everything that was said, the answer that now stands for each commit."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from bot.analysis.answers.rewrites import changed_lines, find_squashes, is_copy
from bot.history.records import Commit
from bot.project.project import Project
from bot.store.answers import Answer, Verdict, read_log

_MOST_OF_A_SQUASH = 0.8

# Each commit's entries, with their place in the log.
Entries = dict[str, list[tuple[int, Answer]]]


def landed_answers(project: Project) -> dict[int, Answer]:
    """By position, oldest answer first. An answer's `sha` is the commit that it was given about."""
    entries, commits = _read_entries(project), project.history.commits
    found = _entries_by_commit(project, entries, commits)
    placed = {answer.sha for own in found.values() for _, answer in own}
    adrift = {sha: _standing(own) for sha, own in entries.items() if sha not in placed}
    parts = {sha: answer for sha, answer in adrift.items() if answer and answer.verdict != Verdict.SKIP}
    for position, shas in find_squashes(project, {sha: part.trace for sha, part in parts.items()}).items():
        if answer := _answer_for_squash([parts[sha] for sha in shas], commits[position]):
            found[position] += [entry for entry in entries[answer.sha] if entry[1] is answer]
    return _standing_answers(found)


def current_answers(project: Project, commits: Sequence[Commit]) -> list[Answer | None]:
    """For commits that have landed or not. A skip is an answer too."""
    position = project.history.position
    landed = landed_answers(project) if any(commit.sha in position for commit in commits) else {}
    others = _standing_answers(_entries_by_commit(project, _read_entries(project), commits))
    return [
        landed.get(position[commit.sha]) if commit.sha in position else others.get(index)
        for index, commit in enumerate(commits)
    ]


def _read_entries(project: Project) -> Entries:
    entries: Entries = defaultdict(list)
    for place, answer in enumerate(read_log(project.engine, project.repository.id)):
        entries[answer.sha].append((place, answer))
    return entries


def _entries_by_commit(
    project: Project, entries: Entries, commits: Sequence[Commit]
) -> dict[int, list[tuple[int, Answer]]]:
    landed = project.history.position
    by_mark: dict[str | int, set[str]] = defaultdict(set)
    for sha, own in entries.items():
        for _, answer in own:
            for patch_id in answer.trace.patch_ids:
                by_mark[patch_id].add(sha)
            if sha not in landed:
                by_mark[answer.trace.authored].add(sha)

    found: dict[int, list[tuple[int, Answer]]] = defaultdict(list)
    for index, commit in enumerate(commits if entries else ()):
        if commit.sha in entries:
            found[index] += entries[commit.sha]
        if commit.patch_id in by_mark or commit.authored in by_mark:
            for sha in by_mark.get(commit.patch_id, set()) | by_mark.get(commit.authored, set()):
                # Two copies that have both landed may each have an answer of their own.
                is_apart = sha == commit.sha or (sha in landed and commit.sha in entries)
                if not is_apart and any(is_copy(a.trace, sha in landed, commit) for _, a in entries[sha]):
                    found[index] += entries[sha]
    return found


def _standing_answers(found: Mapping[int, list[tuple[int, Answer]]]) -> dict[int, Answer]:
    standing = {index: answer for index, own in found.items() if (answer := _standing(own))}
    return dict(sorted(standing.items(), key=lambda item: item[1].at))


def _standing(entries: Iterable[tuple[int, Answer]]) -> Answer | None:
    """The latest answer. A skip displaces none, and an undo withdraws its author's, or else everyone's."""
    live: list[Answer] = []
    for _, answer in sorted(entries, key=lambda entry: entry[0]):
        if answer.verdict != Verdict.UNDO:
            live.append(answer)
        elif any(earlier.by == answer.by for earlier in live):
            live = [earlier for earlier in live if earlier.by != answer.by]
        else:
            live = []
    decided = [answer for answer in live if answer.verdict != Verdict.SKIP]
    return next(reversed(decided or live), None)


def _answer_for_squash(parts: list[Answer], squash: Commit) -> Answer | None:
    """One fix among its parts makes it a fix. To be none, nearly all of it must have been called none."""
    fixes = [part for part in parts if part.verdict == Verdict.FIX]
    if fixes or sum(part.trace.lines for part in parts) >= _MOST_OF_A_SQUASH * changed_lines(squash):
        return max(fixes or parts, key=lambda part: part.at)
    return None
