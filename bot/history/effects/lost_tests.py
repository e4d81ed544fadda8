"""Tests that a change deletes or switches off, as opposed to those that it moves, renames or rewrites."""

import re
from collections.abc import Callable, Iterator, Sequence
from posixpath import basename

from bot.git.process import text
from bot.history.blame.edits import MOST_CODE, Edit, EditedFile, identifiers
from bot.history.blame.lines import FIRST, NOBODY
from bot.history.blame.syntax import SPACE_IN_STRING
from bot.history.records import PRODUCT_KINDS, FileKind, Loss, LostTest

DECLARATION = re.compile(
    rb"""^[ \t]*+(?:
        (?:(?:async|public|static)\ )*(?:def|func|function|void|int)\ (?:\([^)\n]*\)\ )?
        ((?!TestMain)[tT]est\w*)
      | [xf]?(?:it|test|specify|scenario|@test|test_expect_success|t\.Run|TEST_CASE)
        (?:\.\w+)*[ (]\s*
        (?:"([^"\n]+)|'([^'\n]+)|`([^`\n]+))
      | (?:TEST(?:_[FP])?\(\w+,\ *|AT_SETUP\(\[|START_TEST\ ?\()([^)\]\n]+)
    )""",
    re.MULTILINE | re.VERBOSE,
)
ANNOTATION = re.compile(rb"@(?:Parameterized)?Test\b|#\[(?:\w+::)?test\b|\[(?:Fact|Theory|Test(?:Method)?)\b")
METHOD = re.compile(rb"\b(?:void|fn|fun|Task|function) +(\w+)")
ASSERTION = re.compile(rb"assert|expect|require\.|should", re.IGNORECASE)
# Only those without a condition: a test that is skipped on one platform still runs.
SKIP = re.compile(
    rb"""^[ \t]*+(?:
        (?P<above>@(?:pytest\.mark\.|unittest\.)?(?:skip|xfail|expectedFailure|Disabled|Ignore)\b
          (?!\((?!reason|["'])\w)
          | \#\[ignore | \[Ignore | pytestmark\ =\ pytest\.mark\.skip\b)
      | (?P<inside>t\.Skip(?:f|Now)?\( | (?:pytest\.skip|self\.skipTest|GTEST_SKIP|\$this->markTestSkipped)\(
          | (?:skip|pending)(?:\ ["'][^"'\n]*["'])?$)
      | (?:it|test|describe)\.(?:skip|todo)\( | x(?:it|test|describe)[ (]
      | TEST\w*\(.*\bDISABLED_
    )""",
    re.MULTILINE | re.VERBOSE,
)
CONDITION = re.compile(rb"\b(?:if|else|elif|unless|except|case)\b")
BOILERPLATE = identifiers(
    b"def func function void public private static async await const let var new return import from self "
    b"assert expect test Test testing it t if else for in is not and or nil null None True False true false "
    b"this String string int end do with as the to of a type name value error err fn class"
)
FARTHEST_METHOD = 2000  # Bytes from its annotation.
MOST_SWITCHES = 100  # That are looked into for one change, as each needs its whole file.
LONGEST_SWITCH = 6  # Lines of a hunk that switches a test off.
REORGANISED = 4  # So many deleted tests, with half as many added, are a new arrangement of them.
DISTINCTIVE_NAME, LONGEST_NAME = 8, 100
# The share of a deleted test's words that added tests must have, to count as its new form.
RECURRING_IF_REPLACED, RECURRING = 0.4, 0.8


def lost_tests(files: Sequence[EditedFile], content: Callable[[bytes], bytes]) -> dict[str, list[LostTest]]:
    """By path."""
    found: dict[str, list[LostTest]] = {}
    tests = [f for f in files if f.kind == FileKind.TEST or f.diff.path.endswith(".rs")]
    shrunk = []
    switches = 0
    for file in tests:
        shift = 1
        for edit in file.edits if file.diff.status != "A" else ():
            hunk, lost = edit.hunk, None
            line, shift = hunk.start + shift, shift + hunk.added - hunk.deleted
            if edit.code_added and hunk.added <= LONGEST_SWITCH and (skip := SKIP.search(edit.new_code)):
                switches += 1
                lost = _switched_off(file, edit, skip, line, content) if switches <= MOST_SWITCHES else None
            if lost:
                found.setdefault(file.diff.path, []).append(lost)
            elif hunk.deleted and _shrinks(file, edit):
                shrunk.append((file, edit, line))
    if shrunk:
        for path, lost in _deleted(shrunk, tests, files):
            found.setdefault(path, []).append(lost)
    return found


def _shrinks(file: EditedFile, edit: Edit) -> bool:
    if file.kind != FileKind.TEST:
        return edit.old_code.count(b"#[test]") > edit.new_code.count(b"#[test]")
    return len(edit.changed) > 2 * edit.code_added and 2 * len(edit.changed) > len(edit.shifted)


