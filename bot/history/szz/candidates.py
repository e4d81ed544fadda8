"""The earlier commits that might have caused what a fix mends, or a failure, as rows for the ranker."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from bot.history.blame.lines import BITS, NOBODY
from bot.history.szz.clues import Clues, Term, Trait
from bot.history.szz.features import describe, terms_of, traits_of
from bot.history.szz.postings import Matches, Postings, Terms
from bot.history.szz.search import FROM_FIX, Search

# A shared word tells more the rarer it is; anything else, the more lately it was shared.
WORDS = (Term.ADDED_NAME, Term.REMOVED_NAME, Term.KEPT_NAME, Term.SUBJECT_WORD, Term.MESSAGE_WORD)
BESIDES = ("age", "size")
FIXES_PER_BATCH = 1000
THREADS = 2

Promise = Callable[[Mapping[str, np.ndarray]], np.ndarray]  # A rough score, from the cheap features.


@dataclass(frozen=True)
class Candidates:
    """One row for each (fix, earlier commit), sorted."""

    fix: np.ndarray
    introducer: np.ndarray
    features: dict[str, np.ndarray]


class Index:
    """Every commit's traits and terms. Given the `queries` to come, it holds only about those terms."""

    def __init__(self, clues: Sequence[Clues], search: Search, queries: Sequence[Clues] | None) -> None:
        self.search, self.traits = search, traits_of(clues)
        wanted = np.full(NOBODY + 1, queries is None)
        asked = b"".join([terms for query in queries or () for terms in query.terms])
        wanted[np.frombuffer(asked, np.uint32) & NOBODY] = True
        self.postings, self.term_counts = {}, {}
        by_kind = terms_of(clues)
        for term in {Term.REWRITTEN, *(overlap.theirs for overlap in search.overlaps.values())}:
            terms = Terms.unpack(by_kind[term], np.arange(len(clues)))
            self.term_counts[term] = np.bincount(terms.position, minlength=len(clues))
            is_kept = term == Term.REWRITTEN or queries is None
            self.postings[term] = Postings(terms if is_kept else terms.where(wanted[terms.hash & NOBODY]))

    def find(
        self,
        queries: Sequence[Clues],
        positions: Sequence[int],
        promise: Promise,
        among: np.ndarray | None = None,
    ) -> Candidates | None:
        """Each query comes after as many commits as its position. `among` marks those that may be named."""
        related, is_possible, matches = self.related(queries, positions, among)
        if not is_possible.any():
            return None
        scores = promise(related.features)
        rank = _rank_within(related.fix, (scores - scores.min() + 1) * is_possible)
        rows = np.flatnonzero(is_possible & (rank < self.search.most_candidates))
        fix, introducer = related.fix[rows], related.introducer[rows]
        query = np.searchsorted(positions, fix)

        amounts = {
            name: np.expm1(column[rows]) for name, column in related.features.items() if name not in BESIDES
        }
        order = np.argsort(introducer)  # Searching in order is several times faster.
        for name, overlap in self.search.overlaps.items():
            if not overlap.is_weighed:
                continue
            found = matches[name]
            pair, match = self.postings[overlap.theirs].shared(found, fix[order], introducer[order])
            rarity = np.log((found.terms.position + 1000) / (found.commits + 2)) ** 2 / 30
            amounts[f"{name}_rarity"] = shared = np.bincount(order[pair], rarity[match], minlength=len(fix))
            if overlap.own in WORDS:  # The cosine of two sets of terms, the rarer ones weighing more.
                sizes = found.asked.counts(fix) * self.term_counts[overlap.theirs][introducer]
                amounts[f"{name}_cosine"] = 10 * shared / np.sqrt(sizes + 1)
        rewrites = self.postings[Term.REWRITTEN].count_and_latest(introducer, fix)
        traits = traits_of(queries).take(query, axis=1), self.traits.take(introducer, axis=1)
        return Candidates(
            fix, introducer, describe(fix, introducer, amounts, traits, rewrites, self.search.telling)
        )

    def related(
        self, queries: Sequence[Clues], positions: Sequence[int], among: np.ndarray | None = None
    ) -> tuple[Candidates, np.ndarray, dict[str, Matches]]:
        """The commits that a tie or an overlap names, with the cheap features, and which may count."""
        search, by_kind = self.search, terms_of(queries)
        own = {
            term: Terms.unpack([each[: 4 * search.most_terms] for each in by_kind[term]], positions)
            for term in {overlap.own for overlap in search.overlaps.values()}
        }
        orders = {term: np.argsort(terms.hash) for term, terms in own.items()}
        matches = {
            name: self.postings[overlap.theirs].look_up(
                own[overlap.own], orders[overlap.own], overlap.most_commits
            )
            for name, overlap in search.overlaps.items()
        }
        fix, introducer, names, columns = self._nominate(queries, positions, matches)
        size = self.traits[Trait.CODE_ADDED, introducer] + self.traits[Trait.CODE_DELETED, introducer]
        if among is None:
            own_traits, query = traits_of(queries), np.searchsorted(positions, fix)
            is_ancestor = introducer < own_traits[Trait.FORKED_AT, query]
            is_ancestor |= introducer >= own_traits[Trait.BRANCH_START, query]
            is_possible = (size > 0) & (is_ancestor | columns[: len(search.ties)].any(axis=0))
        else:
            is_possible = among[introducer]
        features = dict(zip(names, np.log1p(columns, out=columns), strict=True))
        features |= dict(zip(BESIDES, np.log1p([fix - introducer, size], dtype=np.float32), strict=True))
        return Candidates(fix, introducer, features), is_possible, matches

    def _nominate(
        self, queries: Sequence[Clues], positions: Sequence[int], matches: dict[str, Matches]
    ) -> tuple[np.ndarray, np.ndarray, list[str], np.ndarray]:
        """Every related (fix, earlier commit), and how strong each tie and each overlap is."""
        fixes = np.repeat(positions, [len(each.owners) for each in queries])
        keys = [
            fixes << BITS | np.array([owner for each in queries for owner in each.owners], dtype=np.int64)
        ]
        names, weights, tie_count = list(self.search.ties), [], len(self.search.ties)
        for name, overlap in self.search.overlaps.items():
            if overlap.latest:
                fix, introducer, count, back = self.postings[overlap.theirs].nominate(
                    matches[name], overlap.latest
                )
                names.append(name)
                keys.append(fix << BITS | introducer)
                weights.append(1 / count if overlap.own in WORDS else 1 / (back + 1))
        pairs, inverse = np.unique(np.concatenate(keys), return_inverse=True)
        tied, *overlapping = np.split(inverse, np.cumsum([len(each) for each in keys])[:-1])
        columns = np.zeros((len(names), len(pairs)), dtype=np.float32)
        ties = np.frombuffer(b"".join([each.ties for each in queries]), dtype=np.float32)
        columns[:tie_count, tied] = ties.reshape(-1, tie_count).T
        for column, rows, weight in zip(columns[tie_count:], overlapping, weights, strict=True):
            column[:] = np.bincount(rows, weight, minlength=len(pairs))
        return pairs >> BITS, pairs & NOBODY, names, columns


