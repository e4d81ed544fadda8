"""A commit as a set of readable terms, such as `opens:fix`, `word:null pointer` or `touches:documentation`.

Most terms name a cue, which is a group of words from cues.toml, and where it stands in the message.
"""

import re
import string
import tomllib
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

from models.message import declaration, parse_message
from models.references import cites_ticket, closings, pull_request_number
from models.text import stem, words

BIAS = "bias"
WORD_PREFIXES = ("word:", "first:")
SIZE_PREFIXES = ("words:", "lines:", "files:")
SAYS_FIX = "says:fix"  # "fix" or "fixes", which some projects use as a noun.
CITES_TICKET = "cites:ticket"
NAMES_FIX = "names:fix"  # In an identifier, as in fix_wall.cpp.

_CUES = {
    " ".join(map(stem, phrase.split("-"))): cue
    for cue, phrases in tomllib.loads(Path(__file__).with_name("cues.toml").read_text("utf-8")).items()
    for phrase in phrases.split()
}
# Bodies are most of the text and only their cues matter, so they are looked up without stemming.
_CUE_STEMS = {
    form: root
    for root in _CUES
    for ending in ("", "e", "s", "es", "ed", "ing", "y", "ies", "ied", f"{root[-1]}ed", f"{root[-1]}ing")
    if stem(form := root + ending) == root
}
_PUNCTUATION_TO_SPACE = {ord(mark): " " for mark in string.punctuation if mark not in "_'"}
_UNCLEAR_FIX = "unclear-fix"
_PLAINLY_FIXING = ("bugfix", "fix", "bug")
_STRONGEST_FIRST = (
    *_PLAINLY_FIXING,
    _UNCLEAR_FIX,
    "crash",
    "correct",
    "resolve",
    "wrong",
    "problem",
    "error",
)

_COMPONENTS = re.compile(r"(?:\[[^\]]*\]:? *|[A-Z]+-\d+:? +|[\w./,+()-]+: +)*")
_IDENTIFIER = re.compile(r"\b[^\W_]*_\w*")
_FIX_AS_VERB = re.compile(
    r"(?:^\W*|[.,;:] |\b(?:to|and|this|also|should|small|minor|quick) )fix(?:es)?\b"
    r"|\bfix(?:ed|ing|es)\b|\bfix(?: (?:for|an?|the|in|to|of)\b|[.,;:!)]| *$| *\(?#)",
    re.IGNORECASE | re.MULTILINE,
)
_FIXED_AS_ADJECTIVE = re.compile(
    r"\b(?:(?:a|the|of|for|with|use) fixed\b|fixed[- ](?=size|point|width|length))"
)
_NAMES_INTRODUCER = re.compile(r"\nFixes: *(?:commit )?[0-9a-f]{7}")
_SYMPTOMS = ("crash", "wrong", "failure", "missing", "complaint", "guard")
_LIST_ITEM = re.compile(r"^[*-] ", re.MULTILINE)
_REVERTED = re.compile(r'(?<=^Revert) ".*')

_WORD_STEPS = (3, 8, 20, 50)
_LINE_STEPS = (0, 2, 6, 20, 60, 200, 1000)
_FILE_STEPS = (1, 3, 10)

_HINTS = {
    "bug": {"bug", "bugfix", "defect", "regression", "crash", "fix"},
    "feature": {"feature", "enhancement", "feat"},
    "upkeep": {"documentation", "docs", "refactor", "refactoring", "chore", "dependencies", "cleanup"},
}


class Diff(NamedTuple):
    added: int
    deleted: int
    kinds: list[str]  # Of each file: production, test, documentation, build, vendored or generated.


class Example(NamedTuple):
    message: str
    diff: Diff | None = None


def terms(example: Example) -> set[str]:
    return {BIAS, *_message_terms(example.message), *(_diff_terms(example.diff) if example.diff else ())}


def hint_terms(labels: Iterable[str]) -> set[str]:
    """From the labels or type of the issue or pull request that a commit closes."""
    spellings = [set(words(label)) for label in labels]
    affirmed = set(
        chain.from_iterable(label for label in spellings if label.isdisjoint({"not", "no", "won't"}))
    )
    return {f"closes-issue:{kind}" for kind, names in _HINTS.items() if names & affirmed}


def cue_words(message: str) -> list[str]:
    """The words of the subject that the model pays most attention to, as written."""
    spoken = words(_IDENTIFIER.sub(" ", parse_message(message).subject))
    return list(dict.fromkeys(word for word in spoken if stem(word) in _CUES))


def _message_terms(message: str) -> list[str]:
    subject, body, declared = parse_message(message)
    subject = _REVERTED.sub("", subject)  # The quoted subject describes another commit.
    found = [f"declared:{declared.type}"] if declared else []
    if _NAMES_INTRODUCER.search(message):
        found.append("declared:introducer")
    if declared and declared.type == "fix":
        subject = f"{declared.scope}: {declared.description}"
        if scope := declaration(f"{declared.scope}:"):  # As in fix(docs).
            found.append(f"declared:{scope.type}")
    is_declared_fix = "declared:fix" in found or "declared:introducer" in found
    found += _wording_terms(subject, body, is_declared_fix)
    if is_declared_fix:
        return found
    found += _fix_terms(subject, body, adds="opens:add" in found)
    if "refers:fixes" in found or "refers:closes" in found or cites_ticket(f"{subject}\n{body}"):
        has_symptom = any(f"subject:{cue}" in found for cue in _SYMPTOMS)
        found += [CITES_TICKET, "cites:ticket-with-symptom"] if has_symptom else [CITES_TICKET]
    return found