def _deleted(
    shrunk: list[tuple[EditedFile, Edit, int]], tests: Sequence[EditedFile], files: Sequence[EditedFile]
) -> Iterator[tuple[str, LostTest]]:
    declared = [(file, edit, line, _tests_in(edit.old_code)) for file, edit, line in shrunk]
    if not any(
        old or (not edit.code_added and ASSERTION.search(edit.old_code)) for _, edit, _, old in declared
    ):
        return
    written = b"\n".join(edit.new_code for file in tests for edit in file.edits)[: 10 * MOST_CODE]
    words, gone = identifiers(written), None
    new_names = {name for name, _ in _tests_in(written)}
    count = sum(len(each[3]) for each in declared)
    lines_written = sum(
        edit.code_added for file in tests if file.kind == FileKind.TEST for edit in file.edits
    )
    if count >= REORGANISED and 2 * len(new_names) >= count:
        return
    for file, edit, line, old in declared:
        loss, lines = Loss.DELETED, edit.old_code.split(b"\n")
        if not old and not edit.code_added and file.diff.status != "D" and ASSERTION.search(edit.old_code):
            loss, old = Loss.ASSERTIONS, [(b"", next(i for i, key in enumerate(edit.old_keys) if key))]
        elif len(old) <= len(_tests_in(edit.new_code)):
            continue
        for (name, start), end in zip(old, [*(start for _, start in old[1:]), len(lines)], strict=True):
            own = identifiers(b" ".join(lines[start if len(old) > 1 else 0 : end])) - BOILERPLATE - {name}
            share = len(own & words) / len(own) if own else 0
            is_replaced = loss == Loss.DELETED and (len(new_names) >= count or lines_written >= end - start)
            if (name and name in new_names) or share >= (RECURRING_IF_REPLACED if is_replaced else RECURRING):
                continue
            gone = _gone_from_product(files) if gone is None else gone
            writer = _writer(file, edit.hunk.start + start)
            is_gone = not gone.isdisjoint(own | identifiers(name.replace(b"test_", b"")))
            yield file.diff.path, LostTest(loss, _shown(name), max(line - 1, 1), writer, is_gone)


def _tests_in(code: bytes) -> list[tuple[bytes, int]]:
    """Each test's name, which may be empty, and its line from 0."""
    if marks := list(ANNOTATION.finditer(code)):
        # A hunk can end with the next test's annotation in place of its own.
        first = METHOD.search(code)
        methods = (METHOD.search(code, mark.end(), mark.end() + FARTHEST_METHOD) or first for mark in marks)
        places = [(m[1], m.start()) if m else (b"", 0) for m in methods]
    else:
        places = [(found[found.lastindex or 0], found.start()) for found in DECLARATION.finditer(code)]
    tests, line, counted = [], 0, 0
    for name, at in sorted(places, key=lambda place: place[1]):
        line, counted = line + code.count(b"\n", counted, at), at
        tests.append((name, line))
    return tests


def _gone_from_product(files: Sequence[EditedFile]) -> set[bytes]:
    """Names that the product's deleted lines and files have, and its added lines lack."""
    product = [file for file in files if file.kind in PRODUCT_KINDS]
    edits = [edit for file in product for edit in file.edits if b"#[test]" not in edit.old_code]
    old = [edit.old_code for edit in edits if len(edit.changed) > edit.code_added]
    old += [basename(file.diff.path).encode() for file in product if file.diff.status == "D"]
    replaced = identifiers(b" ".join(edit.old_code for edit in edits))
    names = identifiers(b" ".join(old)) | {name for name in replaced if len(name) >= DISTINCTIVE_NAME}
    return names - identifiers(b" ".join(edit.new_code for edit in edits)) - BOILERPLATE


def _switched_off(
    file: EditedFile, edit: Edit, skip: re.Match[bytes], line: int, content: Callable[[bytes], bytes]
) -> LostTest | None:
    is_new_test = len(_tests_in(edit.new_code)) > len(_tests_in(edit.old_code))
    if is_new_test or SKIP.search(edit.old_code) or b"skip" in edit.old_code.lower():
        return None
    line += edit.new_code.count(b"\n", 0, skip.start())
    lines = content(file.diff.blob).split(b"\n")
    if skip["inside"]:
        if CONDITION.search(b" ".join(lines[max(line - 3, 0) : line - 1]).partition(b'"')[0]):
            return None
        names = _tests_in(b"\n".join(lines[max(line - LONGEST_SWITCH, 0) : line]))[-1:]
    else:
        below = b"\n".join(lines[line - 1 : line + (LONGEST_SWITCH if skip["above"] else 0)])
        names = _tests_in(below) or [(method, 0) for method in METHOD.findall(below)]
    name = names[0][0].removeprefix(b"DISABLED_") if names else b""
    return LostTest(Loss.DISABLED, _shown(name), line, _writer(file, edit.hunk.start), False)


def _writer(file: EditedFile, index: int) -> int:
    return file.old_lines[index] >> FIRST & NOBODY if index < len(file.old_lines) else NOBODY


def _shown(name: bytes) -> str:
    return text(name[:LONGEST_NAME].replace(SPACE_IN_STRING, b" "))
