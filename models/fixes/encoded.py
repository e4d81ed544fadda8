"""Commits as rows of term columns. Scoring needs only NumPy, so a quick command never imports SciPy."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Encoded(NamedTuple):
    """In CSR layout."""

    indices: np.ndarray
    indptr: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> "Encoded":
        return cls(np.fromiter(chain.from_iterable(rows), np.int32), np.cumsum([0, *map(len, rows)]))

    @property
    def size(self) -> int:
        return len(self.indptr) - 1

    def row(self, number: int) -> list[int]:
        return self.indices[self.indptr[number] : self.indptr[number + 1]].tolist()

    def head(self, count: int) -> "Encoded":
        return Encoded(self.indices[: self.indptr[count]], self.indptr[: count + 1])

    def joined(self, other: "Encoded") -> "Encoded":
        indptr = np.r_[self.indptr[:-1], self.indptr[-1] + other.indptr]
        return Encoded(np.r_[self.indices, other.indices], indptr)

    def with_entries(self, entries: Iterable[tuple[int, int]]) -> "Encoded":
        """Each entry is a row and a column that it lacks."""
        if not (listed := sorted(entries)):
            return self
        rows, columns = np.array(listed).T
        shifts = np.cumsum(np.bincount(rows + 1, minlength=len(self.indptr)))
        return Encoded(np.insert(self.indices, self.indptr[rows + 1], columns), self.indptr + shifts)


Rows: TypeAlias = "Encoded | csr_array"


def weight_sums(rows: Rows, weights: np.ndarray) -> np.ndarray:
    """`rows @ weights`. No row is empty, as each has the bias."""
    return np.add.reduceat(weights.take(rows.indices), rows.indptr[:-1])
