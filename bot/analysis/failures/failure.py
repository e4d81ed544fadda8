"""A failure as Emblem understands it: its traces, and the names and words around them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from bot.analysis.failures.frames import CALL_ABOVE, PATH, PLACE, Frame, Role, frames_at
from bot.analysis.failures.logs import clean_lines

MOST_TRACES = 40
MOST_FRAMES = 200  # Of one trace, from the innermost. Most of them may belong to a framework.
MOST_NAMES = 60
MOST_WORDS = 60
MOST_FILES = 20
LONGEST_GAP = 60  # Lines between two frames of one stack. pytest prints each function's source there.
STARTS_STACK = re.compile(
    r"Traceback \(most|^\s*+Caused by|^goroutine \d|(?:#|^\s*+)0 ++\S|\bat 0x\w++:|^\s*+0: |^Thread "
    r"|^_{3,200}+ \S|^\s*+(?:Uncaught |Unhandled )?[\w.$]{0,200}(?:Error|Exception)\b|End of inner"
)
PASSED = re.compile(r"\b(?:PASS(?:ED)?|SKIP(?:PED)?|XFAIL)\b|\.\.\. ok$|^ok |[✓✔]")
COMPLAINT = re.compile(r"(?i)error|fail|exception|panic|assert|fatal|abort|invalid|^E  |^>  ")
NOISE = re.compile(r"(?<!\w)(?:https?://\S++|0x[\da-fA-F]++|(?=[a-f]*+\d)[\da-f]{7,}+(?!\w))")
TOKEN = re.compile(r"""(?P<quote>[`'"‘]?)(?<!\w)(?P<word>[^\W\d]\w{2,79}+)(?!\w)(?P<after>[`'"’(]?)""")  # noqa: RUF001
LOOKS_LIKE_CODE = re.compile(r"_|[a-z][A-Z]|[a-z]\d")
RUBY_MESSAGE = "': "  # It follows the first frame, on the same line.
# A long history shows which words are common. In a short one, every word seems rare.
COMMON_WORDS = re.compile(
    r"_+|v\d+|main|errors?|warning|aka|line|tests?|fail(?:ed|ures?|s)?|assert\w*|expect(?:ed)?|traceback|file"
    r"|def|self|this|return|const|let|var|func|function|class|import|new|int|void|null|none|true|false|raise"
    r"|the|and|for|with|from|not|that|when|where|are|was|has|have|but|can|after|into|since|got|want",
    re.IGNORECASE,
)
FILE = re.compile(PATH)
HAS_ENDING = re.compile(r"\w\w\.[a-z]{1,5}$")


@dataclass(frozen=True)
class Failure:
    traces: list[list[Frame]]  # The most telling first, each from its innermost frame outwards.
    files: list[Frame]  # Named without a line.
    names: list[str]  # Identifiers, the most telling first.
    words: list[str]


def parse_failure(text: str) -> Failure:
    lines = clean_lines(text)
    found = {index: frames for index in range(len(lines)) if (frames := _frames(lines, index))}

    def dullness(index: int) -> int:
        is_beside = any(index + step in found for step in (-2, -1, 0, 1))
        return -2 * bool(COMPLAINT.search(lines[index])) - is_beside

    # A stack's lines hold arguments and addresses, and their functions are known already.
    calls = {index for index, frames in found.items() if frames[0].role == Role.CALL}
    calls |= {index - 1 for index in calls if index and CALL_ABOVE.match(lines[index - 1])}
    prose = [
        index
        for index, line in enumerate(lines)
        if line and not PASSED.search(line) and (index not in calls or RUBY_MESSAGE in line)
    ]
    telling = [NOISE.sub(" ", PLACE.sub(" ", lines[index])) for index in sorted(prose, key=dullness)[:300]]
    paths = [each[0].rstrip(".") for line in telling for each in FILE.finditer(line)]
    files = _first((path for path in paths if HAS_ENDING.search(path[-8:])), MOST_FILES)
    tokens = [token for line in telling for token in TOKEN.finditer(line)]
    tokens = [token for token in tokens if is_telling(token["word"])]
    return Failure(
        traces=_traces(lines, found),
        files=[Frame(path.replace("\\", "/"), 0, "", Role.MENTION) for path in files],
        names=_first((token["word"] for token in tokens if _is_code(token)), MOST_NAMES),
        words=_first((token["word"] for token in tokens if not _is_code(token)), MOST_WORDS),
    )


def is_telling(word: str) -> bool:
    return not COMMON_WORDS.fullmatch(word)


def _frames(lines: Sequence[str], index: int) -> list[Frame]:
    return frames_at(lines, index) if lines[index] and not PASSED.search(lines[index]) else []


def _is_code(token: re.Match[str]) -> bool:
    is_marked = token["after"] == "(" or (token["quote"] and token["after"])
    return bool(is_marked or LOOKS_LIKE_CODE.search(token["word"]))


def _first(values: Iterable[str], count: int) -> list[str]:
    return list(islice(dict.fromkeys(values), count))


def _traces(lines: Sequence[str], found: dict[int, list[Frame]]) -> list[list[Frame]]:
    traces: list[list[Frame]] = []
    trace: list[Frame] = []
    stack_at = last = 0
    for index, frames in found.items():
        between = lines[last + 1 : index + 1]
        for frame in frames:
            if trace and _continues(trace[-1], frame, between):
                if frame.path and frame.role == Role.CALL and not (frame.function or trace[-1].path):
                    frame = replace(frame, function=trace.pop().function)  # gdb wrapped the line.
                trace.append(frame)
            else:
                trace = [frame]
                # On the JVM each "Caused by" is nearer to the fault than the stack above it.
                if not any(line.lstrip().startswith("Caused by:") for line in between[-3:]):
                    stack_at = len(traces)
                traces.insert(stack_at, trace)
        last = index
    distinct = dict.fromkeys(
        tuple(dict.fromkeys(reversed(each) if each[0].is_outermost_first else each)) for each in traces
    )
    return [list(each[:MOST_FRAMES]) for each in sorted(distinct, key=_dullness)[:MOST_TRACES]]


def _continues(before: Frame, frame: Frame, between: Sequence[str]) -> bool:
    if len(between) > LONGEST_GAP:
        return False
    if frame.role != Role.CALL:
        return frame.role == Role.NOTE and before.role != Role.CALL
    is_alike = before.role == Role.CALL and before.is_outermost_first == frame.is_outermost_first
    return is_alike and not any(map(STARTS_STACK.search, between))


def _dullness(trace: Sequence[Frame]) -> int:
    """In a whole log, stacks and errors count before the warnings and log lines around them."""
    return {Role.MENTION: 1, Role.WARNING: 1, Role.NOTE: 2}.get(trace[0].role, 0)
