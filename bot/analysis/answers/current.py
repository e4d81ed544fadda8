"""From the log of everything that was said, what now stands for each commit."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.analysis.answers.rewrites import (
    Part,
    find_squashes,
    is_cherry_pick,
    is_rebased,
    is_reworded,
    make_most_of,
)
from bot.analysis.answers.standing import Entry, Standing, in_force, standing
from bot.git.clone import Clone
from bot.history.history import History
from bot.history.records import Commit
from bot.project.stages import Earlier
from bot.store.answers import Answer, Trace, Verdict

Entries = dict[str, list[Entry]]  # By the id of the commit that they were given about.


@dataclass(frozen=True)
class Answers:
    entries: Entries
    standing: dict[int, Standing]  # By position.
    landed: dict[int, Answer]  # By position, oldest first. Each `sha` is the commit that it was given about.
    checked: frozenset[int]  # Positions.
    cause_positions: dict[str, int]  # Where each commit that was named as a cause has landed.
    compared: dict[str, bool]  # For `find_squashes`.

    def about(self, history: History, commits: Sequence[Commit]) -> list[Answer | None]:
        """Whether each is a fix. A skip is an answer too."""
        return [said.answer for said in self.standing_about(history, commits)]

    def standing_about(self, history: History, commits: Sequence[Commit]) -> list[Standing]:
        """For commits that have landed or not."""
        others = [commit for commit in commits if commit.sha not in history.position]
        copies = _originals(history, _traces(self.entries), others, can_read=False) if others else {}
        said = {
            others[index].sha: standing(_gather(self.entries, others[index], copies[index], history))
            for index in copies
        }
        return [
            said.get(commit.sha) or self.standing.get(history.position.get(commit.sha, -1), Standing())
            for commit in commits
        ]

    def cause_of(self, history: History, said: Standing) -> str | None:
        return self.id_now(history, said.cause.cause) if said.cause and said.cause.cause else None

    def id_now(self, history: History, cause: str) -> str:
        return history.commits[self.cause_positions[cause]].sha if cause in self.cause_positions else cause

    def pull_entries(self, number: int) -> list[Entry]:
        """What was said about a pull request as a whole, whichever commits it had then."""
        return [entry for own in self.entries.values() for entry in own if entry.answer.pull == number]


def by_commit(log: Sequence[Answer]) -> Entries:
    entries: Entries = {}
    for place, answer in enumerate(log):
        entries.setdefault(answer.sha, []).append(Entry(place, answer))
    return entries


def match_answers(
    clone: Clone, history: History, log: list[Answer], earlier: Earlier[Answers] | None
) -> Answers:
    """Find the landed commit that each answer is about, through rebases and squashes."""
    entries = by_commit(log)
    causes = {a.cause: Part(a.cause_trace, a.cause_trace.authored) for a in log if a.cause and a.cause_trace}
    traces = {sha: part.trace for sha, part in causes.items()} | _traces(entries)
    copies = _originals(history, traces, history.commits, can_read=True)
    found = {p: _gather(entries, history.commits[p], shas, history) for p, shas in copies.items()}

    placed = {sha for shas in copies.values() for sha in shas}
    spoken_of = {sha: Part(traces[sha], own[-1].answer.at) for sha, own in entries.items() if _matters(own)}
    parts = {sha: part for sha, part in (causes | spoken_of).items() if sha not in placed}
    squashes, compared = find_squashes(
        clone, history.commits, parts, earlier.value.compared if earlier else {}
    )
    for position, shas in squashes.items():
        own_parts = [entries[sha] for sha in shas if sha in entries]
        found[position] = found.get(position, []) + _for_squash(own_parts, history.commits[position])

    said = {position: standing(own) for position, own in found.items() if own}
    answered = ((position, each.answer) for position, each in said.items() if each.answer)
    first_copy = {
        sha: p for p, shas in sorted([*copies.items(), *squashes.items()], reverse=True) for sha in shas
    }
    return Answers(
        entries=entries,
        standing=said,
        landed=dict(sorted(answered, key=lambda item: item[1].at)),
        checked=frozenset(position for position, each in said.items() if each.is_checked),
        cause_positions={
            sha: history.position.get(sha, first_copy[sha]) for sha in causes if sha in first_copy
        },
        compared=compared,
    )


def _traces(entries: Entries) -> dict[str, Trace]:
    """A commit's lines are sampled only while it is recent, so its first entry knows most."""
    return {sha: own[0].answer.trace for sha, own in entries.items()}


def _originals(
    history: History, traces: Mapping[str, Trace], commits: Sequence[Commit], can_read: bool
) -> dict[int, list[str]]:
    """By index, the traced commits that each is or copies. With `can_read`, lines are compared later."""
    by_date = defaultdict(list)
    for sha, trace in traces.items():
        by_date[trace.authored].append(sha)
    dated = [
        (i, commit) for i, commit in enumerate(commits) if commit.authored in by_date or commit.sha in traces
    ]
    at_hand = {sha: history.commits[history.position[sha]] for sha in traces if sha in history.position}
    at_hand |= {commit.sha: commit for _, commit in dated}

    def is_copy(sha: str, commit: Commit) -> bool:
        if sha in at_hand:
            return sha != commit.sha and is_cherry_pick(at_hand[sha], commit)
        trace = traces[sha]
        return is_rebased(trace, commit) or (not (can_read and trace.edits) and is_reworded(trace, commit))

    found = {
        index: [commit.sha] * (commit.sha in traces)
        + [s for s in by_date.get(commit.authored, ()) if is_copy(s, commit)]
        for index, commit in dated
    }
    return {index: shas for index, shas in found.items() if shas}


def _gather(entries: Entries, commit: Commit, originals: Sequence[str], history: History) -> list[Entry]:
    """Two copies that have both landed may each have an answer of their own."""
    has_own = any(not _is_mark(entry) for entry in entries.get(commit.sha, ()))
    return [
        entry
        for sha in originals
        for entry in entries.get(sha, ())
        if sha == commit.sha or sha not in history.position or not (has_own or _is_mark(entry))
    ]


def _is_mark(entry: Entry) -> bool:
    return entry.answer.verdict in (Verdict.CHECKED, Verdict.UNCHECKED)


def _matters(entries: Sequence[Entry]) -> bool:
    return any(entry.answer.verdict != Verdict.SKIP for entry in in_force(entries))


def _for_squash(parts: Sequence[Sequence[Entry]], squash: Commit) -> list[Entry]:
    """One fix among its parts makes it a fix. To be none, or checked, nearly all of it must have been."""

    def covering(chosen: list[Sequence[Entry]]) -> list[Sequence[Entry]]:
        return chosen if make_most_of([part[0].answer.trace for part in chosen], squash) else []

    said = [(part, standing(part)) for part in parts]
    deciding = [part for part, each in said if each.verdict == Verdict.FIX]
    deciding = deciding or covering([part for part, each in said if each.verdict == Verdict.NOT_FIX])
    deciding = deciding or [part for part, each in said if each.answer is None]
    checked = covering([part for part, each in said if each.is_checked])
    return [entry for part in deciding for entry in in_force(part) if not _is_mark(entry)] + [
        entry for part in checked for entry in in_force(part) if _is_mark(entry)
    ]
