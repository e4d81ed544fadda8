"""What fixes look like before anyone answers: a table of weights for terms."""

import zlib
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from models.fixes.terms import CITES_TICKET, NAMES_FIX, SAYS_FIX, SIZE_PREFIXES, WORD_PREFIXES, Example, terms
from models.odds import sigmoid

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FIX_THRESHOLD = 0.5
UNSURE_WITHIN = 0.3  # Of an even chance.
SHIPPED = Path(__file__).with_name("prior.tsv")

_HASHED_COLUMNS = 2**18
# Habits of writing drift, so a commit also has columns for the stretches of history that it is in.
_ERA_LENGTHS = (250, 1000)
_ERAS = 4096
# Where "fix" names a kind of thing, identifiers say so, and the bare word is weaker evidence.
_NOUN_MIN_COMMITS = 5
_NOUN_MIN_SHARE = 0.15
_NOUN_DISCOUNT = 1.0


class Encoded(NamedTuple):
    """Commits' term columns, in CSR layout. Scoring needs no more, so a quick command never imports SciPy."""

    indices: np.ndarray
    indptr: np.ndarray


def weight_sums(rows: "Encoded | csr_array", weights: np.ndarray) -> np.ndarray:
    """`rows @ weights`. No row is empty, as each has the bias."""
    return np.add.reduceat(weights.take(rows.indices), rows.indptr[:-1])


def rows_with(rows: "Encoded | csr_array", column: int) -> np.ndarray:
    return np.searchsorted(rows.indptr, np.flatnonzero(rows.indices == column), side="right") - 1


class Prior:
    """The table's terms are the first columns. Any other term is hashed to a later one and weighs nothing."""

    def __init__(self, table: Mapping[str, tuple[float, float]]) -> None:
        table = dict.fromkeys((SAYS_FIX, NAMES_FIX, CITES_TICKET), (0.0, 0.0)) | dict(table)
        self._columns = {term: column for column, term in enumerate(table)}
        self._first_era = len(table) + _HASHED_COLUMNS
        width = self._first_era + len(_ERA_LENGTHS) * _ERAS
        # `weights` predict what readers of a message call a fix; `declared`, what its author does.
        self.weights, self.declared = np.zeros((2, width))
        self.weights[: len(table)], self.declared[: len(table)] = zip(*table.values(), strict=True)
        self.is_word = np.arange(width) < self._first_era
        self.is_word[: len(table)] = [term.startswith(WORD_PREFIXES) for term in table]
        self.is_size = np.zeros(width, bool)
        self.is_size[: len(table)] = [term.startswith(SIZE_PREFIXES) for term in table]

    def column(self, term: str) -> int:
        known = self._columns.get(term)
        if known is not None:
            return known
        return len(self._columns) + zlib.crc32(term.encode(errors="replace")) % _HASHED_COLUMNS

    def encode(self, examples: Iterable[Example], positions: Iterable[int] | None = None) -> Encoded:
        """`positions` are places in the history; by default, the examples are its commits in order."""
        column = cache(self.column)
        placed = zip(examples, count() if positions is None else positions, strict=False)
        rows = [[*sorted(set(map(column, terms(example)))), *self._eras(at)] for example, at in placed]
        return Encoded(np.fromiter(chain.from_iterable(rows), np.int32), np.cumsum([0, *map(len, rows)]))

    def matrix(self, rows: Encoded) -> "csr_array":
        from scipy.sparse import csr_array

        return csr_array((np.ones(len(rows.indices)), *rows), shape=(len(rows.indptr) - 1, len(self.weights)))

    def logits(self, rows: "Encoded | csr_array") -> tuple[np.ndarray, np.ndarray]:
        """The log-odds of a fix, and the log-odds that its author would declare one.

        A commit that cites a ticket often bears the ticket's title, which names only the trouble.
        Readers' labels hold almost none of those, so there the authors' view counts if it is the higher.
        """
        by_readers, by_authors = weight_sums(rows, self.weights), weight_sums(rows, self.declared)
        cites = rows_with(rows, self.column(CITES_TICKET))
        by_readers[cites] = np.maximum(by_readers[cites], by_authors[cites])
        return by_readers, by_authors

    def noun_discount(self, corpus: "Encoded | csr_array") -> float:
        """What to take off the weight of a bare "fix", judging by a repository's unlabelled messages."""
        named, said = (len(rows_with(corpus, self.column(term))) for term in (NAMES_FIX, SAYS_FIX))
        return _NOUN_DISCOUNT if named >= max(_NOUN_MIN_COMMITS, _NOUN_MIN_SHARE * said) else 0.0

    def _eras(self, position: int) -> list[int]:
        return [
            self._first_era + n * _ERAS + position // length % _ERAS for n, length in enumerate(_ERA_LENGTHS)
        ]


def is_unsure(logits: np.ndarray) -> np.ndarray:
    return np.abs(sigmoid(logits) - 0.5) <= UNSURE_WITHIN


def parse_prior(text: str) -> Prior:
    """Raises ValueError unless every line is a comment, or a term and two weights between tabs."""
    rows = (line.split("\t") for line in text.splitlines() if line and not line.startswith("#"))
    return Prior({term: (float(weight), float(declared)) for term, weight, declared in rows})


@cache
def shipped_prior() -> Prior:
    return parse_prior(SHIPPED.read_text("utf-8"))


def prior_probabilities(examples: Iterable[Example]) -> np.ndarray:
    """From each commit alone."""
    prior = shipped_prior()
    return sigmoid(prior.logits(prior.encode(examples))[0])
