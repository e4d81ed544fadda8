"""Finding functions in source text of any language, from the shape of a line and its indentation."""

import re
from collections.abc import Iterable, Iterator

from bot.analysis.failures.failure import is_telling
from bot.history.past import BlamedFile

LONGEST_FUNCTION = 1000  # Lines.
MOST_OCCURRENCES = 200
MODIFIERS = (
    rb"(?:(?:pub(?:\(\w+\))?|export|default|async|public|private|protected|internal|static"
    rb"|final|abstract|sealed|override|open|data|suspend|inline|unsafe|const|partial|typedef) ){0,5}"
)
DEFINITIONS = (
    # def take, func (p *Pool) Take, class Pool, #define TAKE
    re.compile(
        MODIFIERS
        + rb"(?:def|fn|func|fun|function\*?|sub|class|struct|enum|interface|trait|module|type|# ?define) "
        rb"(?:\([^()\n]{0,80}\) |<[^<>\n]{0,80}> |\w{1,60}\.)?(\w++)(?! \*?\w+ ?[;,=()\[]| ?[*;])"
    ),
    # const take = (index) =>
    re.compile(
        MODIFIERS + rb"(?:let |var )?(?:\w{1,60}\.){0,3}(\w++) ?[=:] ?(?:async )?"
        rb"(?:function\b|\([^()]{0,200}\)[^=\n]{0,60}=>)"
    ),
    # int Pool::take(int index) {
    re.compile(
        rb"(?!(?:if|else|for|foreach|while|switch|catch|return|new|using|lock|match|when|do|try|await)\b)"
        rb"[\w:*&<>\[\],.?~ \t]{0,160}?(?<![\w.])(\w++) ?\((?:[^(){};]|\([^(){};]{0,200}+\)){0,800}+\)"
        rb"(?:[^{};=()]|\([^(){};]{0,100}+\)){0,200}+(?:\{|=>)"
    ),
)
CLASS = re.compile(MODIFIERS + rb"(?:class|module) ")
CONSTRUCTORS = (b"__init__", b"constructor", b"initialize")
# At a function's own indentation, these lines do not end it.
INSIDE = re.compile(rb"[{)\]#]|//|/?\*|\w+:$|where\b|rescue\b|ensure\b")
CLOSES = re.compile(rb"\}|end\b")
CALLED = re.compile(rb"(?<!\w)([A-Za-z_]\w{2,79}+)(?= ?[({])|\.([A-Za-z_]\w{2,79}+)")
NAME = re.compile(rb"(?<!\w)[A-Za-z_]\w{2,79}+(?!\w)")


class Source:
    """Lines are counted from 0."""

    def __init__(self, file: BlamedFile) -> None:
        self.file = file
        self.lines = file.text.split(b"\n")[: len(file.writers)]

    def lines_with(self, name: bytes) -> Iterator[int]:
        text, line, counted = self.file.text, 0, 0
        at = text.find(name)
        for _ in range(MOST_OCCURRENCES):
            if at < 0:
                return
            end = at + len(name)
            if not re.search(rb"\w", text[at - 1 : at] + text[end : end + 1]):
                line, counted = line + text.count(b"\n", counted, at), at
                if line < len(self.lines):
                    yield line
            at = text.find(name, end)

    def definitions(self, name: bytes) -> list[range]:
        return [
            self._span(line) for line in dict.fromkeys(self.lines_with(name)) if self._defined(line) == name
        ]

    def entered(self, name: bytes) -> list[range]:
        """What runs when `name` is called: of a class, its head and constructor but not every method."""
        spans = []
        for span in self.definitions(name):
            if not CLASS.match(self.lines[span.start].lstrip()):
                spans.append(span)
                continue
            first_method = next((line for line in span[1:50] if self._defined(line)), span[:50].stop)
            spans.append(range(span.start, first_method))
            spans += [
                inner for each in CONSTRUCTORS for inner in self.definitions(each) if inner.start in span
            ]
        return spans

    def function_around(self, line: int) -> tuple[bytes, range]:
        """The name and lines of the innermost function. Outside any, the name is empty."""
        depth = _indent(self.lines[line]) + 1
        for above in range(line, max(line - LONGEST_FUNCTION, -1), -1):
            text = self.lines[above]
            if text.strip() and _indent(text) < depth and not INSIDE.match(text.strip()):
                if (name := self._defined(above)) and line in (span := self._span(above)):
                    return name, span
                depth = _indent(text)
                if not depth:
                    break
        return b"", range(line, line + 1)

    def heading(self, line: int) -> bytes:
        """What git would print above a hunk that starts below this line."""
        above = (self.lines[index] for index in range(line, -1, -1))
        return next((text[:80].rstrip() for text in above if re.match(rb"[A-Za-z_$]", text)), b"")

    def calls(self, lines: Iterable[int]) -> list[bytes]:
        text = b"\n".join([self.lines[line][:300] for line in lines])
        return list(dict.fromkeys(called or member for called, member in CALLED.findall(text)))

    def names(self, line: int) -> list[bytes]:
        return [name for name in NAME.findall(self.lines[line][:300]) if is_telling(name.decode())]

    def _defined(self, line: int) -> bytes:
        text = b"\n".join([each[:300] for each in self.lines[line : line + 15]]).lstrip()
        for pattern in DEFINITIONS:
            if found := pattern.match(text):
                # An indented `LIST_FOR_EACH (x) {` is a loop.
                is_loop = found[1].isupper() and pattern is DEFINITIONS[-1] and _indent(self.lines[line])
                return b"" if is_loop else found[1]
        return b""

    def _span(self, start: int) -> range:
        depth, end = _indent(self.lines[start]), start + 1
        is_macro = self.lines[start].lstrip().startswith(b"#")
        for line in range(start + 1, min(start + LONGEST_FUNCTION, len(self.lines))):
            text = self.lines[line].strip()
            if is_macro and not self.lines[line - 1].rstrip().endswith(b"\\"):
                break
            if text and _indent(self.lines[line]) <= depth and not INSIDE.match(text):
                return range(start, line + 1 if CLOSES.match(text) else end)
            end = line + 1 if text else end
        return range(start, end)


def _indent(line: bytes) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())
