"""The earlier commits that each commit might be fixing, as rows of numbers for the ranker."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.history.blame.lines import BITS, NOBODY
from bot.history.records import Evidence
from bot.history.szz.clues import Clues, Term, Tie, Trait
from bot.history.szz.postings import Matches, Postings, Terms


class Overlap(NamedTuple):
    own: Term  # What the fix has,
    theirs: Term  # and what the earlier commit had.
    latest: int  # So many of the latest such commits become candidates, and so does the first.
    evidence: Evidence


OVERLAPS = {
    "same_function": Overlap(Term.FUNCTION, Term.FUNCTION, 5, Evidence.SAME_FUNCTION),
    "uses_name": Overlap(Term.ADDED_NAME, Term.ADDED_NAME, 2, Evidence.SHARED_IDENTIFIERS),
    "removes_name": Overlap(Term.REMOVED_NAME, Term.ADDED_NAME, 3, Evidence.SHARED_IDENTIFIERS),
    "keeps_name": Overlap(Term.KEPT_NAME, Term.ADDED_NAME, 2, Evidence.SHARED_IDENTIFIERS),
    "restores_name": Overlap(Term.ADDED_NAME, Term.REMOVED_NAME, 2, Evidence.SHARED_IDENTIFIERS),
    "also_removes_name": Overlap(Term.REMOVED_NAME, Term.REMOVED_NAME, 2, Evidence.SHARED_IDENTIFIERS),
    "mentions_name": Overlap(Term.SUBJECT_WORD, Term.ADDED_NAME, 2, Evidence.SHARED_IDENTIFIERS),
    "same_file": Overlap(Term.FILE, Term.FILE, 5, Evidence.SAME_FILE),
    "same_words": Overlap(Term.SUBJECT_WORD, Term.SUBJECT_WORD, 3, Evidence.SIMILAR_SUBJECT),
    "authors_latest": Overlap(Term.AUTHOR, Term.AUTHOR, 2, Evidence.RECENT),
    "latest": Overlap(Term.PROJECT, Term.PROJECT, 4, Evidence.RECENT),
}
# A candidate's evidence is the first of these that it has.
EVIDENCE = {
    "changed": Evidence.CHANGED_LINES,
    "first_wrote": Evidence.CHANGED_LINES,
    "shifted": Evidence.CHANGED_LINES,
    "near": Evidence.NEIGHBOURING_LINES,
    "around": Evidence.NEIGHBOURING_LINES,
} | {name: overlap.evidence for name, overlap in OVERLAPS.items()}
# A shared word tells more the rarer it is; anything else, the more lately it was shared.
WORDS = (Term.ADDED_NAME, Term.REMOVED_NAME, Term.KEPT_NAME, Term.SUBJECT_WORD)
MOST_TERMS = 24  # Of one kind, looked up for one fix.
COMMON_NAME = 300  # A name that so many commits have had points to none of them.
MOST_CANDIDATES = 16
FIXES_PER_BATCH = 1000
THREADS = 2


@dataclass(frozen=True)
class Candidates:
    """One row for each (fix, earlier commit), sorted."""

    fix: np.ndarray
    introducer: np.ndarray
    features: dict[str, np.ndarray]

    def evidence(self, rows: np.ndarray) -> list[Evidence]:
        kinds = list(EVIDENCE.values())
        return [
            kinds[index] for index in np.argmax([self.features[name][rows] > 0 for name in EVIDENCE], axis=0)
        ]


def find_candidates(clues: Sequence[Clues], fixes: Sequence[int]) -> Iterator[Candidates]:
    """Candidates for the commits at the ascending positions `fixes`, in batches."""
    traits = np.frombuffer(b"".join([each.traits for each in clues])).reshape(-1, len(Trait)).T.copy()
    # A commit that changes only comments or spacing neither fixes nor introduces anything.
    fixes = [fix for fix in fixes if clues[fix].terms[Term.FUNCTION]]
    postings = _index(clues, fixes)
    batches = [fixes[first : first + FIXES_PER_BATCH] for first in range(0, len(fixes), FIXES_PER_BATCH)]
    # Most of the work is in NumPy, which lets threads run side by side.
    with ThreadPoolExecutor(THREADS) as pool:
        for first in range(0, len(batches), 2 * THREADS):  # A few at a time, to bound the memory.
            work = batches[first : first + 2 * THREADS]
            yield from filter(None, pool.map(lambda batch: _find(clues, batch, postings, traits), work))


def _find(
    clues: Sequence[Clues], batch: list[int], postings: dict[Term, Postings], traits: np.ndarray
) -> Candidates | None:
    matches = {}
    for name, (own, theirs, _, evidence) in OVERLAPS.items():
        terms = Terms.unpack([clues[fix].terms[own][: 4 * MOST_TERMS] for fix in batch], batch)
        is_name = evidence == Evidence.SHARED_IDENTIFIERS
        matches[name] = postings[theirs].look_up(terms, COMMON_NAME if is_name else NOBODY)
    fix, introducer, columns = _nominate([clues[fix] for fix in batch], batch, postings, matches)

    edits_code = traits[Trait.CODE_ADDED, introducer] + traits[Trait.CODE_DELETED, introducer] > 0
    is_ancestor = (introducer < traits[Trait.FORKED_AT, fix]) | (
        introducer >= traits[Trait.BRANCH_START, fix]
    )
    is_possible = edits_code & (is_ancestor | columns[: len(Tie)].any(axis=0))
    promise = np.where(is_possible, np.log1p(columns).sum(axis=0), 0)
    rows = np.flatnonzero(is_possible & (_rank_within(fix, promise) < MOST_CANDIDATES))
    if not len(rows):
        return None
    fix, introducer = fix[rows], introducer[rows]
    amounts = dict(zip([*(tie.name.lower() for tie in Tie), *OVERLAPS], columns[:, rows], strict=True))
    order = np.argsort(introducer)  # Searching in order is several times faster.
    for name, overlap in OVERLAPS.items():
        pair, match = postings[overlap.theirs].shared(matches[name], fix[order], introducer[order])
        rarity = np.log((matches[name].terms.position + 1000) / (matches[name].commits + 2)) ** 2 / 30
        amounts[f"{name}_rarity"] = np.bincount(order[pair], rarity[match], minlength=len(fix))
    return Candidates(fix, introducer, _features(fix, introducer, amounts, traits))


def _index(clues: Sequence[Clues], fixes: Sequence[int]) -> dict[Term, Postings]:
    """Postings of about those terms that the fixes have, which after a small push are few."""
    wanted = np.zeros(NOBODY + 1, dtype=bool)
    wanted[
        Terms.unpack(
            [terms for fix in fixes for terms in clues[fix].terms], [0] * len(fixes) * len(Term)
        ).hash
        & NOBODY
    ] = True
    postings = {}
    for term in {overlap.theirs for overlap in OVERLAPS.values()}:
        terms = Terms.unpack([each.terms[term] for each in clues], np.arange(len(clues)))
        postings[term] = Postings(terms.where(wanted[terms.hash & NOBODY]))
    return postings


def _nominate(
    batch: Sequence[Clues],
    positions: Sequence[int],
    postings: dict[Term, Postings],
    matches: dict[str, Matches],
) -> tuple[np.ndarray, ...]:
    """Every related (fix, earlier commit), and how strong each Tie and each overlap is."""
    fixes = np.repeat(positions, [len(each.owners) for each in batch])
    keys = [fixes << BITS | np.array([owner for each in batch for owner in each.owners], dtype=np.int64)]
    weights = []
    for name, (own, theirs, latest, _) in OVERLAPS.items():
        fix, introducer, count, back = postings[theirs].nominate(matches[name], latest)
        keys.append(fix << BITS | introducer)
        weights.append(1 / count if own in WORDS else 1 / (back + 1))
    pairs, inverse = np.unique(np.concatenate(keys), return_inverse=True)
    tied, *overlapping = np.split(inverse, np.cumsum([len(each) for each in keys])[:-1])
    columns = np.zeros((len(Tie) + len(OVERLAPS), len(pairs)), dtype=np.float32)
    ties = np.frombuffer(b"".join([each.ties for each in batch]), dtype=np.float32)
    columns[: len(Tie), tied] = ties.reshape(-1, len(Tie)).T
    for column, rows, weight in zip(columns[len(Tie) :], overlapping, weights, strict=True):
        column[:] = np.bincount(rows, weight, minlength=len(pairs))
    return pairs >> BITS, pairs & NOBODY, columns


def _rank_within(fix: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each row's rank among its fix's rows, largest value first. The values are float32, from 0 up."""
    ranks = np.empty(len(fix), dtype=np.int64)
    # Such floats sort as their bits do, and one sort of integers is far quicker than a sort on two keys.
    ranks[np.argsort((fix << 32) - values.view(np.int32), kind="stable")] = np.arange(
        len(fix)
    ) - np.searchsorted(fix, fix)
    return ranks


