"""What fixes look like in any repository: a table of weights for terms."""

import zlib
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from models.fixes import rules
from models.fixes.encoded import Encoded, Rows, weight_sums
from models.fixes.terms import MARKS, SIZE_PREFIXES, WORD_PREFIXES, Example, terms
from models.odds import sigmoid

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FIX_THRESHOLD = 0.5
# F1 is highest when about one chance in three counts as a fix. The table leans by these log-odds, so that
# the threshold can stay at a half.
LEAN = 0.6
UNSURE_WITHIN = 0.3  # Of an even chance.
SHIPPED = Path(__file__).with_name("prior.tsv")

_RULED_OUT = -6.0  # The most log-odds of what is never a fix.
_HASHED_COLUMNS = 2**17  # For words, and as many again for folders and the rest.
# Habits of writing drift, so a commit also has columns for the stretches of history that it is in.
_ERA_LENGTHS = (250, 1000)
_ERAS = 4096


class Prior:
    """The table's terms are the first columns. Any other term is hashed to a later one and weighs nothing."""

    def __init__(self, table: Mapping[str, tuple[float, float]]) -> None:
        marks = (*rules.TERMS, *MARKS)
        table = dict.fromkeys(marks, (0.0, 0.0)) | dict(table)
        self._columns = {term: column for column, term in enumerate(table)}
        self._first_era = len(table) + 2 * _HASHED_COLUMNS
        width = self._first_era + len(_ERA_LENGTHS) * _ERAS
        # `weights` predict what a maintainer calls a fix; `literal`, what a reader who goes by the word does.
        self.weights, self.literal = np.zeros((2, width))
        self.weights[: len(table)], self.literal[: len(table)] = zip(*table.values(), strict=True)
        self.is_word = np.arange(width) < len(table) + _HASHED_COLUMNS
        self.is_word[: len(table)] = [term.startswith(WORD_PREFIXES) for term in table]
        self.is_size, self.is_rule = np.zeros((2, width), bool)
        self.is_size[: len(table)] = [term.startswith(SIZE_PREFIXES) for term in table]
        self.is_rule[: len(rules.TERMS)] = True
        self.is_era = np.arange(width) >= self._first_era
        self._marks = len(marks)
        self.is_mark = np.arange(width) < len(marks)

    def column(self, term: str) -> int:
        known = self._columns.get(term)
        if known is not None:
            return known
        start = len(self._columns) + (0 if term.startswith(WORD_PREFIXES) else _HASHED_COLUMNS)
        return start + zlib.crc32(term.encode(errors="replace")) % _HASHED_COLUMNS

    def encode(self, examples: Iterable[Example], positions: Iterable[int] | None = None) -> Encoded:
        """`positions` are places in the history; by default, the examples are its commits in order."""
        column, eras = cache(self.column), cache(self._eras)
        placed = zip(examples, count() if positions is None else positions, strict=False)
        return Encoded.of(
            [[*sorted(set(map(column, terms(e)))), *eras(at // _ERA_LENGTHS[0])] for e, at in placed]
        )

    def matrix(self, rows: Encoded) -> "csr_array":
        from scipy.sparse import csr_array

        return csr_array((np.ones(len(rows.indices)), *rows), shape=(rows.size, len(self.weights)))

    def has(self, rows: Rows, *wanted: str) -> np.ndarray:
        """Which rows have any of these terms, which are among `rules.TERMS` and `terms.MARKS`."""
        entries = np.flatnonzero(rows.indices < self._marks)
        entries = entries[np.isin(rows.indices[entries], [self._columns[term] for term in wanted])]
        found = np.zeros(len(rows.indptr) - 1, bool)
        found[np.searchsorted(rows.indptr, entries, side="right") - 1] = True
        return found

    def logits(self, rows: Rows) -> np.ndarray:
        return self.ruled(rows, weight_sums(rows, self.weights))

    def ruled(self, rows: Rows, logits: np.ndarray) -> np.ndarray:
        """The log-odds, held down for what is never a fix."""
        return np.where(self.has(rows, *rules.NEVER_A_FIX), np.minimum(logits, _RULED_OUT), logits)

    def _eras(self, shortest: int) -> list[int]:
        position = shortest * _ERA_LENGTHS[0]
        return [
            self._first_era + n * _ERAS + position // length % _ERAS for n, length in enumerate(_ERA_LENGTHS)
        ]


def is_unsure(logits: np.ndarray) -> np.ndarray:
    return np.abs(sigmoid(logits) - 0.5) <= UNSURE_WITHIN


def parse_prior(text: str) -> Prior:
    """Raises ValueError unless every line is a comment, or a term and two weights between tabs."""
    rows = (line.split("\t") for line in text.splitlines() if line and not line.startswith("#"))
    return Prior({term: (float(weight), float(literal)) for term, weight, literal in rows})


@cache
def shipped_prior() -> Prior:
    return parse_prior(SHIPPED.read_text("utf-8"))


def prior_probabilities(examples: Iterable[Example]) -> np.ndarray:
    """From each commit alone."""
    prior = shipped_prior()
    return sigmoid(prior.logits(prior.encode(examples)))
