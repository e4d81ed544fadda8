import random

import numpy as np
import pytest

from models.fixes.keywords import has_keyword
from models.fixes.prior import prior_probabilities
from models.fixes.rules import hint_terms
from models.fixes.terms import Example
from models.message import parse_message
from models.text import stem, words
from tests.analysis.labels.corpus import ONE_LINE, labeller_for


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
        "STORE-1386 Export crashes when the list is empty",
        "Plug memory leak on the error path",
        "Avoid a null dereference when the list is empty",
        "fix: add the flag that the installer needs",
        "fix: typo that crashes the exporter",
        "Merge commit from fork",
        "Merge pull request from GHSA-m2qf-hxjv-5gpq",
    ],
)
def test_fixes_are_recognised_with_no_answers(message):
    assert chance(message) > 0.5


@pytest.mark.parametrize(
    "message",
    [
        "Add export (#12)\n\n* fix typo\n* fix lint",
        "Export (#12)\n\n* fix tests\n\n* fix bug in review",
        "Prefix the debug fixture",
        "Rename fix_order and error_code",
        "STORE-1387 Add an export command",
        "Read UTF-16 files that lack a mark",
        "Use fixed-size buffers",
        "Fix typo in docs",
        "docs: fix link",
        "fix(docs): mention the flag",
        "fix: lint",
        "parser: fixed whitespace",
        "fix(deps): raise the floor of requests",
        "fix(deps): update dependency left-pad to v2",
        "fixup! Fix crash in the parser",
        "[pre-commit.ci] auto fixes from pre-commit.com hooks",
        "chore: apply automated fixes",
        "Fix review comments",
        "feat: handle missing prices when the cart is empty",
        "Mention the tracker\n\nSee https://example.org/bug/fix/crash",
        "",
    ],
)
def test_other_commits_are_not(message):
    assert chance(message) < 0.5


@pytest.mark.parametrize(
    "message",
    [
        "Исправить падение при пустой корзине",
        "Исправляет расчёт суммы",
        "Corregir el total del carrito",
        "Arreglado el fallo del carrito",
        "Correção do cálculo de frete",
        "Corrigé le calcul du total",
        "Fehler im Warenkorb behoben",
        "Corretto il calcolo del totale",
        "Naprawiono błąd logowania",
        "로그인 오류를 수정",
        "合計金額の不具合対応",
        "合計の計算を修正",
        "修改bug",
        "修复登录崩溃",
    ],
)
def test_the_usual_words_for_a_fix_are_read_in_other_languages(message):
    assert chance(message, ONE_LINE) > 0.5


@pytest.mark.parametrize(
    "message", ["新增解决方案页面", "Добавить экспорт", "Añadir exportación", "修复错别字"]
)
def test_and_so_are_the_words_for_other_work(message):
    assert chance(message, ONE_LINE) < 0.5


@pytest.mark.parametrize("message", ["Fix crash on start", "fix: crash", "Check\n\nFixes: 1a2b3c4d5e6f"])
def test_nothing_makes_a_fix_of_a_change_outside_the_product(message):
    assert chance(message, ONE_LINE._replace(changes_product=False)) < 0.01 < 0.9 < chance(message, ONE_LINE)


def test_a_declared_fix_to_build_files_counts_unless_it_is_about_tests():
    diff = ONE_LINE._replace(paths=["pyproject.toml"], kinds=["build"])
    assert chance("fix: skip a flaky test", diff) < 0.5 < chance("fix: ship the templates", diff)


def test_a_bot_s_commit_is_a_fix_only_if_the_bot_writes_code():
    bots = ("dependabot[bot]", "restyled-io[bot]", "coding-agent[bot]")
    chances = prior_probabilities(Example("fix: resolve the reported issues", ONE_LINE, bot) for bot in bots)
    assert list(chances >= 0.5) == [False, False, True]


@pytest.mark.parametrize(
    ("message", "is_fix"),
    [
        ('Revert "Speed up fees"', True),
        ('Revert "feat: cache fees (#12)" (#15)\n\nThis reverts commit 1a2b3c4d.', True),
        ("revert: cache fees", True),
        ("Go back to plain sums\n\nThis reverts commit 1a2b3c4d.", True),
        ('Revert "Revert "Revert "Speed up fees"""', True),
        ('Revert "Reapply "Speed up fees""', True),
        ('Revert "Pin the parser"\n\nIt is no longer needed, and it broke the build.', True),
        ('Revert "Revert "Speed up fees""\n\nThis reverts commit 1a2b3c4d.', False),
        ('Reapply "Speed up fees"\n\nThis reverts commit 1a2b3c4d.', False),
        ('Revert "Bump version to 2.1"', False),
        ('Revert "chore(release): 2.1.0"', False),
        ('Revert "WIP: try a pool"', False),
        ('Revert "Work around the driver"\n\nThis reverts commit 1a2b3c4d.\nIt is no longer\nneeded.', False),
        ('Revert "Add fees"\n\nPushed to main by mistake.', False),
    ],
)
def test_a_revert_is_a_fix_unless_it_is_housekeeping(message, is_fix):
    assert (chance(message, ONE_LINE) >= 0.5) == is_fix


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


def test_the_noun_is_learned_from_a_few_answers():
    styles = ["nvt", "npt", "rigid", "shake", "wall", "gcmc", "deform", "heat", "langevin", "spring"]
    nouns = [f"fix {style} now takes a region" for style in styles]
    messages = [*nouns, "Fix crash in the reader", "Fixed wrong units"]
    assert labeller_for(messages).probabilities[5:].min() > 0.5
    after = labeller_for(messages, dict.fromkeys(range(5), False)).probabilities
    assert after[5:10].max() < 0.5 < after[10]


def test_probabilities_match_how_often_people_say_fix_but_for_the_lean():
    draw = random.Random(0)
    messages = [f"Fix widget {draw.choice(['one', 'two', 'three'])}" for _ in range(800)]
    answers = {row: draw.random() < 0.3 for row in range(0, 800, 2)}
    labeller = labeller_for(messages, answers)
    assert labeller.estimated_fixes / 800 == pytest.approx(0.3, abs=0.04)
    assert 0.35 < labeller.probabilities[1::2].mean() < 0.5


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