def find_candidates(clues: Sequence[Clues], fixes: Sequence[int], promise: Promise) -> Iterator[Candidates]:
    """Candidates for the commits at the ascending positions `fixes`, in batches."""
    # A commit that changes only comments or spacing neither fixes nor introduces anything.
    fixes = [fix for fix in fixes if clues[fix].terms[Term.FUNCTION]]
    if not fixes:
        return
    index = Index(clues, FROM_FIX, [clues[fix] for fix in fixes] if len(fixes) < FIXES_PER_BATCH else None)
    batches = [fixes[first : first + FIXES_PER_BATCH] for first in range(0, len(fixes), FIXES_PER_BATCH)]

    def find(batch: list[int]) -> Candidates | None:
        return index.find([clues[fix] for fix in batch], batch, promise)

    # Most of the work is in NumPy, which lets threads run side by side.
    with ThreadPoolExecutor(THREADS) as pool:
        for first in range(0, len(batches), 2 * THREADS):  # A few at a time, to bound the memory.
            yield from filter(None, pool.map(find, batches[first : first + 2 * THREADS]))


def _rank_within(fix: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each row's rank among its fix's rows, largest value first. The values are float32, from 0 up."""
    ranks = np.empty(len(fix), dtype=np.int64)
    # Such floats sort as their bits do, and one sort of integers is far quicker than a sort on two keys.
    order = np.argsort((fix << 32) - values.view(np.int32), kind="stable")
    ranks[order] = np.arange(len(fix)) - np.searchsorted(fix, fix)
    return ranks
