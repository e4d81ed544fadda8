"""Which commits had which terms, for looking up many commits' terms at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.history.blame.lines import BITS, NOBODY

HASH_BITS = 32


class Terms(NamedTuple):
    """One row for each term of each commit, by position and then by hash."""

    position: np.ndarray
    hash: np.ndarray

    @classmethod
    def unpack(cls, packed: Sequence[bytes], positions: Sequence[int] | np.ndarray) -> "Terms":
        lengths = np.fromiter(map(len, packed), dtype=np.int64, count=len(packed)) // 4
        return cls(np.repeat(positions, lengths), np.frombuffer(b"".join(packed), np.uint32).astype(np.int64))

    def counts(self, positions: np.ndarray) -> np.ndarray:
        return np.bincount(self.position, minlength=positions.max() + 1)[positions]

    def where(self, keep: np.ndarray) -> "Terms":
        return Terms(self.position[keep], self.hash[keep])


class Matches(NamedTuple):
    """The looked-up terms that earlier commits had too, and where those commits are listed."""

    terms: Terms
    first: np.ndarray
    commits: np.ndarray
    asked: Terms  # With those that no earlier commit had.


class Postings:
    def __init__(self, terms: Terms) -> None:
        end = [np.iinfo(np.int64).max]  # Keeps every search inside the array.
        self._by_term = np.concatenate([np.sort(terms.hash << BITS | terms.position), end])
        self._by_commit = np.concatenate([terms.position << HASH_BITS | terms.hash, end])

    def look_up(self, terms: Terms, order: np.ndarray, most_commits: int) -> Matches:
        """`order` sorts the terms by hash. Searching in order is several times faster."""
        keys = terms.hash[order] << BITS
        first, end = np.empty((2, len(order)), dtype=np.int64)
        first[order] = np.searchsorted(self._by_term, keys)
        end[order] = np.searchsorted(self._by_term, keys | terms.position[order])
        keep = np.flatnonzero((first < end) & (end - first <= most_commits))
        return Matches(terms.where(keep), first[keep], (end - first)[keep], terms)

    def commits_with(self, term: int, before: int) -> np.ndarray:
        first, end = np.searchsorted(self._by_term, [term << BITS, term << BITS | before])
        return self._by_term[first:end] & NOBODY

    def count_and_latest(self, hashes: np.ndarray, before: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How many commits before each position had each term, and the last of them, or 0."""
        first = np.searchsorted(self._by_term, hashes << BITS)
        end = np.searchsorted(self._by_term, hashes << BITS | before)
        return end - first, np.where(end > first, self._by_term[end - 1] & NOBODY, 0)

    def nominate(self, matches: Matches, latest: int) -> tuple[np.ndarray, ...]:
        """(fix, earlier commit, count, how far back) for the first and latest commits with each term."""
        parts = []
        for back in range(latest + 1):
            rows = np.flatnonzero(matches.commits > back)
            count = matches.commits[rows]
            steps_back = np.full(len(rows), back) if back < latest else count - 1
            earlier = self._by_term[matches.first[rows] + count - 1 - steps_back] & NOBODY
            parts.append((matches.terms.position[rows], earlier, count, steps_back))
        return tuple(map(np.concatenate, zip(*parts, strict=True)))

    def shared(self, matches: Matches, fix: np.ndarray, earlier: np.ndarray) -> tuple[np.ndarray, ...]:
        """(pair, match) for each term that the two commits of a pair have in common. `earlier` ascends."""
        counts = np.bincount(matches.terms.position, minlength=fix.max() + 1)
        lengths, end = counts[fix], np.cumsum(counts)[fix]
        pair = np.repeat(np.arange(len(fix)), lengths)
        match = np.arange(len(pair)) + np.repeat(end - np.cumsum(lengths), lengths)
        keys = np.repeat(earlier << HASH_BITS, lengths) | matches.terms.hash[match]
        posting = np.searchsorted(self._by_commit, keys)
        found = np.flatnonzero(self._by_commit[posting] == keys)
        return pair[found], match[found]
