import random
import string

import pytest

from models.topics.purpose import ADAPTIVE, PERFECTIVE, purpose
from models.topics.tags import OTHER, Tagger, vocabulary

tag = Tagger().tag


def test_the_published_examples():
    tags = tag("Whitelist-O2-GSI-specific-test-builds-785")
    assert (set(tags.change), tags.correction) == ({"testing", "build"}, ())
    tags = tag("report-pr-errors-fix-bad-formatting")
    assert "corrective" in tags.change
    assert {"error", "fix"} <= set(tags.correction)


def test_every_entry_of_the_vocabulary_finds_its_type():
    assert (len(vocabulary()["change"]), len(vocabulary()["correction"])) == (27, 24)
    for axis in ("change", "correction"):
        for name, entries in vocabulary()[axis].items():
            for entry in entries:
                assert name in getattr(tag(entry.removeprefix("=")), axis), entry


@pytest.mark.parametrize(
    ("message", "change"),
    [
        ("feat(api)!: pagination", {"feature addition"}),
        ("perf: one pass", {"performance"}),
        ("ENH: broadcasting", {"feature addition"}),
        ("Tidied the lexer", {"refactoring"}),
        ("removeLegacyCodec", {"cancellation"}),
        ("bump_numpy", {"upgrade"}),
        ("macOS and FreeBSD", {"platform"}),
        ("Windows paths", {"platform"}),
        ("Sliding window", {OTHER}),
        ("A prefix for the contest", {OTHER}),
        ("BUILD-123 Rename the lexer", {"refactoring"}),
        ("ABC-1\n\nSimplify the lexer.\n\nThis lets us add tests.", {"refactoring"}),
        ("Rename the lexer\n\nThe docs will follow.", {"refactoring"}),
        ("Lexer\n\nTested-by: Ada <ada@example.org>", {OTHER}),
        ("", {OTHER}),
    ],
)
def test_types_of_change(message, change):
    assert set(tag(message).change) == change


def test_a_repository_extends_types_and_adds_its_own():
    tagger = Tagger({"Testing": ["smoke run"], "crash": ["kaboom"], "translation": ["i18n", "übersetzung"]})
    assert tagger.tag("More smoke-runs").change == ("testing",)
    assert tagger.tag("Kaboom on start").correction == ("crash",)
    assert tagger.tag("I18N for the menu").change == tagger.tag("Übersetzung").change == ("translation",)
    assert tag("I18N for the menu").change == (OTHER,)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Add support for range requests", ADAPTIVE),
        ("netdev: Allow setting the queue size", ADAPTIVE),
        ("Simplify the retry loop", PERFECTIVE),
        ("Add tests for the retry loop", PERFECTIVE),
        ("feat: simplify the retry loop", ADAPTIVE),
        ("refactor: add support for range requests", PERFECTIVE),
        ("fix: add support for range requests", ADAPTIVE),
    ],
)
def test_purpose(message, expected):
    assert purpose(message, tag(message)) == expected


def test_any_text_gets_types():
    chance = random.Random(1)
    alphabet = string.printable + "é修正ß\udcff\u202e"
    for _ in range(300):
        message = "".join(chance.choices(alphabet, k=chance.randrange(60)))
        assert tag(message).change
        assert purpose(message, tag(message)) in (ADAPTIVE, PERFECTIVE)