def _wording_terms(subject: str, body: str, is_declared_fix: bool) -> list[str]:
    stems, first = _stems(subject), _first_stem(subject)
    phrases = [*stems, *map(" ".join, pairwise(stems))]
    # No source shows the model a declaration, so a declared fix is read as if it opened with "Fix".
    opening = "fix" if is_declared_fix else _CUES.get(" ".join(stems[:2]), _CUES.get(first, "other"))
    cues = _subject_cues(subject, phrases, opening)
    body_words = body.lower().translate(_PUNCTUATION_TO_SPACE).split()
    body_cues = _cues(body, {_CUE_STEMS[word] for word in _CUE_STEMS.keys() & body_words}) - cues
    # A squashed pull request lists its review rounds, whose fixes never reached the main line as bugs.
    is_squash = pull_request_number(subject) and _LIST_ITEM.search(body)
    return [
        f"first:{first}" if stems else "subject:empty",
        f"opens:{opening}",
        f"strongest:{_strongest(cues)}",
        _step("words", len(stems) + len(body_words), _WORD_STEPS),
        *[f"word:{phrase}" for phrase in phrases if phrase != "fix"],
        *[f"subject:{cue}" for cue in cues],
        *[f"{'squashed' if is_squash else 'body'}:{cue}" for cue in body_cues],
        *_context_terms(opening, cues, set() if is_squash else body_cues),
    ]


def _subject_cues(subject: str, phrases: list[str], opening: str) -> set[str]:
    cues = _cues(subject, phrases)
    if opening == "fix":
        return cues - {_UNCLEAR_FIX} | {"fix"}
    if opening in ("add", "update", "tidy") and _UNCLEAR_FIX in cues:
        return cues - {_UNCLEAR_FIX} | {"fix-as-object"}
    return cues


def _context_terms(opening: str, cues: set[str], body_cues: set[str]) -> list[str]:
    """What is fixed, where the subject says that something is. Otherwise the body gets a say."""
    if not cues.isdisjoint(_PLAINLY_FIXING):
        return [f"fixes-what:{cue}" for cue in cues]
    if "crash" in cues and opening in ("guard", "resolve", "correct"):
        return ["strongest:averted-crash"]
    return [f"strongest-in-body:{_strongest(body_cues)}"]


def _fix_terms(subject: str, body: str, adds: bool) -> Iterator[str]:
    text = f"{subject}\n{body}".lower()
    if closes := closings(text):
        # People close feature requests with "Fixes #12" too.
        yield "refers:fixes" if closes[0].says_fix and not adds else "refers:closes"
    if "fix_" in text and re.search(r"\bfix_", text):
        yield NAMES_FIX
    for form in re.findall(r"\b[Ff]ix(?:e[sd]|ing)?\b", subject):
        yield f"word:={form}"
        if form.lower() in ("fix", "fixes"):
            yield SAYS_FIX


def _stems(text: str) -> list[str]:
    if "fixed" in text:
        text = _FIXED_AS_ADJECTIVE.sub("constant ", text)
    chunks = text.split()
    if len(chunks) == 1:  # Words joined by underscores, not an identifier in a sentence.
        return list(_chunk_stems(text.replace("_", "-")))
    return list(chain.from_iterable(map(_chunk_stems, chunks)))


@lru_cache(maxsize=100_000)
def _chunk_stems(chunk: str) -> tuple[str, ...]:
    """An identifier stays whole, so that `error_code` says nothing about errors."""
    return (*map(stem, words(_IDENTIFIER.sub(" ", chunk))), *_IDENTIFIER.findall(chunk.lower()))


def _first_stem(subject: str) -> str:
    """After any `component:` or `[TICKET-1]`, unless that is itself a cue, as in `Bugfix: ...`."""
    components = _COMPONENTS.match(subject)
    cut = components.end() if components else 0
    before, after = _stems(subject[:cut]), _stems(subject[cut:])
    if after and not (before and _CUES.get(before[0]) in _PLAINLY_FIXING):
        return after[0]
    return before[0] if before else ""


def _cues(text: str, phrases: Collection[str]) -> set[str]:
    cues = {_CUES[phrase] for phrase in _CUES.keys() & phrases}
    if "fix" in phrases and not _FIX_AS_VERB.search(text):
        return cues - {"fix"} | {_UNCLEAR_FIX}
    return cues


def _strongest(cues: set[str]) -> str:
    return next((cue for cue in _STRONGEST_FIRST if cue in cues), "none")


def _diff_terms(diff: Diff) -> Iterator[str]:
    yield _step("lines", diff.added + diff.deleted, _LINE_STEPS)
    yield _step("files", len(diff.kinds), _FILE_STEPS)
    if bool(diff.added) != bool(diff.deleted):
        yield "lines:only-added" if diff.added else "lines:only-deleted"
    kinds = set(diff.kinds)
    if "production" in kinds:
        yield "touches:production-and-tests" if "test" in kinds else "touches:production"
    elif kinds:
        yield f"touches:only-{kinds.pop()}" if len(kinds) == 1 else "touches:no-production"


def _step(name: str, value: int, steps: tuple[int, ...]) -> str:
    index = bisect_left(steps, value)
    return f"{name}:up-to-{steps[index]}" if index < len(steps) else f"{name}:over-{steps[-1]}"
