"""Tests that a change takes out while their code stays."""

from collections.abc import Container

from bot.analysis.findings.finding import Finding, Kind, cite, show_path
from bot.analysis.findings.fixes import is_focused
from bot.analysis.findings.past import Past
from bot.history.records import Commit, FileChange, Loss, LostTest
from bot.quoting import code_span
from models.text import counted

FEATURE_REMOVED = 4  # Net lines of product code. Tests that go with so many are taken to be theirs.
NAMES_SHOWN = 2


def removed_tests(past: Past, change: Commit, known: int, undone: Container[int]) -> list[Finding]:
    """One for each file, those with a fix's test first."""
    product = past.product(change)
    shrinkage = {file.file_id: max(file.code_deleted - file.code_added, 0) for file in product}
    rewritten = {owner for file in product for owner in file.rewritten}

    def is_from_fix(test: LostTest) -> bool:
        return test.writer < known and past.is_fix[test.writer] and is_focused(past.commits[test.writer])

    def counts(test: LostTest) -> bool:
        if test.loss == Loss.DISABLED or test.writer in undone:
            return True
        if test.loss == Loss.ASSERTIONS:
            return is_from_fix(test) and not product
        # Its code goes too if the change deletes what it names, or what came with it, or much code nearby.
        nearby = [f.file_id for f in past.commits[test.writer].files] if is_from_fix(test) else shrinkage
        removed = sum(shrinkage.get(file_id, 0) for file_id in nearby)
        return not (test.names_gone or removed >= (1 if test.writer in rewritten else FEATURE_REMOVED))

    findings = []
    for file in change.files:
        tests = sorted(filter(counts, file.lost_tests), key=is_from_fix, reverse=True)
        if tests and not past.config.ignore.has_path(file.path):
            fix = past.commits[tests[0].writer] if is_from_fix(tests[0]) else None
            findings.append(_finding(file, [test for test in tests if test.loss == tests[0].loss], fix))
    return sorted(findings, key=lambda finding: finding.sha is None)


def _finding(file: FileChange, tests: list[LostTest], fix: Commit | None) -> Finding:
    first, path = tests[0], show_path(file.path)
    names = [code_span(test.name) for test in tests[:NAMES_SHOWN] if test.name]
    if first.loss == Loss.ASSERTIONS:
        text = f"Removes assertions from {path}."
    else:
        verb, where = ("Disables", "in") if first.loss == Loss.DISABLED else ("Removes", "from")
        if len(tests) == 1:
            text = f"{verb} {f'the test {names[0]}' if names else 'tests'} {where} {path}."
        else:
            which = f" ({', '.join(names + ['…'] * (len(tests) > len(names)))})" if names else ""
            text = f"{verb} {counted(len(tests), 'test')} {where} {path}{which}."
    advice = "Keep the tests, or say what covers their code now."
    if fix:
        who = "They" if first.loss == Loss.ASSERTIONS else "It" if len(tests) == 1 else "The first"
        text += f" {who} came with the fix {cite(fix)}."
        advice = f"Keep a test for the bug fixed in {fix.sha[:7]}, or say what covers it now."
    line = None if file.status == "D" else first.line
    sha, subject = (fix.sha, fix.subject) if fix else (None, None)
    return Finding(Kind.REMOVES_TESTS, text, advice, file.path, sha, subject, line, line)
