"""Reading CSV files, plain or gzipped, as people and spreadsheets save them."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import webencodings

from bot.errors import EmblemError

SIZE_LIMIT = 500_000_000  # Bytes, once unpacked.
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_END = "end"
_YES, _NO = ("y", "yes", "t", "true", "fix"), ("n", "no", "f", "false", "not_fix", "not_a_fix")
_ZERO_OR_ONE = re.compile(r"([01])(?:[.,]0*)?(?:e[+-]?0+)?")
_COUNT = re.compile(r"(\d{1,3}(?:[,.'\s]\d{3}){1,4}|\d{1,15})(?:[.,]0*)?")


class Row(dict[str, str]):
    """Cells by column name, in lower case with underscores. Knows where it stands, for messages."""

    def __init__(self, cells: dict[str, str], path: Path, number: int) -> None:
        super().__init__(cells)
        self.path = path
        self.number = number  # As a spreadsheet counts rows.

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
    text = read_text(path)
    csv.field_size_limit(SIZE_LIMIT)
    separator, header_number, header = _find_header(path, text, required_columns)
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise EmblemError(f"{path} has two columns named {repeated[0]!r}; remove one")
    rows = []
    # A quotation left open would swallow the rest of the file without a word, and this last row with it.
    records = list(_records(f"{text}\n{_END}", separator))
    if records.pop() != [_END]:
        raise Row({}, path, len(records) + 1).error("a quotation mark is opened and never closed")
    for number, cells in enumerate(records[header_number:], header_number + 1):
        if not any(cells) or (_normalise(cells[0]) == header[0] and list(map(_normalise, cells)) == header):
            continue
        row = Row(dict(zip(header, cells + [""] * len(header), strict=False)), path, number)
        if any(cells[len(header) :]):
            raise row.error(
                f"more cells than the header has; put quotes around text that holds {separator!r}"
            )
        rows.append(row)
    has_total = rows and _normalise(rows[-1][header[0]]) == "total"
    return rows[:-1] if has_total else rows


def read_text(path: Path) -> str:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(SIZE_LIMIT + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise EmblemError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    if len(data) > SIZE_LIMIT:
        raise EmblemError(f"{path} holds more than {SIZE_LIMIT // 1_000_000} MB, which is the limit")
    return webencodings.decode(data, "utf-8")[0]


def _records(text: str, separator: str) -> Iterator[list[str]]:
    for cells in csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True):
        yield [cell.strip() for cell in cells]


def _find_header(path: Path, text: str, required: Sequence[str]) -> tuple[str, int, list[str]]:
    fewest_missing = list(required)
    for separator in _SEPARATORS:
        for number, cells in enumerate(islice(_records(text[:1_000_000], separator), _ROWS_ABOVE_HEADER), 1):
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
