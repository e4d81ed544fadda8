import random

import pytest

from models.topics.clustering import fit_themes
from models.topics.preparation import prepare
from models.topics.themes import subject_tokens
from tests.models.topics.subjects import AREAS, subjects


def terms(*messages):
    tokens = [subject_tokens(message) for message in messages]
    terms_of = prepare(tokens)
    return [[term for token in found for term in terms_of[token.lower()]] for found in tokens]


def test_preparation_keeps_lemmas_of_nouns_verbs_and_adjectives():
    assert terms("ABC-12: Quickly wrote the 3 larger matrices, qwzx!") == [["write", "large", "matrix"]]


def test_a_projects_own_terms_are_kept_once_frequent():
    assert terms("ovsdb", "ovsdb") == [[], []]
    assert terms("ovsdb", "OVSDB", "ovsdb ipv6", "ipv6", "IPv6")[2] == ["ovsdb", "ipv6"]


def test_a_rare_identifier_gives_its_words():
    assert terms("parseHeaders and cache_size") == [["parse", "header", "cache", "size"]]


def test_other_languages_lose_only_their_stop_words():
    german = ["Rechnung für den Kunden", "Rechnung und der Versand", "Rechnung mit dem Rabatt"]
    assert terms(*german * 3)[:3] == [["rechnung", "kunden"], ["rechnung", "versand"], ["rechnung", "rabatt"]]
    assert "登录" in terms(*["修复登录页面"] * 3)[0]
    assert "ошибка" in terms(*["Исправлена ошибка"] * 3)[0]


@pytest.mark.parametrize("seed", range(3))
def test_planted_themes_are_found_named_and_given_to_new_commits(seed):
    model = fit_themes([subject for _, subject in subjects(300, seed)])
    assert (len(model.themes), model.k_from) == (len(AREAS), "elbow")
    areas, unseen = zip(*subjects(50, seed + 100), strict=True)
    assert [model.themes[label].name.partition(":")[0] for label in model.place(unseen)[0]] == list(areas)


def test_the_silhouette_decides_where_there_is_no_elbow():
    model = fit_themes(["parser", "socket", "invoice", "thumbnail", "kernel"] * 25)
    assert (len(model.themes), model.k_from) == (5, "silhouette")


def test_commits_with_nothing_in_common_are_not_given_a_name():
    chance = random.Random(0)
    stray = [f"thing{chance.randrange(40)} thing{chance.randrange(40)}" for _ in range(100)]
    model = fit_themes([subject for _, subject in subjects(300)] + stray)
    assert model.themes[model.place(["unheard of"])[0][0]].name == "everything else"


@pytest.mark.parametrize("messages", [["update"], ["", "1.2"], ["parser"], ["parser grammar"]])
def test_no_themes_without_telling_words(messages):
    assert fit_themes(messages * 120) is None
