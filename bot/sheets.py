"""Reading CSV files, plain or gzipped, as people and spreadsheets save them."""

import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

import webencodings
from msgspec import msgpack

from bot.errors import EmblemError

SIZE_LIMIT = 500_000_000  # Bytes, once unpacked.
ROW_LIMIT = 1_048_576  # As many as a spreadsheet holds, and more commits than the scan reads.
_LONGEST_LINE = 10_000_000
_BLOCK = 1_000_000
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_END = "end"
_YES, _NO = ("y", "yes", "t", "true", "fix"), ("n", "no", "f", "false", "not_fix", "not_a_fix")
_ZERO_OR_ONE = re.compile(r"([01])(?:[.,]0*)?(?:e[+-]?0+)?")
_COUNT = re.compile(r"(\d{1,3}(?:[,.'\s]\d{3}){1,4}|\d{1,15})(?:[.,]0*)?")


class Row(Mapping[str, str]):
    """Cells by column name, in lower case with underscores. Knows where it stands, for messages."""

    __slots__ = ("_cells", "_columns", "number", "path")

    def __init__(self, columns: dict[str, int], cells: list[str], path: Path, number: int) -> None:
        # Packed, a row takes little more memory than it does in the file.
        self._columns, self._cells = columns, msgpack.encode(cells)
        self.path = path
        self.number = number  # As a spreadsheet counts rows.

    def __getitem__(self, column: str) -> str:
        cells, index = msgpack.decode(self._cells), self._columns[column]
        return cells[index] if index < len(cells) else ""

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def error(self, problem: str) -> EmblemError:
        return EmblemError(f"{self.path}, row {self.number}: {problem}")

    def boolean(self, column: str) -> bool:
        text = _normalise(self[column])
        if digit := _ZERO_OR_ONE.fullmatch(text):
            return digit[1] == "1"
        if text not in _YES + _NO:
            raise self.error(f"{column} is {self[column][:40]!r}; use 1 or 0, yes or no, or true or false")
        return text in _YES

    def count_in(self, column: str) -> int:
        """In a whole number, any mark before three digits separates thousands."""
        count = _COUNT.fullmatch(self[column])
        return int(re.sub(r"\D", "", count[1])) if count else round(self.number_in(column))

    def number_in(self, column: str) -> float:
        """A decimal comma is read as a point, unless it could as well separate thousands."""
        text = self[column]
        if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
            raise self.error(f"{column} is {text!r}, which is ambiguous; write it without a comma")
        if not re.fullmatch(r"[+-]?(\d{1,30}[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?", text):
            raise self.error(f"{column} is {text[:40]!r}, which is not a number")
        return float(text.replace(",", "."))


def read_rows(path: Path, required_columns: Sequence[str]) -> list[Row]:
    """The rows under the first header that has `required_columns`, without empty rows or a closing total."""
    csv.field_size_limit(_LONGEST_LINE)
    chunks = _chunks(path)
    start = next(chunks, "")
    separator, header_number, header = _find_header(path, start, required_columns)
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise EmblemError(f"{path} has two columns named {repeated[0]!r}; remove one")
    columns = {name: index for index, name in enumerate(header)}
    rows = []
    # A quotation left open would swallow the rest of the file without a word, and this last row with it.
    records = enumerate(_records(_lines(path, chain([start], chunks, [f"\n{_END}"])), separator), 1)
    number, cells = next(records)
    for following in records:
        is_header = cells and _normalise(cells[0]) == header[0] and list(map(_normalise, cells)) == header
        if number > header_number and any(cells) and not is_header:
            rows.append(Row(columns, cells[: len(header)], path, number))
            if any(cells[len(header) :]):
                raise rows[-1].error(
                    f"more cells than the header has; put quotes around text that holds {separator!r}"
                )
        if number > ROW_LIMIT + header_number:
            raise EmblemError(f"{path} has more than {ROW_LIMIT:,} rows, which is the limit")
        number, cells = following
    if cells != [_END]:
        raise Row({}, [], path, number).error("a quotation mark is opened and never closed")
    has_total = rows and _normalise(rows[-1][header[0]]) == "total"
    return rows[:-1] if has_total else rows


def read_text(path: Path) -> str:
    return "".join(_chunks(path))


def _chunks(path: Path) -> Iterator[str]:
    return webencodings.iter_decode(_blocks(path), "utf-8")[0]


def _blocks(path: Path) -> Iterator[bytes]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            size, unpacked = path.stat().st_size, 0
            while block := file.read(_BLOCK):
                unpacked += len(block)
                if max(size, unpacked) > SIZE_LIMIT:
                    raise EmblemError(
                        f"{path} holds more than {SIZE_LIMIT // 1_000_000} MB, which is the limit"
                    )
                yield block
    except (OSError, EOFError, zlib.error) as error:
        raise EmblemError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def _lines(path: Path, chunks: Iterable[str]) -> Iterator[str]:
    rest = ""
    for chunk in chunks:
        *lines, rest = io.StringIO(rest + chunk, newline="").readlines() or [""]
        if len(rest) > _LONGEST_LINE:
            raise EmblemError(
                f"{path} has a line of over {_LONGEST_LINE // 1_000_000} MB, which is the limit"
            )
        yield from lines
    yield rest


def _records(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            yield list(map(str.strip, cells))
    except csv.Error:  # An endless cell: the caller finds that the closing row is missing.
        yield []


def _find_header(path: Path, text: str, required: Sequence[str]) -> tuple[str, int, list[str]]:
    fewest_missing = list(required)
    for separator in _SEPARATORS:
        for number, cells in enumerate(
            islice(_records(_lines(path, [text]), separator), _ROWS_ABOVE_HEADER), 1
        ):
            header = list(map(_normalise, cells))
            missing = [name for name in required if name not in header]
            if not missing:
                return separator, number, header
            fewest_missing = min(fewest_missing, missing, key=len)
    raise EmblemError(
        f"{path} has no column {', '.join(fewest_missing)}; it must be CSV with a header row naming "
        + ", ".join(required)
    )


def _normalise(name: str) -> str:
    return re.sub(r"(?<=\w)[\s-]+", "_", name.lower().strip(" :?*"))
