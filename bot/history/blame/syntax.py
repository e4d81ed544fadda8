"""Separating code from comments, by the comment forms that Pygments knows for each language."""

import json
import re
from functools import cache, lru_cache
from pathlib import Path
from posixpath import basename, splitext
from typing import NamedTuple

# For each file name or ending: line markers, "opener closer" pairs, and DOCSTRING.
COMMENT_FORMS = Path(__file__).with_name("comments.json")
DOCSTRING = '"""'
TRIPLE_QUOTES = (b'"""', b"'''")
# An escaped quote opens nothing, or a long line of them would be searched once for each.
STRINGS = [rb"Q(?<!\\Q)(?:[^\\\nQ]++|\\[^\n])*+Q".replace(b"Q", quote) for quote in (b'"', b"'", b"`")]
INDENTATION_MATTERS = (".py", ".pyx", ".yml", ".yaml", ".hs", ".nim", ".coffee", ".mk", "makefile")
SPACE_IN_STRING = b"\x1a"


class Block(NamedTuple):
    opener: bytes
    closer: bytes
    is_comment: bool


class Syntax:
    def __init__(self, line_comments: list[bytes], blocks: list[Block], has_docstrings: bool) -> None:
        self._blocks = list(blocks)
        # Markers count only where a path, URL, shebang or `$#` cannot have put them.
        forms = [_enclosed(block, rb"(?<![\w\\/*.]%s)" % re.escape(block.opener)) for block in blocks]
        if has_docstrings:
            self._blocks += [Block(q, q, is_comment) for is_comment in (True, False) for q in TRIPLE_QUOTES]
            forms += [_enclosed(Block(q, q, False), b"") for q in TRIPLE_QUOTES]
        for marker in map(re.escape, line_comments):
            forms.append(
                marker + (rb"(?<![:\\]//)" if marker == b"//" else rb"(?<!\S%s)(?!!/)" % marker) + rb"[^\n]*"
            )
        self._pattern = re.compile(b"|".join(forms + STRINGS), re.DOTALL) if forms else None
        self._openers = tuple(block.opener for block in self._blocks)
        self._opener = re.compile(b"|".join(map(re.escape, dict.fromkeys(self._openers))))

    def strip(self, text: bytes, state: int = 0) -> tuple[bytes, dict[int, int]]:
        """`text` without its comments, on as many lines, and the lines that end inside a block.

        A state is the number of the open block, from 1. `state` is the one in which `text` starts.
        """
        if self._pattern is None:
            return text, {}
        if not state and not (self._openers and self._opener.search(text)):
            return self._pattern.sub(_string_or_nothing, text), {}
        if state > len(self._blocks):  # The file had another language before a rename.
            state = 0
        if state:
            text = self._blocks[state - 1].opener + b" " + text
        states: dict[int, int] = {}
        line = counted = 0

        def replace(match: re.Match[bytes]) -> bytes:
            nonlocal line, counted
            found = match[0]
            if not found.startswith(self._openers):
                return _string_or_nothing(match)
            start = match.start()
            number = state if state and not start else self._block_at(text, start)
            opener, closer, is_comment = self._blocks[number - 1]
            breaks = found.count(b"\n")
            if open_lines := breaks + (not found.endswith(closer, len(opener))):
                line, counted = line + text.count(b"\n", counted, start), start
                states.update(dict.fromkeys(range(line, line + open_lines), number))
            if is_comment:
                return b"\n" * breaks
            return found[len(opener) :] if state and not start else found

        return self._pattern.sub(replace, text), states

    def _block_at(self, text: bytes, start: int) -> int:
        numbers = [n for n, opener in enumerate(self._openers, start=1) if text.startswith(opener, start)]
        if len(numbers) > 1:  # Triple quotes are a docstring only at the start of a line.
            before = text[max(start - 80, 0) : start].rpartition(b"\n")[2]
            return numbers[bool(before.strip(b" \tru"))]
        return numbers[0]


class Notebook(Syntax):
    """Only the source of a Jupyter notebook's code cells is code. Outputs and prose read as comments."""

    # A line of source is a whole string, four levels deep. Jupyter indents by one space, and Colab by two.
    NOT_SOURCE = re.compile(rb'^(?! {4}(?: {4})?"(?!\s*#|\\n")(?:[^"\\\n]++|\\.)*+",?\r?$).+', re.MULTILINE)

    def __init__(self) -> None:
        super().__init__([], [Block(b'"cell_type": "markdown"', b'"cell_type": "code"', True)], False)

    def strip(self, text: bytes, state: int = 0) -> tuple[bytes, dict[int, int]]:
        code, states = super().strip(text, state)
        return self.NOT_SOURCE.sub(b"", code), states


def _string_or_nothing(match: re.Match[bytes]) -> bytes:
    found = match[0]
    return found.replace(b" ", SPACE_IN_STRING) if found[0] in b"\"'`" else b""


def _enclosed(block: Block, guard: bytes) -> bytes:
    return re.escape(block.opener) + guard + rb".*?(?:%s|\Z)" % re.escape(block.closer)


def indentation_matters(path: str) -> bool:
    return path.lower().endswith(INDENTATION_MATTERS)


@lru_cache(maxsize=50_000)
def syntax_of(path: str) -> Syntax:
    name = basename(path).lower().removesuffix(".in")
    if name.endswith(".ipynb"):
        return Notebook()
    table = _comment_forms()
    return _syntax(*table.get(name, table.get(splitext(name)[1], ())))


@cache
def _comment_forms() -> dict[str, list[str]]:
    return json.loads(COMMENT_FORMS.read_bytes())


@cache
def _syntax(*forms: str) -> Syntax:
    marks = [form.encode().split() for form in forms if form != DOCSTRING]
    blocks = [Block(mark[0], mark[1], is_comment=True) for mark in marks if len(mark) == 2]
    return Syntax([mark[0] for mark in marks if len(mark) == 1], blocks, DOCSTRING in forms)


NO_COMMENTS = _syntax()
