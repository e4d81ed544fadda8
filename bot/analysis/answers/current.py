"""From the log of everything that was said, the answer that now stands for each commit."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from bot.analysis.answers.rewrites import changed_lines, find_squashes, is_copy
from bot.git.clone import Clone
from bot.history.history import History
from bot.history.records import Commit
from bot.project.stages import Earlier
from bot.store.answers import Answer, Verdict

_MOST_OF_A_SQUASH = 0.8

# Each commit's entries, with their place in the log.
Entries = dict[str, list[tuple[int, Answer]]]


@dataclass(frozen=True)
class Answers:
    entries: Entries
    landed: dict[int, Answer]  # By position, oldest first. Each `sha` is the commit that it was given about.
    compared: dict[str, bool]  # For `find_squashes`.

    def about(self, history: History, commits: Sequence[Commit]) -> list[Answer | None]:
        """For commits that have landed or not. A skip is an answer too."""
        others = _current_answers(_entries_by_commit(history.position, self.entries, commits))
        return [
            self.landed.get(history.position[commit.sha])
            if commit.sha in history.position
            else others.get(index)
            for index, commit in enumerate(commits)
        ]


def match_answers(
    clone: Clone, history: History, log: list[Answer], earlier: Earlier[Answers] | None
) -> Answers:
    """Find the landed commit that each answer is about, through rebases and squashes."""
    entries: Entries = {}
    for place, entry in enumerate(log):
        entries.setdefault(entry.sha, []).append((place, entry))
    found = _entries_by_commit(history.position, entries, history.commits)
    placed = {answer.sha for own in found.values() for _, answer in own}
    unplaced = {sha: _current(own) for sha, own in entries.items() if sha not in placed}
    parts = {sha: answer for sha, answer in unplaced.items() if answer and answer.verdict != Verdict.SKIP}
    traces = {sha: part.trace for sha, part in parts.items()}
    squashes, compared = find_squashes(
        clone, history.commits, traces, earlier.value.compared if earlier else {}
    )
    for position, shas in squashes.items():
        if answer := _answer_for_squash([parts[sha] for sha in shas], history.commits[position]):
            found[position] += [entry for entry in entries[answer.sha] if entry[1] is answer]
    return Answers(entries, _current_answers(found), compared)


def _entries_by_commit(
    landed: Container[str], entries: Entries, commits: Sequence[Commit]
) -> dict[int, list[tuple[int, Answer]]]:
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


def _current_answers(found: Mapping[int, list[tuple[int, Answer]]]) -> dict[int, Answer]:
    current = {index: answer for index, own in found.items() if (answer := _current(own))}
    return dict(sorted(current.items(), key=lambda item: item[1].at))


def _current(entries: Iterable[tuple[int, Answer]]) -> Answer | None:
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
