"""From a pasted log to the few clean lines that are worth parsing."""

import re
from collections.abc import Iterator

from bot.errors import EmblemError

SIZE_LIMIT = 50_000_000  # Characters, or the bytes of a file.
READ_WHOLE = 100_000  # Of a longer text, only its ends and the stretches around SIGNS are read.
BEFORE, AFTER = 2_000, 8_000
STRETCHES = 4  # For each sign, from each end. One sign on every line then hides no other.
LINE_LIMIT = 1_000
MOST_LINES = 30_000
SIGNS = (
    *("error:", "error[", "error TS", "error CS", ": error ", "Error:", "Error ", "ERROR", "fatal", "\ne: "),
    *("FAIL", "Failure", "Failed ", "not ok ", "ssertion", "Exception", "Traceback (most", "Caused by:"),
    *("panic:", "panicked at", "Sanitizer", "DATA RACE", "SIGSEGV", "#0 ", " at 0x", "\tat ", "    at "),
    *(":in `", ":in '", '.py", line '),
)
# GitHub's raw logs, and logs pasted into a browser, spell the escape character out or replace it.
COLOUR = re.compile(r"(?:\x1b|\^\[|␛|\ufffd)\[[\d;?]{0,30}[A-Za-z]")
HYPERLINK = re.compile(r"\x1b\]8;[^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)")
TIME = r"(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?"
# Columns that `gh run view --log` adds, a time, a container's name, an annotation.
PREFIX = re.compile(
    rf"(?:(?:[^\t]{{1,100}}\t){{2}}(?=\ufeff?\d{{4}}-))?\ufeff?(?:\[?{TIME}\]? ?)?"
    r"(?:[a-z][\w.-]{2,40} {1,20}\| )?(?:##\[\w{1,10}\])?"
)


def check_size(size: int) -> None:
    if size > SIZE_LIMIT:
        raise EmblemError(
            f"the failure's text is over {SIZE_LIMIT // 10**6} MB; give only the part that shows the failure"
        )


def clean_lines(text: str) -> list[str]:
    """Without colours and timestamps. A trace inside a JSON string gets its line breaks back."""
    check_size(len(text))
    excerpt = HYPERLINK.sub("", "\n\n".join(_stretches(COLOUR.sub("", text))))
    lines = [part for line in excerpt.splitlines() for part in _unescaped(line)]
    del lines[MOST_LINES // 2 : -MOST_LINES // 2]
    # pytest marks one line with `>`; a quotation marks several.
    is_marked = [False, *(line.startswith(">") for line in lines), False]
    is_quoted = (is_marked[index] or is_marked[index + 2] for index in range(len(lines)))
    unquoted = (
        line.removeprefix("> ") if quoted else line for line, quoted in zip(lines, is_quoted, strict=True)
    )
    return [PREFIX.sub("", _shortened(line), count=1) for line in unquoted]


def _unescaped(line: str) -> list[str]:
    if line.count("\\n ") + line.count("\\n\\t") < 2:
        return [line]
    return line.replace('\\"', '"').replace("\\t", "\t").split("\\n")


def _shortened(line: str) -> str:
    """gdb prints the place last, after arguments of any length."""
    half = LINE_LIMIT // 2
    return line if len(line) <= LINE_LIMIT else f"{line[:half]} {line[-half:]}"


def _stretches(text: str) -> Iterator[str]:
    if len(text) <= READ_WHOLE:
        yield text
        return
    found = [0, len(text) - AFTER]
    for sign in SIGNS:
        first, last = -AFTER, len(text) + BEFORE
        for _ in range(STRETCHES):
            if (first := text.find(sign, first + AFTER)) < 0:
                break
            last = text.rfind(sign, 0, max(last - BEFORE, 0))
            found += [first, max(last, 0)]
    start = end = 0
    for at in sorted(found):
        if at - BEFORE > end:
            yield text[start:end].rpartition("\n")[0] or text[start:end]
            start = text.find("\n", at - BEFORE, at) + 1 or at - BEFORE
        end = at + AFTER
    yield text[start:end]