def _features(
    fix: np.ndarray, introducer: np.ndarray, amounts: dict[str, np.ndarray], traits: np.ndarray
) -> dict[str, np.ndarray]:
    _, starts, group = np.unique(fix, return_index=True, return_inverse=True)
    features = {}
    for name, amount in amounts.items():
        features[name] = np.log1p(amount)
        features[f"{name}_share"] = amount / np.maximum(np.maximum.reduceat(amount, starts)[group], 1e-9)
    ours, theirs = traits.take(fix, axis=1), traits.take(introducer, axis=1)
    changed = amounts["changed"] > 0
    newest_changed = np.maximum.reduceat(np.where(changed, introducer, -1), starts)[group]
    return (
        features
        | {trait.name.lower(): np.log1p(theirs[trait]) for trait in Trait if trait < Trait.AUTHOR}
        | {
            "has_changed": changed,
            "newest_changed": introducer == newest_changed,
            "fix_code_added": np.log1p(ours[Trait.CODE_ADDED]),
            "fix_code_deleted": np.log1p(ours[Trait.CODE_DELETED]),
            "recency_rank": np.log(np.searchsorted(fix, fix, "right") - np.arange(len(fix))),
            "commits_between": np.log(fix - introducer),
            "days_between": np.log1p(ours[Trait.DAY] - theirs[Trait.DAY]),
            "same_author": ours[Trait.AUTHOR] == theirs[Trait.AUTHOR],
            "same_area": (ours[Trait.AREA] == theirs[Trait.AREA]) & (ours[Trait.AREA] > 0),
        }
    )
