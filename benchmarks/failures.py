"""Failures with known causes, mined from fixes that name their cause.

What a fix's author wrote stands in for what a person would paste. It says more than most reports do.
"""

import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bot.git.spool import readable
from bot.history.past import BlamedFile, Past, Revision
from bot.history.records import Commit, FileKind
from bot.history.szz.wording import POINTER, PULL_REQUEST, TRAILER

NAMES_A_LINE = re.compile(r'\w\.\w+:\d+|", line \d+')
ASSERTS = re.compile(r"(?i)assert|expect|require\.|check|\bt\.(?:error|fatal)")


class Kind(StrEnum):
    FRAMES = "frames alone"  # The lines that name a place in the code.
    REPORT = "frames and prose"
    WORDS = "words alone"  # The first paragraph, which mostly tells the symptom.
    TEST = "failing test"  # Made up from the test that the fix adds.
    UNRELATED = "unrelated words"  # Another fix's.


class Case(NamedTuple):
    kind: Kind
    text: str
    fix: int
    bad: str
    causes: set[int]
    test: str = ""  # The path of the failing test.


def frame_lines(message: str) -> str:
    return "\n".join(line for line in message.splitlines()[1:] if NAMES_A_LINE.search(line))


def mine(past: Past, named: Mapping[int, set[int]], most: int) -> list[Case]:
    """Every fix that quotes a place, and about `most` cases of each other kind."""
    commits, steps = past.scanner.commits, past.scanner.steps
    quoting, wordy, tested = [], [], []
    fixes = sorted(named)
    random.Random(0).shuffle(fixes)
    for fix in fixes:
        commit = commits[fix]
        bad = steps[steps[past.scanner.step_of[commit.sha]].parents[0]].sha
        paragraphs = list(_own_paragraphs(commit.message))
        if frames := frame_lines(commit.message):
            quoting.append(Case(Kind.FRAMES, frames, fix, bad, named[fix]))
            if NAMES_A_LINE.search(report := "\n\n".join(paragraphs)):
                quoting.append(Case(Kind.REPORT, report, fix, bad, named[fix]))
        elif paragraphs and len(paragraphs[0]) > 60:
            wordy.append(Case(Kind.WORDS, paragraphs[0], fix, bad, named[fix]))
        if _tests_of(commit) and any(file.alters_product for file in commit.files):
            tested.append(Case(Kind.TEST, "", fix, bad, named[fix]))
    wordy, tested = wordy[:most], tested[: 2 * most]
    unrelated = [
        case._replace(kind=Kind.UNRELATED, text=other.text)
        for case, other in pairwise(wordy[: most // 6 + 1])
    ]
    return [*quoting, *wordy, *unrelated, *_failing_tests(past, tested)]


def _own_paragraphs(message: str) -> Iterator[str]:
    """Without the subject, the trailers and anything that names a commit."""
    for paragraph in message.split("\n\n")[1:]:
        raw = paragraph.encode(errors="replace")
        is_quoted = NAMES_A_LINE.search(paragraph) and not re.search(r"(?i)\bcommit\b|fixes:", paragraph)
        refers = PULL_REQUEST.search(raw) or any(map(POINTER.fullmatch, re.findall(rb"\w+", raw)))
        if is_quoted or not (refers or TRAILER.match(raw)):
            yield paragraph


def _tests_of(commit: Commit) -> set[str]:
    return {file.path for file in commit.files if file.kind == FileKind.TEST and file.code_added}


def _failing_tests(past: Past, cases: list[Case]) -> Iterator[Case]:
    """The last assertion that each fix adds. Every other case also quotes it, as pytest does."""
    commits = [past.scanner.commits[case.fix] for case in cases]
    for case, commit, diff in zip(cases, commits, past.objects.diffs([c.sha for c in commits]), strict=True):
        assertions = []
        for file in (file for file in readable(diff) if file.path in _tests_of(commit)):
            shift = 0
            for hunk in file.hunks[0]:
                added = enumerate(
                    hunk.sides()[1].decode(errors="replace").split("\n"), hunk.start + shift + 1
                )
                assertions += [(file.path, number, code) for number, code in added if ASSERTS.search(code)]
                shift += hunk.added - hunk.deleted
        if assertions:
            path, number, code = assertions[-1]
            quoted = f"{code}\n\n" * (case.fix % 2)
            yield case._replace(text=f"{quoted}{path}:{number}: AssertionError", test=path)


@dataclass(frozen=True)
class WithTest(Revision):
    """A revision that already has the test which its fix brings, written by nobody."""

    test: BlamedFile

    def read(self, path: str) -> BlamedFile | None:
        return self.test if path == self.test.path else super().read(path)


def revision_of(past: Past, case: Case) -> Revision:
    bad = past.at(case.bad)
    if not (case.test and (test := past.at(past.scanner.commits[case.fix].sha).read(case.test))):
        return bad
    nobody = np.full(len(test.writers), len(bad.commits))
    test = test._replace(writers=nobody, first_writers=nobody, last_touched=nobody)
    return WithTest(past, bad.sha, bad.commits, bad.clues, {case.test: b""} | bad.blobs, bad.renumbered, test)
