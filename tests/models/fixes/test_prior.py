import random

import numpy as np
import pytest

from models.fixes.keywords import has_keyword
from models.fixes.prior import prior_probabilities
from models.fixes.terms import Diff, Example, hint_terms
from models.message import declaration, parse_message
from models.text import stem, words
from tests.analysis.labels.corpus import labeller_for


def chance(message, diff=None):
    return prior_probabilities([Example(message, diff)])[0]


@pytest.mark.parametrize(
    "message",
    [
        "Fix crash in the parser",
        "parser: fixed handling of empty input",
        "Bugfix for restart files",
        "fix(router): keep the query string",
        "BUG: wrong dtype",
        "Prevent a deadlock on shutdown",
        'netdev: Check bounds\n\nFixes: 1a2b3c4d5e6f ("netdev: Add queues")',
        "fix_crash_on_empty_input",
        "修复登录问题",
        "STORE-1386 Export fails on Windows",
    ],
)
def test_fixes_are_recognised_with_no_answers(message):
    assert chance(message) > 0.5


@pytest.mark.parametrize(
    "message",
    [
        "Add export (#12)\n\n* fix typo\n* fix lint",
        "Export (#12)\n\n* fix tests\n\n* fix bug in review",
        "Add fix wall/region command",
        "Prefix the debug fixture",
        "Rename fix_order and error_code",
        "STORE-1387 Add an export command",
        "Read UTF-16 files that lack a mark",
        "Use fixed-size buffers",
        "Fix typo in docs",
        "docs: fix link",
        "fix(docs): mention the flag",
        'Revert "Fix crash in the parser"',
        "Mention the tracker\n\nSee https://example.org/bug/fix/crash",
        "",
    ],
)
def test_other_commits_are_not(message):
    assert chance(message) < 0.5


def test_a_fix_to_documentation_alone_is_less_likely_a_bug_fix():
    code, docs = (chance("Fix the example", Diff(1, 1, [kind])) for kind in ("production", "documentation"))
    assert docs < code - 0.1


def test_any_text_gets_a_probability():
    draw = random.Random(1)
    pieces = [
        "fix",
        "Fix(",
        "):",
        "\n",
        "* ",
        "_",
        "\0",
        "\udce9",
        "é",
        "修",
        " ",
        "#1",
        "://",
        "[",
        "a" * 5000,
    ]
    messages = ["".join(draw.choices(pieces, k=draw.randrange(12))) for _ in range(500)]
    chances = prior_probabilities(map(Example, messages))
    assert ((chances > 0) & (chances < 1)).all()


def test_a_project_whose_identifiers_use_fix_as_a_noun_trusts_the_word_less():
    message = "Speed up the fix nvt loop"
    ordinary = labeller_for([message, *(f"Tune wall_{n}.cpp" for n in range(10))])
    with_noun = labeller_for([message, *(f"Tune fix_{n}.cpp" for n in range(10))])
    assert with_noun.probabilities[0] < ordinary.probabilities[0] - 0.15


def test_the_noun_is_learned_from_a_few_answers():
    styles = ["nvt", "npt", "rigid", "shake", "wall", "gcmc", "deform", "heat", "langevin", "spring"]
    nouns = [f"fix {style} now takes a region" for style in styles]
    messages = [*nouns, "Fix crash in the reader", "Fixed wrong units"]
    assert labeller_for(messages).probabilities[5:].min() > 0.5
    after = labeller_for(messages, dict.fromkeys(range(5), False)).probabilities
    assert after[5:10].max() < 0.5 < after[10:].min()


def test_probabilities_match_how_often_people_say_fix():
    draw = random.Random(0)
    messages = [f"Fix widget {draw.choice(['one', 'two', 'three'])}" for _ in range(800)]
    answers = {row: draw.random() < 0.3 for row in range(0, 800, 2)}
    assert labeller_for(messages, answers).probabilities[1::2].mean() == pytest.approx(0.3, abs=0.05)


def test_issue_labels_are_read_in_their_usual_spellings():
    assert hint_terms(["type: Bug", "P1"]) == hint_terms(["kind/bug"]) == {"closes-issue:bug"}
    assert hint_terms(["not a bug", "debugger"]) == set()


def test_keywords_are_whole_words_in_any_inflection():
    assert np.all([has_keyword(text) for text in ("Fixes it", "a BUG", "failing", "errors")])
    assert not np.any([has_keyword(text) for text in ("prefix", "debug", "fixture", "dispatch")])


def test_messages_split_into_words_without_bookkeeping():
    message = "ovs-ctl: Read HTTPServer's max_size\n\nSee http://x.org/a\nSigned-off-by: A <a@x.org>"
    assert parse_message(message)[:2] == ("ovs-ctl: Read HTTPServer's max_size", "See")
    assert words("parseHTTPServer max_size-2 don't") == ["parse", "http", "server", "max", "size", "don't"]
    assert len({stem(word) for word in ("stop", "stops", "stopped", "stopping")}) == 1
    assert declaration("feat(ui)!: Dark mode") == ("feat", "ui", "Dark mode")
    assert declaration("parser: Dark mode") is None
