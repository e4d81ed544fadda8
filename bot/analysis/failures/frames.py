"""The places in the code that one line of a trace or of a compiler's output names.

Every pattern starts at a fixed word or at the start of a token and never backtracks into one, so time is
linear in the length of the line.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    CALL = "call"  # A frame of a stack.
    ASSERTION = "assertion"
    ERROR = "error"  # Where a compiler or linter complains.
    WARNING = "warning"
    NOTE = "note"  # What a compiler adds: "declared here", "included from".
    MENTION = "mention"  # Any other place, as in a log line or a sentence.


@dataclass(frozen=True)
class Frame:
    path: str  # As printed, with forward slashes. Empty if only the function is known.
    line: int  # From 1, or 0 if unknown.
    function: str  # Without its package or class.
    role: Role
    code: str = ""  # The line's source, where the trace quotes it.
    is_outermost_first: bool = False  # As Python prints a stack.


PATH = r"(?<![\w./\\@+~$-])(?P<path>[\w./\\@+~$-]++)"
LINE = r"(?P<line>\d{1,7})(?!\d)"
# x.c:12, x.cs:line 12, X.java:[12,5], x.kt: (12, 5), x.ts(12,5), x.js?v=1:12, x.pl line 12, x.c#L12
PLACE = re.compile(PATH + r"(?:\?[\w=&.]{1,40}+)?(?::|:line |:\[|: \(|\(|,? (?:on |at )?line |#L)" + LINE)
FILE_NAME = re.compile(r"(?:\w\.[A-Za-z][\w+]{0,9}|file|/[A-Za-z][\w-]{0,60})$")
PYTHON = re.compile(r'File "(?P<path>[^"]{1,300}+)", line ' + LINE + r"(?:(?P<comma>,?) in (?P<name>\S++))?")
PYTEST = re.compile(r": ?(?:in (?P<name>\S++)|\w{0,60}(?:Error|Exception|Failed|Exit))?$")
TEST_ID = re.compile(PATH + r"::(?:\w++::){0,3}(?P<name>\w++)")
JVM = re.compile(
    r"\bat (?:[\w.@-]*+/){0,2}(?P<name>[\w.$<>-]++(?: [\w $-]++)?)\((?P<file>[\w$-]++\.\w++)(?::"
    + LINE
    + r")?\)"
)
RUBY = re.compile(r":in [`'](?:[\w ()]{1,30} in )?(?P<name>[^']{1,200}+)'")
CALLS = (
    # gdb and sanitizers. In a commit message, git has often taken the `#` for a comment.
    re.compile(r"(?:# ?\d{1,4} ++(?:0x[\da-f]++ in )?|\b0x[\da-f]++ in )(?!0x)(?P<name>[\w:~.]++)"),
    re.compile(r"^\s*+(?:\d{1,3} ++)?(?P<name>[\w:~.]++) ++(?:\(.*\) )?at [^\s:]++:\d"),
    re.compile(r"^\s*+\d{1,3} ++(?P<name>[\w:~.]++) (?:\(|\S+:\d)"),
    re.compile(r"\b(?:at|by) 0x[\dA-Fa-f]++: (?P<name>[\w:~.]++)"),  # valgrind
    re.compile(r"^\s*+(?:at|❯) (?:async |new )?(?P<name>[\w$.<>`+\[\]]++) ?[(\[]"),  # noqa: RUF001 (V8, .NET)
    re.compile(r"^\s*+(?P<name>[\w$.<>]++)@(?=\w{1,20}://)"),  # Firefox and Safari
    re.compile(r"\((?P<name>\w++)\+0x[\da-f]++\)"),  # glibc's backtrace()
)
# Go and Rust print the function on a line of its own, above the place.
CALL_ABOVE = re.compile(
    r"^\s*+(?:created by )?(?P<go>[\w./%-]++(?:\(\*?[\w\[\].]++\)[\w.]++)?)"
    r"(?:\[\.\.\.\])?(?:\(.*\)| in gor.*)?$"
    r"|^\s*+\d{1,4}: ++(?:0x[\da-f]++ - )?(?P<rust>\S.*)$"
)
PLACE_ALONE = re.compile(r"\s*+(?:at |❯ )?\S++(?: \+0x.*)?$")  # noqa: RUF001
UNNAMED = re.compile(r"func\d+|h[\da-f]{16}|closure|constprop|isra|part|cold|lambda|[\d_]+")
NOTE = re.compile(r"\bnote:|included from|inlined from|required from|^\s*+from |^\s*+:::")
ERROR = re.compile(r"(?i)\berror\b|^e: |undefined ref")
ASSERTION = re.compile(r"(?i)assert|panicked|\bfail|_test\.go:\d+: ")
WARNING = re.compile(r"(?i)warning\b|^w: ")
QUOTED_CODE = re.compile(r"\s*+>?\s*+(?P<line>\d{1,7}) ?\|(?P<code>.*)")
CODE_WITHIN = 5  # Lines below the place.


def frames_at(lines: Sequence[str], index: int) -> list[Frame]:
    """Reads the line at `index`, with the help of those around it."""
    line = lines[index]
    above, below = lines[index - 1] if index else "", lines[index + 1 : index + 1 + CODE_WITHIN]
    if found := PYTHON.search(line):
        code = below[0] if below and below[0].startswith("    ") and 'File "' not in below[0] else ""
        is_fault_handler = bool(found["name"]) and not found["comma"]
        return [_frame(found, found["name"], Role.CALL, code, not is_fault_handler)]
    if found := JVM.search(line):
        package = found["name"].split(".")[:-2]
        path = "/".join([*package, found["file"]])
        return [Frame(path, int(found["line"] or 0), _bare(found["name"]), Role.CALL)]

    places = [found for found in PLACE.finditer(line) if FILE_NAME.search(found["path"][-80:])]
    call = next(filter(None, (pattern.search(line) for pattern in CALLS)), None)
    if not places:
        if (found := TEST_ID.search(line)) and FILE_NAME.search(found["path"][-80:]):
            return [Frame(_slashed(found["path"]), 0, found["name"], Role.MENTION)]
        return [Frame("", 0, _bare(call["name"]), Role.CALL)] if call and _bare(call["name"]) else []
    if call:
        return [_frame(places[-1], call["name"], Role.CALL)]
    place = places[0]
    if found := RUBY.match(line, place.end()):
        return [_frame(place, found["name"], Role.CALL)]
    if place["path"].endswith(".py") and not place.start() and (found := PYTEST.match(line, place.end())):
        code = below[0] if found["name"] and below else _marked(lines[max(index - 30, 0) : index])
        return [_frame(place, found["name"], Role.CALL, code, True)]
    if PLACE_ALONE.match(line) and ((found := CALL_ABOVE.match(above)) or line.split()[0] in ("at", "❯")):  # noqa: RUF001
        is_named = found and place["path"].endswith((".go", ".rs"))
        return [_frame(place, found["go"] or found["rust"] if found and is_named else "", Role.CALL)]
    if line[: place.start()].endswith(") at "):  # The last line of a frame that gdb wrapped.
        return [_frame(places[-1], "", Role.CALL)]
    if line[place.end() :].rstrip().strip("0123456789") == "::":  # A compiler's, with its message elsewhere.
        return [_frame(place, "", _role(line, below, Role.ERROR))]
    role = _role(above if line.lstrip().startswith("--> ") else line, below)
    return [_frame(each, "", role, _numbered(below, each["line"])) for each in places[:3]]


def _frame(
    place: re.Match[str], name: str | None, role: Role, code: str = "", is_outermost_first: bool = False
) -> Frame:
    path, line = _slashed(place["path"]), int(place["line"])
    return Frame(path, line, _bare(name or ""), role, code.strip(), is_outermost_first)


def _slashed(path: str) -> str:
    """People shorten a long path with three dots."""
    return path.replace("\\", "/").rpartition("...")[2]


def _bare(name: str) -> str:
    """`take` from `app::Pool<T>::take`, `main.(*Pool).take.func1` and `App.Pool.<take>d__4.MoveNext`."""
    if name.endswith(("<anonymous>", "<main>", "<module>")):
        return ""
    name = re.sub(r"^.*<(\w+)>[a-z]__.*", r"\1", name[-200:])
    parts = [part for part in re.findall(r"\w+", name) if not UNNAMED.fullmatch(part)]
    return parts[-1] if parts else ""


def _role(line: str, below: Sequence[str], default: Role = Role.MENTION) -> Role:
    if line.rstrip().endswith(":") and below and not NOTE.search(line):  # The message was wrapped.
        line += below[0][:30]
    for pattern, role in (
        (NOTE, Role.NOTE),
        (WARNING, Role.WARNING),
        (ERROR, Role.ERROR),
        (ASSERTION, Role.ASSERTION),
    ):
        if pattern.search(line) and not (role == Role.WARNING and "error" in line):
            return role
    return default


def _numbered(below: Sequence[str], number: str) -> str:
    """The source that gcc, clang and rustc print as `12 | code`."""
    quoted = filter(None, map(QUOTED_CODE.match, below))
    return next((found["code"] for found in quoted if found["line"] == number), "")


def _marked(above: Sequence[str]) -> str:
    """pytest marks the failing line with `>`."""
    return next((line[1:] for line in reversed(above) if line.startswith(">   ")), "")
