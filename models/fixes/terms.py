"""A commit as a set of readable terms, such as `opens:fix`, `word:null pointer` or `deleted:up-to-8`.

Most terms name a cue, which is a group of words from cues.toml, and where it stands in the message. They read
the message without its declaration, so that commits that declare a type can teach about those that do not.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from models.fixes import rules
from models.fixes.cues import CUES, UNCLEAR_FIX, body_cues, body_words, phrases, stems, subject_cues
from models.message import parse_message
from models.references import cites_ticket, closings, named_causes, pull_request_number

BIAS = "bias"
SAYS_FIX = "says:fix"
# The subject does not say "fix" or "bug". How much that tells depends on what the commit is: a whole pull
# request, a ticket and a patch sent for review are finished changes, and the rest may be steps towards one.
SILENT_PULL_REQUEST, SILENT_PATCH, SILENT_STEP = "silent:pull-request", "silent:patch", "silent:step"
TICKET_TITLE = "silent:ticket-with-symptom"
NO_SUBJECT = "subject:empty"
BUILD_ONLY = "touches:no-code-file"
MERGED = "landed:by-merge"
MARKS = (SAYS_FIX, SILENT_PULL_REQUEST, SILENT_PATCH, SILENT_STEP, NO_SUBJECT, BUILD_ONLY, MERGED)
WORD_PREFIXES = ("word:", "first:")
SIZE_PREFIXES = ("subject-words:", "body-words:", "deleted:", "files:", "tested:", "untested:")
PLAINLY_FIXING = frozenset({"bugfix", "fix", "bug"})

_STRONGEST_FIRST = ("bugfix", "fix", "bug", UNCLEAR_FIX, "crash", "correct", "resolve", "wrong", "problem")
_SYMPTOMS = frozenset({"crash", "wrong", "failure", "missing", "complaint", "guard", "error"})
_COMPONENTS = re.compile(r"(?:\[[^\]]*\]:? *|[A-Z]+-\d+[:.]? +(?:- )?|[\w./,+()-]+: +)*")
_LIST_ITEM = re.compile(r"^[*-] ", re.MULTILINE)
_REVERTED = re.compile(r'(?<=^Revert) ".*')
_MAY_NAME_CAUSE = ("add", "symptom", "wrong", "crash")
_PATHS_READ = 20
_CHANGE_LOG = re.compile(r"change|news|release|history", re.IGNORECASE)
_REPORTED = re.compile(r"\n(?:Reported-|Bugzilla|Coverity|Closes-Bug|C[cC]: *<?stable)")


def _steps(name: str, *limits: float) -> tuple[tuple[float, ...], list[str]]:
    return limits, [*(f"{name}:up-to-{limit}" for limit in limits), f"{name}:over-{limits[-1]}"]


_LINES = (0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 1000)
_STEPS = {
    "subject-words": _steps("subject-words", 2, 4, 6, 9, 13),
    "body-words": _steps("body-words", 0, 5, 15, 30, 60),
    "deleted": _steps("deleted", *_LINES),
    "files": _steps("files", 1, 2, 3, 5, 10),
    **{
        f"{tested}:{name}": _steps(f"{tested}:{name}", *limits)
        for tested in ("tested", "untested")
        for name, limits in {
            "added": _LINES,
            "added-share": (0.1, 0.3, 0.49, 0.51, 0.7, 0.9, 0.999),
            "code-files": (0, 1, 2, 3, 5, 10),
        }.items()
    },
}


class Diff(NamedTuple):
    added: int
    deleted: int
    paths: Sequence[str]
    kinds: Sequence[str]  # Of each path: production, test, documentation, build, vendored, generated or data.
    changes_product: bool
    changes_code: bool = True  # More than comments, spacing and the order of lines, as far as is known.


class Example(NamedTuple):
    message: str
    diff: Diff | None = None
    bot: str = ""  # The author's name, if that is a program.


def terms(example: Example) -> list[str]:
    """A term may come more than once."""
    text, diff, bot = example
    message = subject, body, declared = parse_message(text)
    is_whole = "(#" in subject and bool(pull_request_number(subject))
    if declared:
        subject = declared.description
    elif subject.startswith("Revert"):
        subject = _REVERTED.sub("", subject)  # The quoted subject describes another commit.
    found, cues = _subject_terms(subject)
    found += _body_terms(subject, body, cues, is_whole)
    found.append(BIAS)
    if cues.isdisjoint(PLAINLY_FIXING) and not declared:
        if is_whole:
            found.append(SILENT_PULL_REQUEST)
        elif cites_ticket(subject):  # The subject is often the ticket's title, which names only the trouble.
            found += [SILENT_PATCH] if cues.isdisjoint(_SYMPTOMS) else [SILENT_PATCH, TICKET_TITLE]
        else:
            found.append(SILENT_PATCH if "-by: " in text else SILENT_STEP)
    if len(text) > len(subject) + 1 and _REPORTED.search(text):
        found.append("cites:report")
    found += rules.message_rules(text, message, cues, bot)
    if not diff:
        found.append("diff:unknown")
    elif not diff.changes_product:
        found.append(rules.NO_PRODUCT)
    else:
        found += _diff_terms(diff)
        if rules.DECLARED_FIX in found and BUILD_ONLY in found and not cues.isdisjoint(("test", "docs")):
            found[found.index(rules.DECLARED_FIX)] = rules.UPKEEP  # Build files also set up tests and docs.
        if not diff.changes_code:
            found.append(rules.no_code_rule(cues))
    return found


def opening_cue(subject: str) -> str:
    """The cue that a subject opens with, after any component, or "other"."""
    written = stems(subject)
    return _opening(written, _first_word(subject, written)) if written else "other"


def _opening(written: list[str], start: int) -> str:
    return CUES.get(" ".join(written[start : start + 2])) or CUES.get(written[start], "other")


def _subject_terms(subject: str) -> tuple[list[str], set[str]]:
    written = stems(subject)
    if not written:
        return [NO_SUBJECT], set()
    said, start = phrases(written), _first_word(subject, written)
    cues = subject_cues(subject, said)
    opening = _opening(written, start)
    if opening == "fix":
        cues = cues - {UNCLEAR_FIX} | {"fix"}
    elif opening in ("add", "update", "tidy") and UNCLEAR_FIX in cues:
        cues = cues - {UNCLEAR_FIX} | {"fix-as-object"}
    if "layout" in cues and all(word in CUES for word in written[start:]):
        cues.add("lint")  # "Fix formatting" is, and "Fix date formatting" is not.
    found = [
        f"first:{written[start]}",
        f"opens:{opening}",
        f"strongest:{_strongest(cues)}",
        _step("subject-words", len(written)),
        *["word:" + phrase for phrase in said],
        *["subject:" + cue for cue in cues],
    ]
    if not cues.isdisjoint(PLAINLY_FIXING):
        found += [SAYS_FIX, *["fixes-what:" + cue for cue in cues]]
    elif "crash" in cues and opening in ("guard", "resolve", "correct"):
        found.append("strongest:averted-crash")
    return found, cues


def _first_word(subject: str, written: list[str]) -> int:
    """After any `component:` or `[TICKET-1]`, unless that is itself a cue, as in `Bugfix, parser: ...`."""
    components = _COMPONENTS.match(subject)
    if not components or not components.end() or CUES.get(written[0]) in PLAINLY_FIXING:
        return 0
    skipped = len(stems(components[0] + " -"))
    return skipped if skipped < len(written) else 0


def _body_terms(subject: str, body: str, cues: set[str], is_whole: bool) -> list[str]:
    written = body_words(body)
    found = [_step("body-words", len(written))]
    if written:
        # A squashed pull request lists its review rounds, whose fixes never reached the main line as bugs.
        is_squash = is_whole and _LIST_ITEM.search(body)
        in_body = body_cues(written) - cues
        found += [("squashed:" if is_squash else "body:") + cue for cue in in_body]
        if not is_squash and cues.isdisjoint(PLAINLY_FIXING):
            found.append(f"strongest-in-body:{_strongest(in_body)}")
        if not in_body.isdisjoint(_MAY_NAME_CAUSE) and named_causes(body):
            found.append("cites:cause")
    text = f"{subject}\n{body}"
    if closes := closings(text):
        # People close feature requests with "Fixes #12" too.
        found.append("cites:fixes" if closes[0].says_fix and "add" not in cues else "cites:closes")
    if closes or cites_ticket(text):
        found.append("cites:ticket" if cues.isdisjoint(_SYMPTOMS) else "cites:ticket-with-symptom")
    return found


def _strongest(cues: set[str]) -> str:
    for cue in _STRONGEST_FIRST:
        if cue in cues:
            return cue
    return "none"


def _diff_terms(diff: Diff) -> list[str]:
    kinds = set(diff.kinds)
    tested = "tested" if "test" in kinds else "untested"
    found = [
        _step(tested + ":added", diff.added),
        _step(tested + ":added-share", diff.added / (diff.added + diff.deleted or 1)),
        _step(tested + ":code-files", diff.kinds.count("production")),
        _step("deleted", diff.deleted),
        _step("files", len(diff.kinds)),
        *map(_path_term, diff.paths[:_PATHS_READ], diff.kinds),
    ]
    return found if "production" in kinds else [*found, BUILD_ONLY]


@lru_cache(maxsize=50_000)
def _path_term(path: str, kind: str) -> str:
    if kind == "production":
        return "folder:" + path.rpartition("/")[0]
    if kind == "documentation":
        return "touches:change-log" if _CHANGE_LOG.search(path) else "touches:documentation"
    if kind == "build":
        return "touches:tool-settings" if path.startswith(".") else "touches:build-files"
    return "touches:" + kind


def _step(name: str, value: float) -> str:
    limits, names = _STEPS[name]
    return names[bisect_left(limits, value)]
